package dev.sluice.run;

import dev.sluice.plan.Graph;
import dev.sluice.plan.RawFile;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.Judgement;
import dev.sluice.report.JobReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;

/** Judges each source's checks once in a run, when a job is about to read it. */
final class SourceGates {
  private final Run run;
  private final Map<TableName, JobReport> reports = new ConcurrentHashMap<>();

  private final Map<TableName, List<RawFile>> judged = new HashMap<>();

  /** A job must not run, because a source that it reads fails its checks. */
  static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stopped(TableName source) {
      super("it depends on " + source + ", which was blocked", null, false, false);
    }
  }

  SourceGates(Run run) {
    this.run = run;
  }

  /**
   * Judges the sources of a job.
   *
   * @throws Stopped if one of them is blocked
   */
  void pass(TableName job) {
    Graph graph = run.workspace().graph();
    for (TableName input : graph.reads(job)) {
      if (input.zone() == Zone.RAW
          && !graph.gates().of(input).isEmpty()
          && !run.files(run.workspace().project().source(input)).isEmpty()
          && !report(input).succeeded()) {
        throw new Stopped(input);
      }
    }
  }

  /** The report of a source, if it was judged. */
  Optional<JobReport> find(TableName source) {
    return Optional.ofNullable(reports.get(source));
  }

  private synchronized JobReport report(TableName source) {
    List<RawFile> files = run.files(run.workspace().project().source(source));
    if (!files.equals(judged.put(source, files))) {
      reports.remove(source);
    }
    return reports.computeIfAbsent(source, absent -> run.observed(source, () -> judge(source)));
  }

  private JobReport judge(TableName source) {
    SparkSession spark = run.workspace().engine().session();
    CompiledJob compiled = run.compilation().job(source);
    Gating gating = new Gating(run, source);
    Judgement judgement =
        gating.judgeWhole(
            spark, compiled.gate(), compiled.layout(), () -> gating.other(spark, source));
    run.record(source, judgement.measurements(), !judgement.blocks());
    return JobReport.ofChecks(
        source, judgement.results(), "its files fail a check, so no job read them.");
  }
}
