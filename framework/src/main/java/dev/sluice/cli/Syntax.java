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
  static Optional<Arguments> parse(List<String> written, PrintStream out) {
    List<String> words = Usage.ordered(written);
    Tuple2<Option<Arguments>, scala.collection.immutable.List<OEffect>> result =
        OParser.runParser(parser(), Seqs.of(words), new Arguments(Map.of(), Instant.now()));
    List<String> errors = new ArrayList<>();
    for (OEffect effect : Seqs.list(result._2())) {
      if (effect instanceof OEffect.DisplayToOut text) {
        out.println(
            text.msg().contains("Command: ")
                ? new Usage(text.msg(), words).ofCommand().orElse(text.msg())
                : text.msg());
      } else if (effect instanceof OEffect.ReportError error) {
        errors.add(error.msg());
      } else if (effect instanceof OEffect.Terminate) {
        return Optional.empty();
      }
    }
    if (errors.isEmpty() && !result._1().get().has("command")) {
      errors.add("Name a command");
    }
    if (!errors.isEmpty()) {
      throw new InvalidProjectException(
          new Usage(OParser.usage(parser()), words).explain(errors.get(0)));
    }
    return Optional.of(result._1().get());
  }

  /** A value's label also tells the shell what to complete; completion.sh lists those it knows. */
  static OParser<BoxedUnit, Arguments> parser() {
    List<OParser<?, Arguments>> parts =
        new ArrayList<>(
            List.of(
                BUILDER.head(Seqs.of(List.of("sluice", resource("version.txt")))),
                value("project", "PATH", "a folder or a zip, on any file system (default: .)")
                    .abbr("p"),
                value("env", "NAME", "lay environments.NAME over sluice.conf"),
                value("var", "NAME=VALUE", "set a variable; may be repeated").unbounded(),
                BUILDER.help('h', "help").text("show this text"),
                BUILDER.version("version").text("show the version")));
    Stream.of(everydayCommands(), upkeepCommands(), writingCommands())
        .flatMap(List::stream)
        .forEach(command -> parts.addAll(List.of(BUILDER.note(""), command)));
    parts.add(
        BUILDER.note(
            "\n"
                + "Exit codes: 0 fine, 1 something failed, 2 the command or project is wrong, 3"
                + " data was stopped."));
    return OParser.sequence(BUILDER.programName("sluice"), Seqs.of(parts));
  }

  private static List<OParser<?, Arguments>> everydayCommands() {
    return List.of(
        command(
            "run",
            "Bring tables up to date. Nothing becomes visible before its checks have passed.",
            runOptions(
                value(
                    "report", "URI", "write the JSON report to this file, however the run ends"))),
        command(
            "plan",
            "Check the whole project, and say what run would do and why.",
            runOptions(flag("sql", "print the rendered SQL instead"))),
        command("check", "Run every check and monitor on what is live.", commonOptions()),
        command(
            "test",
            "Run the project's fixtures, each in a warehouse that is thrown away.",
            List.of(
                value("select", "SCENARIOS", "only these; * stands for anything").unbounded(),
                flag("update", "write the expected files instead of comparing them"),
                value("junit-xml", "FILE", "write a report for a CI server"),
                jars())),
        command(
            "query",
            "Run one SELECT on what is committed.",
            List.of(
                argument("sql", "SQL", "the query"),
                value("format", "table|csv|json", "how to print the rows (default: table)"),
                value("as-of", "RUN", "read the tables as they were after that run"),
                value("now", "TIME", "what the clock shows"))));
  }

  private static List<OParser<?, Arguments>> upkeepCommands() {
    return List.of(
        command(
            "history",
            "List the last runs, or say what changed and why.",
            List.of(
                argument(
                        "subject",
                        "RUN|TABLE",
                        "the jobs of this run, or the versions of this table")
                    .optional(),
                value("limit", "N", "list the last N (default: 20)"),
                json())),
        command(
            "rollback",
            "Undo a run: the rows, columns and consumed files of every table that it wrote.",
            List.of(
                argument("run", "RUN", "the run (default: the last that wrote)").optional(),
                flag("forget-missing", "also if retention has deleted its raw files"),
                json())),
        command(
            "maintain",
            "Apply retention, merge small files, and delete what nothing needs.",
            Stream.concat(
                    commonOptions().stream(),
                    Stream.<OParser<?, Arguments>>of(
                        flag("dry-run", "say what would be done"),
                        value(
                            "keep", "TIME", "keep every version of that long a past (default: 7d)"),
                        value(
                            "keep-runs",
                            "N",
                            "and those before a table's last N writes (default: 10)"),
                        value(
                            "orphans-after",
                            "TIME",
                            "how old an unused file must be (default: 3d)")))
                .toList()),
        command(
            "claim",
            "Take over the jobs' tables from another project or environment.",
            selectors()),
        command(
            "relocate", "Make a warehouse that was moved or copied work where it is.", List.of()));
  }

  private static List<OParser<?, Arguments>> writingCommands() {
    return List.of(
        command(
            "init",
            "Write a first project: an example, or a source and a job for your own files.",
            List.of(
                argument("folder", "DIR", "the project's folder; nothing in it is overwritten"),
                value("from", "PATH", "a file, folder or glob to sample, on any file system"),
                value("set", "KEY=VALUE", "a setting of its source, such as encoding=UTF-16")
                    .unbounded())),
        command(
            "import",
            "Convert a dbt project, and list what could not be converted.",
            List.of(
                argument("tool", "dbt", "the tool that the project is written for"),
                argument("folder", "DIR", "the folder of its dbt_project.yml"),
                value("out", "DIR", "a new or empty folder to write to"))),
        command(
            "docs",
            "Write the catalogue: a site with the project's lineage, quality and runs.",
            List.of(
                value("out", "DIR", "the folder to write to"),
                flag("serve", "show it on 127.0.0.1 until stopped"),
                value("port", "N", "on this port (default: any free one)"),
                flag("profile", "add profiles, which read every table and show values"),
                value("now", "TIME", "what the clock shows"),
                jars())),
        command(
            "profile",
            "Describe the columns of a table or a source, and suggest checks.",
            List.of(argument("table", "TABLE", "such as staged.calls or raw.calls"))),
        command(
            "generate",
            "Write the definitions with which a scheduler runs the project.",
            List.of(
                argument("scheduler", "airflow|oozie", "the scheduler"),
                value("out", "DIR", "the folder to write to"))),
        command(
            "completion",
            "Print the script with which a shell completes these commands.",
            List.of(argument("shell", String.join("|", Completion.SHELLS), "the shell"))));
  }

  private static List<OParser<?, Arguments>> selectors() {
    return List.of(
        value(
                "select",
                "JOBS",
                "only these: staged.calls, staged.calls+, +published.x, tag:daily, staged.*")
            .unbounded(),
        value("exclude", "JOBS", "not these").unbounded());
  }

  private static List<OParser<?, Arguments>> commonOptions() {
    return Stream.concat(
            selectors().stream(),
            Stream.of(
                value("now", "TIME", "what the clock shows, such as 2024-03-01T05:00:00Z"),
                jars(),
                json()))
        .toList();
  }

  private static List<OParser<?, Arguments>> runOptions(OParser<?, Arguments> last) {
    return Stream.concat(
            commonOptions().stream(),
            Stream.<OParser<?, Arguments>>of(
                value("date", "DAY", "the day that the run is for (default: today)"),
                value("from", "DAY", "the first day of a backfill"),
                value("to", "DAY", "its last day"),
                flag("full-refresh", "build again although nothing changed"),
                flag("keep-missing", "keep the rows of raw files that are gone"),
                flag("forget-missing", "drop the rows of raw files that are gone"),
                value("threads", "N", "run up to N independent jobs at once (default: 1)"),
                last))
        .toList();
  }

  private static OParser<?, Arguments> json() {
    return flag("json", "print the report as JSON");
  }

  private static OParser<String, Arguments> argument(String name, String label, String text) {
    return BUILDER
        .arg(label, Read$.MODULE$.stringRead())
        .text(text)
        .action((value, arguments) -> arguments.with(name, value));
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

  static String resource(String name) {
    try (InputStream in = requireNonNull(Syntax.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
