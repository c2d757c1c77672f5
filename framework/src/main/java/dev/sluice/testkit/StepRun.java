package dev.sluice.testkit;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Days;
import dev.sluice.plan.RunClock;
import dev.sluice.plan.Selection;
import dev.sluice.project.Job;
import dev.sluice.project.Mistake;
import dev.sluice.project.Scenario;
import dev.sluice.project.Spelling;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import dev.sluice.report.TextReport;
import dev.sluice.run.Execution;
import dev.sluice.run.Rehearsal;
import dev.sluice.run.Run;
import dev.sluice.run.RunOptions;
import dev.sluice.run.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** One step of a scenario, in the project as that step's date and variables make it. */
final class StepRun {
  private final Workspace workspace;
  private final Scenario.Step step;
  private final RunOptions options;
  private final List<TableName> jobs;
  private final List<String> failures = new ArrayList<>();
  private final List<String> notes;
  private final Rehearsal rehearsal;

  /** Prepares the step. The given tables are those of this step and all earlier ones. */
  StepRun(
      Workspace workspace,
      Scenario.Step step,
      RunClock clock,
      Set<TableName> given,
      List<Path> jars,
      List<String> notes) {
    this.workspace = workspace;
    this.step = step;
    this.notes = notes;
    Scenario.Invocation invocation = step.invocation();
    this.jobs = Rehearsal.runnable(workspace, new Selection(invocation.select(), List.of()), given);
    if (jobs.isEmpty() && step.expectsAnything()) {
      throw new Mistake(
          RowsFile.of(step.folder(), workspace.project()).origin(),
          "no job can run, because none that is selected has all of its input.");
    }
    this.options =
        new RunOptions(
            Selection.of(jobs),
            clock,
            invocation.from().flatMap(first -> invocation.to().map(last -> new Days(first, last))),
            1,
            false,
            RunOptions.Missing.UNDECIDED,
            jars);
    this.rehearsal =
        new Rehearsal(
            workspace,
            options.with(
                Selection.of(Stream.concat(jobs.stream(), step.given().keySet().stream()).toList()),
                false));
  }

  /** What was not as expected so far. */
  List<String> failures() {
    return failures;
  }

  /** Runs the jobs, and judges how the run ended. */
  RunReport run() {
    step.given()
        .forEach((name, file) ->
            rehearsal.give(
                name,
                (spark, columns) ->
                    RowsFile.of(file, workspace.project())
                        .dataset(spark, columns, options.clock().zone())));
    RunReport report = run(options);
    if (report.status() != (step.blocked() ? RunReport.Status.BLOCKED : RunReport.Status.OK)) {
      fail(
          report.status() == RunReport.Status.OK
              ? "the run was expected to be blocked, and went through"
              : "the run "
                  + (report.status() == RunReport.Status.FAILED ? "failed" : "was blocked"),
          messages(report));
    }
    Set<String> failing = new TreeSet<>();
    report
        .jobs()
        .forEach(job ->
            job.checks().stream()
                .filter(check ->
                    check.status() == CheckResult.Status.FAIL
                        || check.status() == CheckResult.Status.WARN)
                .forEach(check -> failing.add(job.name() + " " + check.name())));
    report.jobs().stream()
        .filter(job -> job.rows().rejected() > 0)
        .forEach(job -> {
          List<String> reasons =
              rehearsal
                  .rows(job.name().rejects())
                  .orElseThrow()
                  .where(functions.col("run_id").equalTo(report.runId()))
                  .select("reason")
                  .as(Encoders.STRING())
                  .collectAsList();
          workspace.project().job(job.name()).checks().stream()
              .filter(check ->
                  reasons.stream()
                      .anyMatch(reason -> reason.contains("the check " + check.name() + ":")))
              .forEach(check -> failing.add(job.name() + " " + check.name()));
        });
    step.failing().stream()
        .filter(name ->
            failing.stream()
                .noneMatch(found -> found.equals(name) || found.split(" ", 2)[1].equals(name)))
        .forEach(name ->
            fail(
                "the check "
                    + name
                    + " was expected to fail; "
                    + (failing.isEmpty() ? "none did" : "these did: " + String.join(", ", failing)),
                List.of()));
    long rejected = report.jobs().stream().mapToLong(job -> job.rows().rejected()).sum();
    step.rejects()
        .filter(count -> count != rejected)
        .ifPresent(count ->
            fail(
                "expected " + TextReport.count(count, "reject") + ", found " + rejected,
                List.of()));
    return report;
  }

