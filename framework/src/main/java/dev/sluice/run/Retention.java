package dev.sluice.run;

import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Partition;
import dev.sluice.plan.RunClock;
import dev.sluice.project.Job;
import dev.sluice.project.Span;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.report.TextReport;
import dev.sluice.store.RejectsTable;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.store.Warehouse;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionSet;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Removes the partitions and rejects of a job that are older than it keeps them. */
final class Retention {
  private final Run run;
  private final Warehouse warehouse;
  private final Upkeep upkeep;

  Retention(Run run, Upkeep upkeep) {
    this.run = run;
    this.warehouse = run.workspace().warehouse();
    this.upkeep = upkeep;
  }

  /**
   * A table's partitions whose day is older than the limit. A day has expired once all of it has.
   */
  static Set<Partition> overdue(StoredTable table, Span limit, RunClock clock) {
    Layout layout = table.layout();
    long firstKept =
        LocalDate.ofInstant(clock.now().minus(limit.duration()), clock.zone()).toEpochDay();
    return table.files().stream()
        .map(StoredFile::partition)
        .distinct()
        .filter(
            partition ->
                PartitionSet.dayOf(layout, partition).filter(day -> day < firstKept).isPresent())
        .collect(toSet());
  }

  /** Returns what was removed, if anything was. */
  Optional<String> ofPartitions(Job job, List<String> warnings) {
    Optional<StoredTable> live = warehouse.find(job.name());
    if (live.isEmpty() || job.watch().retention().isEmpty()) {
      return Optional.empty();
    }
    StoredTable table = live.get();
    Layout layout = table.layout();
    if (PartitionSet.dayColumn(layout).isEmpty()) {
      warnings.add("retention counts days, and the table is not partitioned by a date.");
    }
    Set<Partition> overdue = overdue(table, job.watch().retention().get(), run.clock());
    if (overdue.isEmpty()) {
      return Optional.empty();
    }
    List<String> behind =
        run.workspace().graph().readers(job.name()).stream()
            .filter(
                reader ->
                    !run.workspace().graph().isInlined(reader) && !hasRead(reader, table, overdue))
            .map(TableName::toString)
            .toList();
    if (!behind.isEmpty()) {
      warnings.add(
          "its old partitions stay until they have been read by "
              + TextReport.some(behind, 3)
              + ".");
      return Optional.empty();
    }
    if (!upkeep.dryRun()) {
      warehouse.revisions(table).expireDays(overdue, run.id());
    }
    return Optional.of(
        upkeep.say(
            "removed",
            "remove",
            TextReport.count(overdue.size(), "partition")
                + " ("
                + TextReport.some(overdue.stream().map(layout::name).sorted().toList(), 3)
                + ")"));
  }

  /** Likewise. A reject is as old as the run that found it. */
  Optional<String> ofRejects(Job job) {
    Optional<StoredTable> live = warehouse.find(job.name().rejects());
    Optional<Span> limit =
        job.body() instanceof Staging staging
            ? staging.rejectsRetention().or(job.watch()::retention)
            : Optional.empty();
    if (live.isEmpty() || limit.isEmpty()) {
      return Optional.empty();
    }
    try (RejectsTable rejects = new RejectsTable(warehouse, job.name(), live)) {
      long rows =
          rejects.expire(
              Run.idAt(run.clock().now().minus(limit.get().duration())), run.id(), upkeep.dryRun());
      return Optional.of(upkeep.say("removed", "remove", TextReport.count(rows, "reject")))
          .filter(text -> rows > 0);
    }
  }

  private boolean hasRead(TableName reader, StoredTable input, Set<Partition> partitions) {
    return warehouse
        .find(reader)
        .flatMap(StoredTable::state)
        .map(state -> state.consumed().inputs().get(input.name().toString()))
        .flatMap(input::changedSince)
        .filter(unread -> Collections.disjoint(unread, partitions))
        .isPresent();
  }
}
