package dev.sluice.run;

import dev.sluice.plan.Ledger;
import dev.sluice.plan.Selection;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Job;
import dev.sluice.project.Problems;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.store.CatalogEntry;
import dev.sluice.store.Owner;
import dev.sluice.store.Stamp;
import dev.sluice.store.StoredTable;
import dev.sluice.store.StoredView;
import dev.sluice.store.TableState;
import dev.sluice.store.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses to write over what a job has no right to, or could not build again. */
public final class Ownership {
  private Ownership() {}

  /** The {@code claim} command: takes over the selected jobs' tables, and says whose they were. */
  public static List<String> claim(Workspace workspace, Selection selection) {
    Problems.of(workspace.project().generalProblems()).throwIfAny();
    Warehouse warehouse = workspace.warehouse();
    List<String> claimed = new ArrayList<>();
    for (TableName name : selection.jobs(workspace.project(), workspace.graph())) {
      owner(warehouse, name)
          .filter(owner -> !owner.isSameAs(warehouse.owner()))
          .ifPresent(owner -> {
            warehouse
                .find(name)
                .ifPresentOrElse(
                    table -> warehouse.revisions(table).claim(),
                    () -> warehouse.views().claim(name));
            claimed.add(name + " belonged to " + owner + ".");
          });
    }
    return claimed;
  }

  /**
   * The {@code relocate} command. Returns where the warehouse came from, if it was moved or copied.
   */
  public static Optional<String> relocate(Workspace workspace) {
    Problems.of(workspace.project().generalProblems()).throwIfAny();
    return workspace.warehouse().relocate();
  }

  /** The tables and views that this project has written, with or without a job now. */
  static List<CatalogEntry> tables(
      Workspace workspace, java.util.function.Predicate<TableName> wanted) {
    Warehouse warehouse = workspace.warehouse();
    return Stream.of(Zone.STAGED, Zone.PUBLISHED)
        .flatMap(zone -> warehouse.list(zone).stream())
        .filter(wanted)
        .map(warehouse::entry)
        .filter(warehouse::owns)
        .toList();
  }

  /** The names of those whose job was removed from the project. */
  static List<TableName> abandoned(Workspace workspace) {
    return tables(workspace, name -> !workspace.project().names().contains(name)).stream()
        .map(CatalogEntry::name)
        .toList();
  }

  /** Reports each of these jobs under whose name the catalog holds another's table or view. */
  static void check(Workspace workspace, Set<TableName> names, Problems problems) {
    Warehouse warehouse = workspace.warehouse();
    for (Job job : workspace.project().jobs().values()) {
      if (names.contains(job.name()) && !job.isEphemeral()) {
        Optional<StoredTable> table = warehouse.find(job.name());
        check(
            workspace,
            job,
            table,
            table.isEmpty() ? warehouse.views().find(job.name()) : Optional.empty(),
            problems);
      }
    }
  }

  /**
   * Checks the table or view that the catalog holds under a job's name, if it holds one.
   *
   * @throws InvalidProjectException if it is another's
   * @throws Blocked if it is a history that another kind of job would replace
   */
  static void require(Run run, Job job, Optional<StoredTable> table, Optional<StoredView> view) {
    Problems problems = new Problems();
    check(run.workspace(), job, table, view, problems);
    problems.throwIfAny();
    String kind =
        table.flatMap(StoredTable::state).map(state -> state.stamp().kind()).orElse(job.kind());
    if (kind.equals(job.kind())
        || (run.options().fullRefresh() && run.options().selection().names(job.name()))) {
      return;
    }
    if (Set.of("incremental", "snapshot").contains(kind)
        || table.orElseThrow().ledgers().values().stream()
            .flatMap(ledger -> ledger.files().stream())
            .anyMatch(Ledger.Entry::missing)
        || table.get().expiry().rawBefore() != null
        || run.workspace().graph().reads(job.name()).stream()
            .flatMap(input -> run.workspace().warehouse().find(input).stream())
            .anyMatch(input -> !input.expiry().losses().isEmpty())) {
      throw new Blocked(
          "it was built as "
              + kind
              + " and is now "
              + job.kind()
              + ", and its rows may exist nowhere else. To give them up, run with --full-refresh"
              + " --select "
              + job.name()
              + ".");
    }
  }

  /** A warehouse is sampled as a whole or not at all, so any one of its tables tells which. */
  static void requireSameSampling(Workspace workspace) {
    boolean sampled = workspace.project().settings().sample().isPresent();
    for (TableName name : workspace.project().jobs().keySet()) {
      Optional<Stamp> stamp =
          workspace.warehouse().find(name).flatMap(StoredTable::state).map(TableState::stamp);
      if (stamp.filter(found -> found.sampled() != sampled).isPresent()) {
        throw new InvalidProjectException(
            "sluice.conf: "
                + name
                + " was built "
                + (sampled
                    ? "without a sample, and this run has one"
                    : "from a sample, and this run has none")
                + ". Give the environment with the sample a warehouse or a namespace of its own.");
      } else if (stamp.isPresent()) {
        return;
      }
    }
  }

  private static Optional<Owner> owner(Warehouse warehouse, TableName name) {
    return warehouse
        .load(name)
        .map(StoredTable::owner)
        .orElseGet(() -> warehouse.views().find(name).flatMap(StoredView::owner));
  }

  private static void check(
      Workspace workspace,
      Job job,
      Optional<StoredTable> table,
      Optional<StoredView> view,
      Problems problems) {
    if (table.filter(found -> found.state().isEmpty()).isPresent()
        || view.filter(found -> found.state().isEmpty()).isPresent()) {
      problems.add(
          job.origin(),
          "the catalog already has a "
              + (table.isPresent() ? "table " : "view ")
              + job.name()
              + " that Sluice did not write. Rename the job, or set a namespace.");
    }
    Owner own = workspace.warehouse().owner();
    table
        .flatMap(StoredTable::owner)
        .or(() -> view.flatMap(StoredView::owner))
        .filter(owner -> !owner.isSameAs(own))
        .ifPresent(owner ->
            problems.add(
                job.origin(),
                job.name()
                    + " belongs to "
                    + owner
                    + ", and this is "
                    + own
                    + ". Give each a warehouse or a namespace of its own, or take the table"
                    + " over with sluice claim."));
  }
}