  void compare() {
    step.expected()
        .forEach((name, file) ->
            table(name)
                .ifPresent(table -> {
                  Rows expected =
                      RowsFile.of(file, workspace.project())
                          .read(table.schema(), options.clock().zone());
                  differ(
                      name + " is not as expected",
                      name,
                      expected,
                      Rows.of(table).select(expected.columns()));
                }));
  }

  /** Writes the step's expected files; with {@code all}, one for each table that it ran. */
  void update(boolean all) {
    Map<TableName, Path> files = new TreeMap<>(step.expected());
    jobs.stream()
        .filter(name -> all && !workspace.project().job(name).isEphemeral())
        .forEach(name -> files.put(name, step.folder().resolve("expected").resolve(name + ".csv")));
    files.forEach((name, path) -> {
      RowsFile file = RowsFile.of(path, workspace.project());
      table(name).filter(file::update).ifPresent(table -> notes.add("updated " + file.origin()));
    });
  }

  /** Runs again, which must change nothing. Returns the jobs that are up to date. */
  List<Job> rerun(RunReport first) {
    Map<TableName, Optional<Supplier<Dataset<Row>>>> before = new HashMap<>();
    jobs.forEach(name -> before.put(name, rehearsal.version(name)));
    RunReport again = run(options);
    if (again.status() != first.status()) {
      fail(
          "a rerun ended as "
              + Spelling.of(again.status())
              + ", and the run as "
              + Spelling.of(first.status()),
          messages(again));
    }
    again.jobs().stream()
        .filter(job -> job.status() == JobReport.Status.WRITTEN)
        .map(JobReport::name)
        .forEach(name ->
            requireNonNull(before.get(name))
                .ifPresent(old ->
                    differ(
                        "a rerun changed " + name,
                        name,
                        Rows.of(old.get()),
                        Rows.of(rehearsal.rows(name).orElseThrow()))));
    return again.jobs().stream()
        .filter(job -> job.succeeded() && jobs.contains(job.name()))
        .map(job -> workspace.project().job(job.name()))
        .toList();
  }

  /** Compares each table with a build from scratch. A staging job that has run only once is one. */
  void rebuild(List<Job> current, boolean staging) {
    current.stream()
        .filter(job -> job.kind().equals("table"))
        .forEach(job ->
            differ(
                job.name() + " differs from a rebuild",
                job.name(),
                Rows.of(rehearsal.fromScratch(job)),
                Rows.of(rehearsal.rows(job.name()).orElseThrow())));
    for (Job job :
        current.stream().filter(job -> staging && job.body() instanceof Staging).toList()) {
      Rows built = Rows.of(rehearsal.rows(job.name()).orElseThrow());
      RunReport report = run(options.with(Selection.of(List.of(job.name())), true));
      if (report.status() == RunReport.Status.OK) {
        differ(
            job.name() + " differs from a rebuild",
            job.name(),
            Rows.of(rehearsal.rows(job.name()).orElseThrow()),
            built);
      } else if (report.jobs().stream().anyMatch(result -> result.rows().rejected() > 0)) {
        notes.add(
            job.name()
                + " was not compared with a rebuild: max-rejects allows the rejects of each step,"
                + " but not those of all at once");
      } else {
        fail(job.name() + " cannot be rebuilt", messages(report));
      }
    }
  }

  private RunReport run(RunOptions chosen) {
    return Execution.of(workspace, chosen, new Run.Observer() {});
  }

  private Optional<Dataset<Row>> table(TableName name) {
    Optional<Dataset<Row>> table = rehearsal.rows(name);
    if (table.isEmpty()) {
      fail(
          name
              + " does not exist"
              + (jobs.contains(name)
                  ? ""
                  : ": it is not selected, or one of its sources has no input"),
          List.of());
    }
    return table;
  }

  private void differ(String heading, TableName name, Rows expected, Rows found) {
    List<String> lines = Difference.between(expected, found, rehearsal.key(name));
    if (!lines.isEmpty()) {
      fail(heading, lines);
    }
  }

  private void fail(String heading, List<String> details) {
    failures.add(
        (step.name().isEmpty() ? "" : "step " + step.name() + ": ")
            + heading
            + (details.isEmpty() ? "" : ":"));
    details.forEach(line -> failures.add("  " + line));
  }

  private static List<String> messages(RunReport report) {
    return report.jobs().stream().flatMap(job -> TextReport.messages(job).stream()).toList();
  }
}
