package dev.sluice.run;

import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Selection;
import dev.sluice.project.Job;
import dev.sluice.project.Problems;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import dev.sluice.store.Housekeeping;
import dev.sluice.store.StoredTable;
import dev.sluice.store.StoredView;
import dev.sluice.store.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The {@code maintain} command: retention, compaction, and the deletion of what nothing needs. */
public final class Maintenance {
  private final Run run;
  private final Workspace workspace;
  private final Warehouse warehouse;
  private final Upkeep upkeep;
  private final Retention retention;
  private final RawRetention rawRetention;

  /** The tables that the last chore left as they were, so that the next need not load them. */
  private final Map<TableName, Optional<StoredTable>> untouched = new HashMap<>();

  private Maintenance(Run run, Upkeep upkeep) {
    this.run = run;
    this.workspace = run.workspace();
    this.warehouse = workspace.warehouse();
    this.upkeep = upkeep;
    this.retention = new Retention(run, upkeep);
    this.rawRetention = new RawRetention(run, upkeep);
  }

  /**
   * Looks after the selected sources and tables. One that fails stops no other.
   *
   * @throws InvalidProjectException if any job is wrong, since what it reads is then unknown
   */
  public static RunReport of(
      Workspace workspace, RunOptions options, Upkeep upkeep, Run.Observer observer) {
    Problems problems = Problems.of(workspace.graph().generalProblems());
    workspace.project().names().forEach(name -> problems.addAll(workspace.graph().problems(name)));
    problems.throwIfAny();
    Ownership.check(workspace, workspace.project().names(), problems);
    problems.throwIfAny();
    Run run =
        new Run(
            workspace,
            options.with(Selection.of(List.of()), false),
            Run.Purpose.MAINTAIN,
            observer);
    Set<TableName> chosen =
        new TreeSet<>(options.selection().withSources(workspace.project(), workspace.graph()));
    chosen.removeIf(workspace.graph()::isInlined);
    if (options.selection().selected().isEmpty()) {
      chosen.addAll(Ownership.abandoned(workspace));
    }
    Maintenance maintenance = new Maintenance(run, upkeep);
    List<JobReport> reports =
        chosen.stream().map(name -> run.observed(name, () -> maintenance.maintain(name))).toList();
    return upkeep.dryRun() ? run.report(reports) : run.finish(reports);
  }

  private JobReport maintain(TableName name) {
    List<String> changes = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    Job job = workspace.project().jobs().get(name);
    if (name.zone() == Zone.RAW) {
      Source source = workspace.project().source(name);
      Replanning.untilDone(() -> rawRetention.apply(source, warnings)).ifPresent(changes::add);
      rawRetention.tidy(source, orphansBefore()).ifPresent(changes::add);
    } else if (job != null) {
      Replanning.untilDone(() -> retention.ofPartitions(job, warnings)).ifPresent(changes::add);
      Replanning.untilDone(() -> retention.ofRejects(job)).ifPresent(changes::add);
    }
    long compacted =
        each(List.of(name), table -> chores(table).compact(workspace.engine()::session, run.id()));
    List<TableName> tables = List.of(name, name.rejects(), name.failures());
    long expired =
        each(
            tables, table -> chores(table).expireSnapshots(keep(table, table.name().equals(name))));
    long orphans =
        each(
            tables,
            table ->
                chores(table)
                    .deleteOrphans(workspace.engine()::session, orphansBefore(), run.id()));
    upkeep.say("compacted", "compact", compacted, "small file").ifPresent(changes::add);
    upkeep.say("expired", "expire", expired, "snapshot").ifPresent(changes::add);
    upkeep.say("deleted", "delete", orphans, "orphan file").ifPresent(changes::add);
    untouched.clear();
    if (compacted > 0 && !upkeep.dryRun()) {
      workspace.zoneAccess().cover(name, true);
    }
    return JobReport.of(
            name,
            changes.isEmpty() || upkeep.dryRun()
                ? JobReport.Status.UNCHANGED
                : JobReport.Status.WRITTEN,
            String.join("; ", changes))
        .warned(warnings.stream().distinct().toList());
  }

  private long each(List<TableName> tables, ToIntFunction<StoredTable> chore) {
    return tables.stream()
        .filter(name -> name.zone() != Zone.RAW)
        .mapToLong(name -> Replanning.untilDone(() -> attempt(name, chore)))
        .sum();
  }

  private int attempt(TableName name, ToIntFunction<StoredTable> chore) {
    Optional<StoredTable> table =
        Objects.requireNonNullElseGet(untouched.remove(name), () -> warehouse.load(name));
    int changes = table.map(chore::applyAsInt).orElse(0);
    if (changes == 0) {
      untouched.put(name, table);
    }
    return changes;
  }

  private Housekeeping chores(StoredTable table) {
    return warehouse.housekeeping(table, upkeep.dryRun());
  }

  /**
   * A job finds what changed in an input from the version that it read, and an append finds its
   * last batch through the commits that added it.
   */
  private Housekeeping.Keep keep(StoredTable table, boolean ofJob) {
    Set<Long> read =
        workspace.graph().readers(table.name()).stream()
            .flatMap(reader ->
                warehouse
                    .find(reader)
                    .flatMap(StoredTable::state)
                    .or(() -> warehouse.views().find(reader).flatMap(StoredView::state))
                    .stream())
            .flatMap(
                state -> Stream.ofNullable(state.consumed().inputs().get(table.name().toString())))
            .collect(toSet());
    Set<String> appended =
        table.state().map(state -> Append.lastRuns(state.consumed().batches())).orElse(Set.of());
    return new Housekeeping.Keep(
        run.clock().now().minus(upkeep.keep().duration()),
        // Rejects that have expired would otherwise stay on disk for as long as few runs have any.
        ofJob ? upkeep.keepRuns() : 0,
        commit -> read.contains(commit.version()) || appended.contains(commit.cause().runId()));
  }

  /** By the real clock, whatever {@code --now} says, since running jobs go by that. */
  private Instant orphansBefore() {
    return Instant.now().minus(upkeep.orphansAfter().duration());
  }
}
