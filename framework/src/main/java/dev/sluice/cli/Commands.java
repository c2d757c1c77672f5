package dev.sluice.cli;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Misplaced;
import dev.sluice.report.JobPlan;
import dev.sluice.report.JsonReport;
import dev.sluice.report.PlanReport;
import dev.sluice.report.QueryOutput;
import dev.sluice.report.RunReport;
import dev.sluice.report.TextReport;
import dev.sluice.run.Engine;
import dev.sluice.run.Execution;
import dev.sluice.run.Inspection;
import dev.sluice.run.LiveQuery;
import dev.sluice.run.Maintenance;
import dev.sluice.run.Preview;
import dev.sluice.run.Rollback;
import dev.sluice.run.Run;
import dev.sluice.run.RunOptions;
import dev.sluice.run.Workspace;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.slf4j.LoggerFactory;

/** Carries out one command line. It can be called within a process, as tests do. */
public final class Commands {
  private final PrintStream out;
  private final PrintStream err;
  private final boolean terminal;

  /**
   * Commands that print results to one stream and messages to the other, which may be a terminal.
   */
  public Commands(PrintStream out, PrintStream err, boolean terminal) {
    this.out = out;
    this.err = err;
    this.terminal = terminal;
  }

  public ExitCode execute(List<String> words) {
    ReportFile file = new ReportFile(words);
    ExitCode code;
    try {
      Optional<Arguments> arguments = Syntax.parse(words, out);
      code = arguments.isEmpty() ? ExitCode.OK : execute(arguments.get(), file);
    } catch (InvalidProjectException e) {
      err.println(e.getMessage());
      code = file.stopped(ExitCode.INVALID, String.valueOf(e.getMessage()));
    } catch (Exception | LinkageError | OutOfMemoryError | StackOverflowError e) {
      LoggerFactory.getLogger(Commands.class).error("The command failed", e);
      err.println("sluice failed: " + Failures.describe(e));
      code = file.stopped(ExitCode.FAILED, Failures.describe(e));
    }
    return file.finish(code, err);
  }

  private ExitCode execute(Arguments arguments, ReportFile file) throws IOException {
    if (arguments.one("command").orElseThrow().equals("init")) {
      return InitCommand.execute(arguments, out);
    }
    if (arguments.one("command").orElseThrow().equals("import")) {
      return ImportCommand.execute(arguments, out);
    }
    if (arguments.one("command").orElseThrow().equals("completion")) {
      out.println(Completion.script(arguments.one("shell").orElseThrow()));
      return ExitCode.OK;
    }
    if (arguments.one("command").orElseThrow().equals("test")) {
      return TestCommand.execute(arguments, out, err);
    }
    try (Workspace workspace = new Workspace(arguments.project())) {
      return switch (arguments.one("command").orElseThrow()) {
        case "run" -> run(workspace, arguments, file);
        case "docs" -> CatalogueCommands.docs(workspace, arguments, out, err);
        case "profile" -> CatalogueCommands.profile(workspace, arguments, out);
        case "generate" -> GenerateCommand.execute(workspace, arguments, out);
        case "check" ->
            report(
                arguments,
                progress -> Inspection.of(workspace, options(workspace, arguments), progress),
                TextReport::inspection);
        case "rollback" ->
            report(
                arguments,
                progress ->
                    Rollback.of(
                        workspace, arguments.one("run"), options(workspace, arguments), progress),
                TextReport::changes);
        case "maintain" ->
            report(
                arguments,
                progress ->
                    Maintenance.of(
                        workspace,
                        options(workspace, arguments),
                        UpkeepCommands.upkeep(arguments),
                        progress),
                TextReport::changes);
        case "history" -> UpkeepCommands.history(workspace, arguments, out);
        case "claim" -> UpkeepCommands.claim(workspace, arguments, out);
        case "relocate" -> UpkeepCommands.relocate(workspace, out);
        case "plan" -> plan(workspace, arguments);
        default -> query(workspace, arguments);
      };
    }
  }

  private ExitCode run(Workspace workspace, Arguments arguments, ReportFile file)
      throws IOException {
    file.begin(workspace.hadoop());
    RunOptions options = options(workspace, arguments);
    Misplaced.files(workspace.project().settings()).forEach(err::println);
    return report(
        arguments,
        progress -> file.ran(Execution.of(workspace, options, progress), options.clock().date()),
        TextReport::summary);
  }

  private ExitCode plan(Workspace workspace, Arguments arguments) {
    Misplaced.files(workspace.project().settings()).forEach(err::println);
    if (arguments.has("sql")) {
      out.println(String.join("\n\n", Preview.sql(workspace, arguments.selection())));
      return ExitCode.OK;
    }
    List<JobPlan> jobs = Preview.of(workspace, options(workspace, arguments));
    out.println(
        arguments.has("json") ? PlanReport.json(jobs) : String.join("\n", PlanReport.text(jobs)));
    return ExitCode.OK;
  }

  private static RunOptions options(Workspace workspace, Arguments arguments) {
    return arguments.run(workspace.project().settings().timeZone());
  }

  private ExitCode report(
      Arguments arguments,
      Function<Run.Observer, RunReport> command,
      Function<RunReport, List<String>> text) {
    RunReport report;
    try (Progress progress = new Progress(err, terminal)) {
      report = command.apply(progress);
    }
    if (arguments.has("json")) {
      out.println(JsonReport.of(report));
    } else {
      text.apply(report).forEach(out::println);
    }
    return switch (report.status()) {
      case OK -> ExitCode.OK;
      case BLOCKED -> ExitCode.STOPPED;
      case FAILED -> ExitCode.FAILED;
    };
  }

  private ExitCode query(Workspace workspace, Arguments arguments) {
    QueryOutput output =
        arguments
            .parsed(
                "format",
                "table, csv or json",
                name -> QueryOutput.valueOf(name.toUpperCase(Locale.ROOT)))
            .orElse(QueryOutput.TABLE);
    Dataset<Row> rows =
        LiveQuery.of(
            workspace,
            arguments.one("sql").orElseThrow(),
            arguments.clock(workspace.project().settings().timeZone()),
            arguments.one("as-of"));
    return Engine.within(
        rows.sparkSession(),
        () -> {
          output.print(rows, out);
          return ExitCode.OK;
        });
  }
}
