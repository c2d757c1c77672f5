package dev.sluice.run;

import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.plan.Selection;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.TableName;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import dev.sluice.report.TextReport;
import dev.sluice.store.CatalogEntry;
import dev.sluice.store.Commit;
import dev.sluice.store.Expiry;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.store.StoredView;
import dev.sluice.store.ViewVersion;
import dev.sluice.store.Warehouse;
import dev.sluice.transform.Layout;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The {@code rollback} command. It goes by the tables themselves, so it also undoes a run that was
 * killed, and one that it was killed in can be repeated.
 */
public final class Rollback {
  private final Run run;
  private final Workspace workspace;
  private final Warehouse warehouse;

  /**
   * A write that still counts.
   *
   * @param check throws if it cannot be undone
   */
  private record Write(
      TableName table, String runId, Instant time, Runnable check, Runnable undo) {}

  private Rollback(Run run) {
    this.run = run;
    this.workspace = run.workspace();
    this.warehouse = workspace.warehouse();
  }

  /**
   * Undoes a run, or else the last one that wrote.
   *
   * @throws InvalidProjectException before anything is changed, if a table of it cannot be restored
   */
  public static RunReport of(
      Workspace workspace, Optional<String> runId, RunOptions options, Run.Observer observer) {
    return new Rollback(
            new Run(
                workspace,
                options.with(Selection.of(List.of()), false),
                Run.Purpose.ROLLBACK,
                observer))
        .execute(runId);
  }

  private RunReport execute(Optional<String> given) {
    List<Write> writes =
        Ownership.tables(workspace, name -> true).stream().flatMap(this::writes).toList();
    String target =
        given
            .or(() -> writes.stream().max(Comparator.comparing(Write::time)).map(Write::runId))
            .orElseThrow(() ->
                new InvalidProjectException(
                    "No run has written anything that could be rolled back."));
    List<TableName> order = workspace.graph().order();
    // Readers first, so that none is ever ahead of its input.
    List<Write> chosen =
        writes.stream()
            .filter(write -> write.runId().equals(target))
            .sorted(Comparator.comparingInt(write -> -order.indexOf(write.table())))
            .toList();
    if (chosen.isEmpty()) {
      throw new InvalidProjectException(
          "No table holds a write of the run \""
              + target
              + "\": it wrote nothing, was rolled back, or has expired."
              + " sluice history lists the runs.");
    }
    chosen.forEach(write -> write.check().run());
    return run.finish(
        chosen.stream().map(write -> run.observed(write.table(), () -> undo(write))).toList());
  }

  private JobReport undo(Write planned) {
    TableName name = planned.table();
    Replanning.untilDone(() -> {
      writes(warehouse.entry(name))
          .filter(write -> write.runId().equals(planned.runId()))
          .forEach(write -> {
            write.check().run();
            write.undo().run();
          });
      return name;
    });
    try {
      workspace.history().withdraw(name, planned.runId());
    } catch (IOException e) {
      run.mishap("the metrics of " + name + " could not be withdrawn", e);
    }
    boolean remains = warehouse.find(name).isPresent() || warehouse.views().find(name).isPresent();
    return JobReport.of(
        name,
        JobReport.Status.WRITTEN,
        (remains ? "as it was" : "not built, as")
            + " before the run "
            + planned.runId()
            + (Stream.ofNullable(workspace.project().jobs().get(name))
                    .allMatch(job -> job.exports().isEmpty())
                ? ""
                : "; its exports follow at the next run"));
  }

  private Stream<Write> writes(CatalogEntry entry) {
    TableName name = entry.name();
    return Stream.concat(
        entry.table().filter(StoredTable::isBuilt).stream()
            .flatMap(table ->
                table.past().lineage().stream()
                    .filter(commit -> commit.is(Commit.Action.WRITE))
                    .map(commit ->
                        new Write(
                            name,
                            commit.cause().runId(),
                            commit.time(),
                            () -> check(table, commit),
                            () -> restore(table, commit)))),
        entry.view().stream()
            .flatMap(view ->
                view.past().versions().stream()
                    .map(version ->
                        new Write(
                            name,
                            version.runId(),
                            Instant.ofEpochMilli(version.time()),
                            () -> check(name, view, version),
                            () -> warehouse.views().rollBack(name, view)))));
  }

