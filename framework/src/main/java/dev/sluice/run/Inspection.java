package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Graph;
import dev.sluice.project.Check;
import dev.sluice.project.Job;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * The {@code check} command: every check and monitor, on what is live. It changes no table of a
 * job.
 */
public final class Inspection {
  private final Run run;
  private final Workspace workspace;

  private Inspection(Run run) {
    this.run = run;
    this.workspace = run.workspace();
  }

  /**
   * Checks the selected jobs and the sources that they read. One that fails stops no other.
   *
   * @throws InvalidProjectException if the project is wrong
   */
  public static RunReport of(Workspace workspace, RunOptions options, Run.Observer observer) {
    Run run = new Run(workspace, options, Run.Purpose.CHECK, observer);
    Graph graph = workspace.graph();
    List<TableName> chosen = graph.order().stream().filter(run::isSelected).toList();
    if (chosen.stream().anyMatch(name -> !graph.gates().of(name).isEmpty())) {
      run.compilation().check();
    }
    Inspection inspection = new Inspection(run);
    return run.finish(
        chosen.stream().map(name -> run.observed(name, () -> inspection.inspect(name))).toList());
  }

  private JobReport inspect(TableName name) {
    Gating gating = new Gating(run, name);
    Job job = workspace.project().jobs().get(name);
    List<CheckResult> results = new ArrayList<>();
    boolean live;
    if (job == null) {
      Source source = workspace.project().source(name);
      results.addAll(
          new Monitors(run)
              .of(source, requireNonNull(workspace.project().oversight().get(name)).watch()));
      live = !run.files(source).isEmpty();
    } else if (job.isEphemeral()) {
      live =
          workspace.graph().reads(name).stream()
              .allMatch(input ->
                  workspace.graph().isInlined(input) || gating.live().reader(input).isPresent());
    } else {
      results.addAll(
          job.inlined() ? List.of() : new Monitors(run).of(job, gating.live().table(name)));
      live = gating.live().reader(name).isPresent();
    }
    List<Check> checks = workspace.graph().gates().of(name);
    if (live && !checks.isEmpty()) {
      SparkSession spark = workspace.engine().session(job == null ? Map.of() : job.spark());
      CompiledJob compiled = run.compilation().job(name);
      Layout layout = gating.live().table(name).map(StoredTable::layout).orElse(compiled.layout());
      results.addAll(
          0,
          gating
              .judgeWhole(spark, compiled.gate(), layout, () -> gating.other(spark, name))
              .results());
    } else {
      for (Check check : checks) {
        boolean holds = check.expectation().rowWise() || !check.expectation().key().isEmpty();
        results.add(
            new CheckResult(
                check.name(),
                "",
                holds ? CheckResult.Status.PASS : CheckResult.Status.ERROR,
                0,
                holds
                    ? "there were no rows to check"
                    : "the check could not run: "
                        + name
                        + (job == null ? " has no files" : " has not been built yet"),
                List.of()));
      }
    }
    return JobReport.ofChecks(name, results, "what is live fails a check.");
  }
}
