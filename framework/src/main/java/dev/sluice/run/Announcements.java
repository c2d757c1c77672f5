package dev.sluice.run;

import dev.sluice.notify.LineageEvents;
import dev.sluice.project.Check;
import dev.sluice.project.Job;
import dev.sluice.project.Project;
import dev.sluice.project.TableName;
import dev.sluice.report.JobReport;
import dev.sluice.store.StoredTable;
import dev.sluice.store.TableState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Surrounds the jobs of a run with OpenLineage events, if the project asks for them. Nothing here
 * changes a result.
 */
final class Announcements implements AutoCloseable {
  private final Run run;
  private final Optional<LineageEvents> events;

  Announcements(Run run, Run.Observer observer) {
    Project project = run.workspace().project();
    this.run = run;
    this.events =
        project
            .settings()
            .monitoring()
            .lineage()
            .map(targets -> new LineageEvents(project, targets, observer::mishap));
  }

  JobReport around(Job job, Supplier<JobReport> work) {
    if (events.isEmpty()) {
      return work.get();
    }
    Set<TableName> inputs = run.workspace().graph().inputs(job.name());
    UUID id = events.get().started(job, inputs);
    JobReport report =
        JobReport.of(job.name(), JobReport.Status.SKIPPED, "the project has a mistake");
    try {
      report = work.get();
      return report;
    } finally {
      List<Check> gate = run.workspace().graph().gates().of(job.name());
      events.get().ended(id, job, inputs, gate, report, table(job, report));
    }
  }

  @Override
  public void close() {
    events.ifPresent(LineageEvents::close);
  }

  /**
   * A job that wrote nothing may not have started Spark, and its table is as it was last described.
   */
  private Optional<LineageEvents.Table> table(Job job, JobReport report) {
    if (report.status() != JobReport.Status.WRITTEN) {
      return Optional.empty();
    }
    try {
      Lineages lineages = new Lineages(run);
      Optional<StoredTable> stored =
          job.inlined() ? Optional.empty() : run.workspace().warehouse().find(job.name());
      return Optional.of(
          new LineageEvents.Table(
              stored
                  .map(table -> table.layout().visible())
                  .orElseGet(() -> lineages.columns(job.name())),
              lineages.of(job),
              stored.flatMap(StoredTable::state).map(TableState::rows)));
    } catch (Exception | LinkageError | StackOverflowError e) {
      run.mishap("the OpenLineage event of " + job.name() + " lacks its columns", e);
      return Optional.empty();
    }
  }
}
