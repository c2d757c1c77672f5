package dev.sluice.run;

import dev.sluice.plan.Consumed;
import dev.sluice.plan.Graph;
import dev.sluice.plan.Selection;
import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Source;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.store.Commit;
import dev.sluice.store.PendingWrite;
import dev.sluice.transform.Layout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** What a test does to a project besides running it. */
public final class Rehearsal {
  private final Run run;
  private final Workspace workspace;

  /**
   * Opens a project in which any source may be without files.
   *
   * @throws InvalidProjectException if what is selected is wrong
   */
  public Rehearsal(Workspace workspace, RunOptions options) {
    this.run = new Run(workspace, options, Run.Purpose.CHECK, new Run.Observer() {});
    this.workspace = workspace;
  }

  /** The tables whose rows can be expected. */
  public static List<TableName> tables(Workspace workspace) {
    return Stream.concat(
            workspace.project().names().stream().filter(name -> name.zone() != Zone.RAW),
            new LiveTables(workspace, workspace.sources()::list).sideTables())
        .toList();
  }

  /** The selected jobs that have all that they need, once some tables are given. */
  public static List<TableName> runnable(
      Workspace workspace, Selection selection, Set<TableName> given) {
    Graph graph = workspace.graph();
    List<TableName> selected = selection.jobs(workspace.project(), graph);
    Set<TableName> available = new HashSet<>(given);
    List<TableName> jobs = new ArrayList<>();
    for (TableName name : graph.order()) {
      boolean built = name.zone() != Zone.RAW && workspace.warehouse().find(name).isPresent();
      // A job with a mistake runs, so that it is reported.
      boolean fed = !graph.problems(name).isEmpty() || isFed(workspace, name, built, available);
      boolean runs = fed && selected.contains(name) && !given.contains(name);
      boolean needsNoRun = name.zone() == Zone.RAW || graph.isInlined(name);
      if (runs) {
        jobs.add(name);
      }
      if (built || runs || (fed && needsNoRun)) {
        available.add(name);
      }
    }
    return jobs;
  }

  /** Whether a source has files, or a job has all that it and its checks read. */
  private static boolean isFed(
      Workspace workspace, TableName name, boolean built, Set<TableName> available) {
    Source source = workspace.project().sources().get(name);
    if (source != null) {
      return !workspace.sources().list(source).isEmpty();
    }
    Graph graph = workspace.graph();
    // A staged table outlives its raw files.
    return available.containsAll(graph.gates().reads(name))
        && (available.containsAll(graph.inputs(name))
            || (built && workspace.project().job(name).body() instanceof Staging));
  }

  /** Replaces the rows of a job's table, past its gate. Columns that the rows lack are NULL. */
  public void give(TableName name, BiFunction<SparkSession, StructType, Dataset<Row>> rows) {
    Layout layout = run.compilation().job(name).layout();
    SparkSession spark = workspace.engine().session();
    Job job = workspace.project().job(name);
    try (PendingWrite write =
        workspace.warehouse().begin(name, workspace.warehouse().find(name), layout)) {
      write.removeEverything();
      Engine.within(
          spark,
          () -> {
            write.write(layout.conform(rows.apply(spark, layout.visible())));
            return write;
          });
      write.commit(
          new Commit.Cause(run.id(), Commit.Action.WRITE, "a fixture gave its rows"),
          run.stamp(job, List.of(run.id())),
          new Consumed("", "", Map.of(), "", List.of()),
          Map.of(),
          Map.of(),
          Attempt.descriptions(job));
    }
  }

  /** A table's rows as they are now, if it exists. Later commits do not change them. */
  public Optional<Dataset<Row>> rows(TableName name) {
    Gating live = new Gating(run, name);
    SparkSession spark = workspace.engine().session();
    boolean exists =
        Stream.concat(
                Stream.of(name),
                workspace.graph().isInlined(name)
                    ? workspace.graph().reads(name).stream()
                    : Stream.empty())
            .allMatch(table ->
                (workspace.graph().isInlined(table) && workspace.project().job(table).isEphemeral())
                    || live.live().reader(table).isPresent());
    return exists
        ? Optional.of(run.code().within(() -> live.other(spark, name)))
        : Optional.empty();
  }

  /** A job's table at its present version, to be read later if at all. */
  public Optional<Supplier<Dataset<Row>>> version(TableName name) {
    return workspace
        .warehouse()
        .find(name)
        .map(table -> () -> table.readVisible(workspace.engine().session()));
  }

  /** What an SQL or Java job gives from all of its inputs as they are now. */
  public Dataset<Row> fromScratch(Job job) {
    SparkSession spark = workspace.engine().session(job.spark());
    Layout layout = workspace.warehouse().find(job.name()).orElseThrow().layout();
    return run.code()
        .within(() ->
            layout.conform(
                new ModelInputs(run, job, Optional.empty(), Optional.empty())
                    .rows(spark, run.clock(), Optional.empty(), input -> Optional.empty())));
  }

  /** The columns that identify a row of a table, if its job names any. */
  public List<String> key(TableName name) {
    Job job = workspace.project().jobs().get(name);
    if (job == null) {
      return List.of();
    }
    List<String> declared =
        job.body() instanceof Staging staging
            ? Located.texts(staging.key())
            : job.inlined() ? List.of() : Materializations.of(job).identity();
    return declared.isEmpty()
        ? job.checks().stream()
            .map(check -> check.expectation().key())
            .filter(key -> !key.isEmpty())
            .findFirst()
            .orElse(List.of())
        : declared;
  }
}
