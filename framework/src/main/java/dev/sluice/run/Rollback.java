package dev.sluice.run;

import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.FileChanges;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.Selection;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import dev.sluice.report.TextReport;
import dev.sluice.store.Commit;
import dev.sluice.store.Expiry;
import dev.sluice.store.StoredTable;
import dev.sluice.store.StoredView;
import dev.sluice.store.ViewVersion;
import dev.sluice.store.Warehouse;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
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
   * @param undo checks that it can be undone, and then gives the means
   */
  private record Write(TableName table, String runId, Instant time, Supplier<Runnable> undo) {}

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
            .orElseThrow(
                () ->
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
    chosen.forEach(write -> write.undo().get());
    return run.finish(
        chosen.stream().map(write -> run.observed(write.table(), () -> undo(write))).toList());
  }

  private JobReport undo(Write planned) {
    TableName name = planned.table();
    Replanning.untilDone(
        () -> {
          writes(name)
              .filter(write -> write.runId().equals(planned.runId()))
              .forEach(write -> write.undo().get().run());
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
        (remains ? "as it was" : "not built, as") + " before the run " + planned.runId());
  }

  private Stream<Write> writes(TableName name) {
    return Stream.concat(
        warehouse.find(name).stream()
            .flatMap(
                table ->
                    table.past().lineage().stream()
                        .filter(commit -> commit.is(Commit.Action.WRITE))
                        .map(
                            commit ->
                                new Write(
                                    name,
                                    commit.cause().runId(),
                                    commit.time(),
                                    () -> undoing(table, commit)))),
        warehouse.views().find(name).stream()
            .flatMap(
                view ->
                    view.past().versions().stream()
                        .map(
                            version ->
                                new Write(
                                    name,
                                    version.runId(),
                                    Instant.ofEpochMilli(version.time()),
                                    () -> undoing(name, view, version)))));
  }

  private Runnable undoing(StoredTable table, Commit write) {
    table.past().lineage().stream()
        .takeWhile(commit -> !commit.equals(write))
        .filter(commit -> commit.is(Commit.Action.WRITE) || commit.is(Commit.Action.FOREIGN))
        .findFirst()
        .ifPresent(
            later -> {
              throw later.is(Commit.Action.WRITE)
                  ? laterRun(table.name(), later.cause().runId())
                  : refusal(table.name(), "another tool has changed it since.");
            });
    if (!table.past().has(write.before())) {
      throw refusal(table.name(), "its earlier version has expired.");
    }
    List<String> deleted = deletedRawFiles(table, table.past().at(write.before()));
    if (!deleted.isEmpty() && run.options().missing() != RunOptions.Missing.FORGET) {
      throw refusal(
          table.name(),
          "retention has deleted raw files that the run consumed ("
              + TextReport.some(deleted, 3)
              + "), so their rows exist nowhere else. To give them up, add --forget-missing.");
    }
    return () -> {
      warehouse.revisions(table).rollBack(write.before(), run.id());
      undoRejects(table.name().rejects(), write.cause().runId());
    };
  }

  private Runnable undoing(TableName name, StoredView view, ViewVersion version) {
    List<ViewVersion> versions = view.past().versions();
    if (!versions.get(0).equals(version)) {
      throw laterRun(name, versions.get(0).runId());
    }
    if (versions.size() == 1 && !view.past().complete()) {
      throw refusal(name, "its earlier version has expired.");
    }
    return () -> warehouse.views().rollBack(name, view);
  }

  /** A later run that was blocked may have rejects of its own there, which stay. */
  private void undoRejects(TableName name, String runId) {
    warehouse
        .find(name)
        .ifPresent(
            rejects ->
                rejects.past().lineage().stream()
                    .filter(commit -> commit.is(Commit.Action.WRITE))
                    .takeWhile(commit -> commit.cause().runId().equals(runId))
                    .reduce((later, earlier) -> earlier)
                    .filter(first -> rejects.past().has(first.before()))
                    .ifPresent(
                        first -> warehouse.revisions(rejects).rollBack(first.before(), run.id())));
  }

  private List<String> deletedRawFiles(StoredTable table, Optional<StoredTable> earlier) {
    Expiry expiry = table.expiry();
    if (expiry.rawBefore().isEmpty()) {
      return List.of();
    }
    Map<String, Ledger> ledgers = table.ledgers();
    Map<String, Ledger> before = earlier.map(StoredTable::ledgers).orElse(Map.of());
    List<String> deleted = new ArrayList<>();
    for (Source source : workspace.project().sources().values()) {
      Ledger ledger = ledgers.get(source.name().toString());
      if (ledger != null) {
        Set<Ledger.Entry> known =
            before.getOrDefault(source.name().toString(), Ledger.EMPTY).files().stream()
                .map(file -> file.with(false, false))
                .collect(toSet());
        FileChanges.between(ledger, workspace.sources().list(source)).missingWithRows().stream()
            .filter(
                file ->
                    expiry.covers(source.name(), file) && !known.contains(file.with(false, false)))
            .forEach(file -> deleted.add(file.path()));
      }
    }
    return deleted;
  }

  private static InvalidProjectException laterRun(TableName table, String runId) {
    return refusal(table, "the run " + runId + " has written it since. Roll that back first.");
  }

  private static InvalidProjectException refusal(TableName table, String reason) {
    return new InvalidProjectException(table + " cannot be rolled back: " + reason);
  }
}