  private void check(StoredTable table, Commit write) {
    table.past().lineage().stream()
        .takeWhile(commit -> !commit.equals(write))
        .filter(commit -> commit.is(Commit.Action.WRITE) || commit.is(Commit.Action.FOREIGN))
        .findFirst()
        .ifPresent(later -> {
          throw later.is(Commit.Action.WRITE)
              ? laterRun(table.name(), later.cause().runId())
              : refusal(table.name(), "another tool has changed it since.");
        });
    if (!table.past().has(write.before())) {
      throw refusal(table.name(), "its earlier version has expired.");
    }
    Optional<StoredTable> earlier = table.past().at(write.before());
    if (run.options().missing() != RunOptions.Missing.FORGET) {
      List<String> deleted =
          Stream.concat(deletedRawFiles(table, earlier), expiredInputs(table, earlier)).toList();
      if (!deleted.isEmpty()) {
        throw refusal(
            table.name(),
            "retention has removed input that the run consumed ("
                + TextReport.some(deleted, 3)
                + "), so its rows exist nowhere else. To give them up, add --forget-missing.");
      }
    }
  }

  private void restore(StoredTable table, Commit write) {
    warehouse.revisions(table).rollBack(write.before(), run.id());
    undoRejects(table.name().rejects(), write.cause().runId());
  }

  private static void check(TableName name, StoredView view, ViewVersion version) {
    List<ViewVersion> versions = view.past().versions();
    if (!versions.get(0).equals(version)) {
      throw laterRun(name, versions.get(0).runId());
    }
    if (versions.size() == 1 && !view.past().complete()) {
      throw refusal(name, "its earlier version has expired.");
    }
  }

  /** A later run that was blocked may have rejects of its own there, which stay. */
  private void undoRejects(TableName name, String runId) {
    warehouse
        .find(name)
        .ifPresent(rejects ->
            rejects.past().lineage().stream()
                .filter(commit -> commit.is(Commit.Action.WRITE))
                .takeWhile(commit -> commit.cause().runId().equals(runId))
                .reduce((later, earlier) -> earlier)
                .filter(first -> rejects.past().has(first.before()))
                .ifPresent(
                    first -> warehouse.revisions(rejects).rollBack(first.before(), run.id())));
  }

  /** A file counts from when the table was told of its deletion, even if it is still there. */
  private static Stream<String> deletedRawFiles(StoredTable table, Optional<StoredTable> earlier) {
    Expiry expiry = table.expiry();
    Set<Ledger.Entry> known = earlier.stream().flatMap(Rollback::consumed).collect(toSet());
    return consumed(table)
        .filter(file -> file.records() > 0 && expiry.covers(file) && !known.contains(file))
        .map(Ledger.Entry::path);
  }

  private static Stream<Ledger.Entry> consumed(StoredTable table) {
    return table.ledgers().values().stream()
        .flatMap(ledger -> ledger.files().stream())
        .map(file -> file.with(false, false));
  }

  /** The partitions of input tables that were news to the write, and that have expired since. */
  private Stream<String> expiredInputs(StoredTable table, Optional<StoredTable> earlier) {
    Map<String, Long> before =
        earlier
            .flatMap(StoredTable::state)
            .map(state -> state.consumed().inputs())
            .orElse(Map.of());
    List<String> expired = new ArrayList<>();
    table
        .state()
        .orElseThrow()
        .consumed()
        .inputs()
        .forEach((name, version) ->
            TableName.parse(name)
                .flatMap(warehouse::find)
                .flatMap(input -> input.past().at(version))
                .ifPresent(input -> {
                  Layout layout = input.layout();
                  Expiry expiry = input.expiry();
                  Optional<Set<Partition>> news =
                      Optional.ofNullable(before.get(name)).flatMap(input::changedSince);
                  input.files().stream()
                      .map(StoredFile::partition)
                      .distinct()
                      .filter(partition ->
                          expiry.covers(layout, partition)
                              && news.stream().allMatch(some -> some.contains(partition)))
                      .forEach(partition -> expired.add(layout.name(partition) + " of " + name));
                }));
    return expired.stream();
  }

  private static InvalidProjectException laterRun(TableName table, String runId) {
    return refusal(table, "the run " + runId + " has written it since. Roll that back first.");
  }

  private static InvalidProjectException refusal(TableName table, String reason) {
    return new InvalidProjectException(table + " cannot be rolled back: " + reason);
  }
}
