package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Seqs;
import dev.sluice.project.InvalidProjectException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import scala.Option;
import scala.Tuple2;
import scala.runtime.BoxedUnit;
import scopt.OEffect;
import scopt.OParser;
import scopt.OParserBuilder;
import scopt.Read$;

/** The commands and their options, on scopt. */
final class Syntax {
  private static final OParserBuilder<Arguments> BUILDER = OParser.builder();

  private Syntax() {}

  /**
   * Parses a command line; nothing if it only asked for help or the version, which are printed.
   *
   * @throws InvalidProjectException if it is wrong
   */
  static Optional<Arguments> parse(List<String> words, PrintStream out) {
    Tuple2<Option<Arguments>, scala.collection.immutable.List<OEffect>> result =
        OParser.runParser(parser(), Seqs.of(words), new Arguments(Map.of(), Instant.now()));
    List<String> errors = new ArrayList<>();
    for (OEffect effect : Seqs.list(result._2())) {
      if (effect instanceof OEffect.DisplayToOut text) {
        out.println(text.msg());
      } else if (effect instanceof OEffect.ReportError error) {
        errors.add(error.msg() + ".");
      } else if (effect instanceof OEffect.Terminate) {
        return Optional.empty();
      }
    }
    if (errors.isEmpty() && !result._1().get().has("command")) {
      errors.add("Name a command.");
    }
    if (!errors.isEmpty()) {
      throw new InvalidProjectException(
          errors.get(0) + " sluice --help lists the commands and their options.");
    }
    return Optional.of(result._1().get());
  }

  private static OParser<BoxedUnit, Arguments> parser() {
    return OParser.sequence(
        BUILDER.programName("sluice"),
        Seqs.of(
            List.<OParser<?, Arguments>>of(
                BUILDER.head(Seqs.of(List.of("sluice", version()))),
                value("project", "DIR", "the project's folder (default: the current one)")
                    .abbr("p"),
                value("env", "NAME", "lay environments.NAME over sluice.conf"),
                value("var", "NAME=VALUE", "set a variable; may be repeated").unbounded(),
                BUILDER.help('h', "help").text("show this text"),
                BUILDER.version("version").text("show the version"),
                BUILDER.note(""),
                command(
                    "run",
                    "Bring tables up to date. Nothing becomes visible before its checks have"
                        + " passed.",
                    Stream.concat(
                            runOptions().stream(),
                            Stream.of(
                                value(
                                    "report",
                                    "URI",
                                    "write the JSON report to this file, however the run ends")))
                        .toList()),
                BUILDER.note(""),
                command(
                    "plan",
                    "Check the whole project, and say what run would do and why.",
                    Stream.concat(
                            runOptions().stream(),
                            Stream.of(flag("sql", "print the rendered SQL instead")))
                        .toList()),
                BUILDER.note(""),
                command("check", "Run every check and monitor on what is live.", commonOptions()),
                BUILDER.note(""),
                command(
                    "test",
                    "Run the project's fixtures, each in a warehouse that is thrown away.",
                    List.of(
                        value("select", "SCENARIOS", "only these; * stands for anything")
                            .unbounded(),
                        flag("update", "write the expected files instead of comparing them"),
                        value("junit-xml", "FILE", "write a report for a CI server"),
                        jars())),
                BUILDER.note(""),
                command(
                    "query",
                    "Run one SELECT on what is committed.",
                    List.of(
                        BUILDER
                            .arg("SQL", Read$.MODULE$.stringRead())
                            .text("the query")
                            .action((sql, arguments) -> arguments.with("sql", sql)),
                        value("format", "FORMAT", "table (default), csv or json"),
                        value("now", "TIME", "what the clock shows"))),
                BUILDER.note(""),
                command(
                    "generate",
                    "Write the definitions with which a scheduler runs the project.",
                    generateOptions()),
                BUILDER.note(
                    "\n"
                        + "Exit codes: 0 fine, 1 something failed, 2 the command or project is"
                        + " wrong, 3 data was stopped."))));
  }

  private static List<OParser<?, Arguments>> commonOptions() {
    return List.of(
        value(
                "select",
                "JOBS",
                "only these: staged.calls, staged.calls+, +published.x, tag:daily, staged.*")
            .unbounded(),
        value("exclude", "JOBS", "not these").unbounded(),
        value("now", "TIME", "what the clock shows, such as 2024-03-01T05:00:00Z"),
        jars(),
        flag("json", "print the report as JSON"));
  }

  private static List<OParser<?, Arguments>> runOptions() {
    return Stream.concat(
            commonOptions().stream(),
            Stream.<OParser<?, Arguments>>of(
                value("date", "DAY", "the day that the run is for (default: today)"),
                value("from", "DAY", "the first day of a backfill"),
                value("to", "DAY", "its last day"),
                flag("full-refresh", "build again although nothing changed"),
                flag("keep-missing", "keep the rows of raw files that are gone"),
                flag("forget-missing", "drop the rows of raw files that are gone"),
                value("threads", "N", "run up to N independent jobs at once (default: 1)")))
        .toList();
  }

  private static List<OParser<?, Arguments>> generateOptions() {
    return List.of(
        BUILDER
            .arg("SCHEDULER", Read$.MODULE$.stringRead())
            .text("airflow or oozie")
            .action((name, arguments) -> arguments.with("scheduler", name)),
        value("out", "DIR", "the folder to write to"));
  }

  private static OParser<?, Arguments> jars() {
    return value("jars", "JARS", "jars with Java jobs, separated by commas").unbounded();
  }

  private static OParser<?, Arguments> command(
      String name, String text, List<OParser<?, Arguments>> options) {
    return BUILDER
        .cmd(name)
        .text(text)
        .action((unit, arguments) -> arguments.with("command", name))
        .children(Seqs.of(options));
  }

  private static OParser<String, Arguments> value(String name, String valueName, String text) {
    return BUILDER
        .opt(name, Read$.MODULE$.stringRead())
        .valueName(valueName)
        .text(text)
        .action((value, arguments) -> arguments.with(name, value));
  }

  private static OParser<?, Arguments> flag(String name, String text) {
    return BUILDER
        .opt(name, Read$.MODULE$.unitRead())
        .text(text)
        .action((unit, arguments) -> arguments.with(name, ""));
  }

  private static String version() {
    try (InputStream in = requireNonNull(Syntax.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
