package dev.sluice.run;

import dev.sluice.plan.Partition;
import dev.sluice.plan.RunClock;
import dev.sluice.project.Job;
import dev.sluice.project.Model;
import dev.sluice.project.Span;
import dev.sluice.project.StagedColumn;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.report.TextReport;
import dev.sluice.store.PendingWrite;
import dev.sluice.store.RejectsTable;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.store.Warehouse;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionSet;
import java.time.LocalDate;
import java.time.Period;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Removes the partitions and rejects of a job that are older than it keeps them. */
final class Retention {
  private static final List<LongPeriod> PERIODS =
      List.of(
          new LongPeriod("year|'yy(yy)?'", ChronoField.DAY_OF_YEAR, Period.ofYears(1)),
          new LongPeriod("quarter", IsoFields.DAY_OF_QUARTER, Period.ofMonths(3)),
          new LongPeriod("month|'mm'|'mon'", ChronoField.DAY_OF_MONTH, Period.ofMonths(1)),
          new LongPeriod("week", ChronoField.DAY_OF_WEEK, Period.ofWeeks(1)),
          new LongPeriod("week", WeekFields.SUNDAY_START.dayOfWeek(), Period.ofWeeks(1)));

  private record LongPeriod(String words, TemporalField dayOfPeriod, Period length) {}

  private final Run run;
  private final Warehouse warehouse;
  private final Upkeep upkeep;

  Retention(Run run, Upkeep upkeep) {
    this.run = run;
    this.warehouse = run.workspace().warehouse();
    this.upkeep = upkeep;
  }

  /** A table's partitions that are wholly older than the limit. */
  static Set<Partition> overdue(Job job, StoredTable table, Span limit, RunClock clock) {
    Layout layout = table.layout();
    Map<Partition, LocalDate> dates = new HashMap<>();
    table.files().stream()
        .map(StoredFile::partition)
        .distinct()
        .forEach(partition ->
            PartitionSet.dayOf(layout, partition)
                .ifPresent(day -> dates.put(partition, LocalDate.ofEpochDay(day))));
    Period period = period(job, PartitionSet.dayColumn(layout).orElse(""), dates.values());
    LocalDate firstKept = LocalDate.ofInstant(clock.now().minus(limit.duration()), clock.zone());
    dates.values().removeIf(start -> start.plus(period).isAfter(firstKept));
    return dates.keySet();
  }

  /** Blocks if expired days could come back, since their column no longer partitions the table. */
  static void requireBarredDays(
      RunOptions options, Job job, Optional<StoredTable> live, Layout layout) {
    live.stream()
        .flatMap(table -> table.expiry().losses().stream())
        .filter(loss -> loss.barred() && loss.place(layout).isEmpty())
        .filter(loss -> !options.fullRefresh() || !options.selection().names(job.name()))
        .findFirst()
        .ifPresent(loss -> {
          throw new Blocked(
              "retention has removed its days up to "
                  + loss.days().last()
                  + " by "
                  + loss.column()
                  + ", which no longer partitions it, so they could come back. Keep that column"
                  + " in partition-by, or allow it with --full-refresh --select "
                  + job.name()
                  + ".");
        });
  }

  /** A full refresh writes expired days again, if retention no longer applies to them. */
  static void admit(RunOptions options, Job job, PendingWrite write) {
    if (options.fullRefresh()) {
      write.lift(loss -> job.watch().retention().isEmpty() || loss.place(write.layout()).isEmpty());
    }
  }

  /**
   * The time that each date stands for. It is more than a day if the column's name or the job's SQL
   * speaks of such a period, and each date is the first day of one.
   */
  private static Period period(Job job, String column, Collection<LocalDate> dates) {
    String text = column;
    if (job.body() instanceof Staging staging) {
      text +=
          staging.columns().stream()
              .filter(own -> own.name().equalsIgnoreCase(column))
              .map(StagedColumn::definition)
              .toList();
    } else if (((Model) job.body()).logic() instanceof Model.Select select) {
      text += select.whole().text();
    }
    String words = text.toLowerCase(Locale.ROOT);
    return PERIODS.stream()
        .filter(period -> Pattern.compile(period.words()).matcher(words).find())
        .filter(period -> dates.stream().allMatch(date -> date.get(period.dayOfPeriod()) == 1))
        .map(LongPeriod::length)
        .findFirst()
        .orElse(Period.ofDays(1));
  }

  /** Returns what was removed, if anything was. */
  Optional<String> ofPartitions(Job job, List<String> warnings) {
    Optional<StoredTable> live =
        job.watch().retention().flatMap(limit -> warehouse.find(job.name()));
    if (live.isEmpty()) {
      return Optional.empty();
    }
    StoredTable table = live.get();
    Layout layout = table.layout();
    if (PartitionSet.dayColumn(layout).isEmpty()) {
      warnings.add("retention counts days, and the table is not partitioned by a date.");
    }
    Set<Partition> overdue = overdue(job, table, job.watch().retention().get(), run.clock());
    if (overdue.isEmpty()) {
      return Optional.empty();
    }
    List<String> behind =
        run.workspace().graph().readers(job.name()).stream()
            .filter(reader ->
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
    return upkeep.say("removed", "remove", overdue.stream().map(layout::name), "partition");
  }

  /** Likewise. A reject is as old as the run that found it. */
  Optional<String> ofRejects(Job job) {
    Optional<Span> limit =
        job.body() instanceof Staging staging
            ? staging.rejectsRetention().or(job.watch()::retention)
            : Optional.empty();
    Optional<StoredTable> live = limit.flatMap(any -> warehouse.find(job.name().rejects()));
    if (live.isEmpty()) {
      return Optional.empty();
    }
    try (RejectsTable rejects = new RejectsTable(warehouse, job.name(), live)) {
      long rows =
          rejects.expire(
              Run.idAt(run.clock().now().minus(limit.get().duration())), run.id(), upkeep.dryRun());
      return upkeep.say("removed", "remove", rows, "reject");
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
