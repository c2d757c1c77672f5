package dev.sluice.run;

import dev.sluice.export.Exports;
import dev.sluice.export.Site;
import dev.sluice.project.Job;
import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.report.JobReport;
import dev.sluice.store.StoredTable;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/** What follows a job, whether or not it wrote: its zone's permissions, and its exports. */
final class Publication implements Site {
  private final Run run;
  private final Job job;

  private Publication(Run run, Job job) {
    this.run = run;
    this.job = job;
  }

  /**
   * Adds the exports to a job's report. A job that did not succeed starts no export, but those that
   * exist follow its live table, which may have been rolled back, even to nothing.
   */
  static JobReport after(Run run, Job job, JobReport report) {
    Workspace workspace = run.workspace();
    if (!job.inlined()) {
      workspace.zoneAccess().cover(job.name(), report.status() == JobReport.Status.WRITTEN);
    }
    if (job.exports().isEmpty() || workspace.warehouse().load(job.name()).isEmpty()) {
      return report;
    }
    Publication site = new Publication(run, job);
    return report.exported(
        job.exports().stream()
            .flatMap(export -> Exports.update(export, site, report.succeeded()).stream())
            .toList());
  }

  @Override
  public Settings settings() {
    return run.workspace().project().settings();
  }

  @Override
  public TableName name() {
    return job.name();
  }

  @Override
  public Configuration hadoop() {
    return run.workspace().hadoop();
  }

  @Override
  public StoredTable table() {
    return run.workspace().warehouse().load(job.name()).orElseThrow();
  }

  @Override
  public void requireSoundProject() {
    run.compilation().check();
  }

  @Override
  public <T> T withSpark(Map<String, String> settings, Function<SparkSession, T> work) {
    Map<String, String> all = new HashMap<>(job.spark());
    all.putAll(settings);
    SparkSession spark = run.workspace().engine().session(all);
    return Engine.within(spark, () -> work.apply(spark));
  }
}
