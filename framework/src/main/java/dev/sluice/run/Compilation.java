package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.export.Exports;
import dev.sluice.plan.Graph;
import dev.sluice.plan.SqlErrors;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Job;
import dev.sluice.project.Mistake;
import dev.sluice.project.Model;
import dev.sluice.project.Problems;
import dev.sluice.project.Source;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.Gate;
import dev.sluice.quality.GatedTable;
import dev.sluice.transform.Failures;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionSet;
import dev.sluice.transform.Placeholders;
import dev.sluice.transform.StagingCompiler;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Checks jobs and their gates down to column types, without computing any row. */
final class Compilation {
  private final Run run;
  private final Workspace workspace;
  private final Graph graph;
  private final Set<TableName> selected;
  private final Set<TableName> computed = new HashSet<>();
  private final List<TableName> checked;
  private final Problems problems = new Problems();
  private final Map<TableName, Shape> shapes = new ConcurrentHashMap<>();
  private final Map<TableName, CompiledJob> jobs = new ConcurrentHashMap<>();
  private final Map<TableName, RuntimeException> unreadable = new ConcurrentHashMap<>();

  /** Jobs whose columns are unknown because all files of a source have expired. */
  private final Set<TableName> starved = ConcurrentHashMap.newKeySet();

  private boolean ownersChecked;
  private boolean done;

  /** Prepares to check the selected jobs with all that they read, and the others named. */
  Compilation(Run run, Collection<TableName> selected, Set<TableName> others) {
    this.run = run;
    this.workspace = run.workspace();
    this.graph = workspace.graph();
    this.selected = Set.copyOf(selected);
    Set<TableName> wanted = graph.withPredecessors(selected);
    wanted.addAll(others);
    this.checked = graph.order().stream().filter(wanted::contains).toList();
    computed.addAll(selected);
    selected.forEach(name ->
        graph.reads(name).stream()
            .filter(input -> graph.isInlined(input) || input.zone() == Zone.RAW)
            .forEach(computed::add));
    problems.addAll(graph.generalProblems());
    for (TableName name : checked) {
      problems.addAll(graph.problems(name));
      if (job(workspace, name).map(Job::body).orElse(null) instanceof Model model
          && model.logic() instanceof Model.Code code) {
        attempt(name, () -> run.code().instantiate(code.className()));
      }
    }
  }

  /**
   * Reports the mistakes that were found without Spark, together with all others. Spark is not
   * started on settings that are wrong, and no cluster is asked to find more mistakes.
   *
   * @throws InvalidProjectException if there are any
   */
  void checkIfInDoubt() {
    if (problems.toList().stream()
        .anyMatch(problem -> problem.origin().file().equals("sluice.conf"))) {
      problems.throwIfAny();
    } else if (!problems.isEmpty()) {
      workspace.engine().keepOffCluster();
      check();
    }
  }

  /**
   * A job, or a source with checks, once everything has been checked. That needs Spark, so it waits
   * until a job has work.
   *
   * @throws InvalidProjectException with every mistake
   * @throws Blocked if its columns are unknown because a source cannot be read
   */
  CompiledJob job(TableName name) {
    check();
    RuntimeException stop = unreadable.get(name);
    if (stop != null) {
      throw stop;
    }
    return Optional.ofNullable(jobs.get(name))
        .orElseThrow(() ->
            new Blocked("its columns are unknown, because a source that it needs has no data."));
  }

  /** Whether the columns of a job are known. Those of a source that was never extracted are not. */
  boolean knows(TableName name) {
    return jobs.containsKey(name) || unreadable.containsKey(name);
  }

  synchronized void check() {
    if (!done) {
      SparkSession spark = workspace.engine().session();
      run.code().sendToExecutors(spark);
      checked.stream()
          .flatMap(name -> Stream.ofNullable(workspace.project().sources().get(name)))
          .forEach(source -> workspace.engine().checkReach(source, problems));
      if (run.purpose() == Run.Purpose.RUN) {
        checkOwners();
      }
      Map<TableName, Integer> depths = new HashMap<>();
      checked.forEach(name ->
          depths.put(
              name,
              1
                  + graph.predecessors(name).stream()
                      .mapToInt(earlier -> depths.getOrDefault(earlier, 0))
                      .max()
                      .orElse(0)));
      new TreeMap<>(
              checked.stream()
                  .collect(Collectors.groupingBy(name -> requireNonNull(depths.get(name)))))
          .forEach((depth, independent) ->
              independent.parallelStream().forEach(name -> attempt(name, () -> compile(name))));
      done = true;
    }
    problems.throwIfAny();
  }

  /**
   * Does ahead of the rest, and without Spark, the part of the check that concerns others' tables.
   *
   * @throws InvalidProjectException if a selected job would write one
   */
  synchronized void requireOwnTables() {
    checkOwners();
    problems.throwIfAny();
  }

  private void checkOwners() {
    if (!ownersChecked) {
      Ownership.check(workspace, selected, problems);
      ownersChecked = true;
    }
  }

  private static Optional<Job> job(Workspace workspace, TableName name) {
    return Optional.ofNullable(workspace.project().jobs().get(name));
  }

  private void attempt(TableName name, Supplier<?> step) {
    try {
      run.code().within(step);
    } catch (Mistake e) {
      problems.addAll(List.of(e.problem()));
    } catch (InvalidProjectException e) {
      throw e;
    } catch (RuntimeException e) {
      // A source that cannot be reached fails only the jobs that need it.
      unreadable.put(name, Blocked.by(e).map(RuntimeException.class::cast).orElse(e));
    }
  }

  private Optional<CompiledJob> compile(TableName name) {
    Optional<Job> job = job(workspace, name);
    if (job.isEmpty() && (graph.gates().of(name).isEmpty() || !computed.contains(name))) {
      return Optional.empty();
    }
    SparkSession spark;
    try {
      spark =
          SqlErrors.declared(
              () -> workspace.engine().session(job.map(Job::spark).orElse(Map.of())));
    } catch (AnalysisException | IllegalArgumentException e) {
      throw new Mistake(
          job.orElseThrow(() -> new IllegalStateException(e)).origin(),
          "invalid Spark setting: " + Failures.describe(e));
    }
    return spark.withActive(() -> {
      Optional<Shape> shape =
          job.isPresent()
              ? shape(spark, job.get())
              : columns(spark, name, name)
                  .map(columns -> new Layout(columns, List.of()))
                  .map(layout -> new Shape(layout, layout, Optional.empty()));
      shape.ifPresent(found -> shapes.put(name, found));
      return shape.map(found -> jobs.computeIfAbsent(name, absent -> gated(spark, name, found)));
    });
  }

  private Optional<Shape> shape(SparkSession spark, Job job) {
    requireFiles(job);
    if (job.body() instanceof Staging staging) {
      return StagingCompiler.compile(spark, run.clock(), job, staging, problems)
          .map(plan -> new Shape(plan.layout(), plan.layout(), Optional.of(plan)));
    }
    return columns(spark, graph.inputs(job.name()), job.name())
        .filter(inputs -> graph.isLinked(job.name()))
        .map(inputs -> new ModelCompiler(run, spark, job, inputs, problems).compile());
  }

  private CompiledJob gated(SparkSession spark, TableName name, Shape shape) {
    Layout layout = shape.layout();
    Optional<Job> job = job(workspace, name);
    job.filter(found ->
            found.watch().retention().isPresent() && PartitionSet.dayColumn(layout).isEmpty())
        .ifPresent(found ->
            problems.add(
                found.origin(), "retention counts days, so partition-by must name a date column."));
    job.ifPresent(found ->
        Exports.check(
            workspace.project(), found, layout, !spark.sparkContext().isLocal(), problems));
    Map<TableName, StructType> known = new HashMap<>(Map.of(name, layout.schema()));
    graph
        .gates()
        .reads(name)
        .forEach(
            other -> columns(spark, other, name).ifPresent(columns -> known.put(other, columns)));
    Function<TableName, Dataset<Row>> standIn =
        table ->
            Dataset.ofRows(
                spark, new Placeholders(spark).of(table, requireNonNull(known.get(table))));
    GatedTable table =
        new WholeTable(new Gating(run, name), spark, layout, () -> standIn.apply(name)) {
          @Override
          Dataset<Row> stored(TableName other) {
            return standIn.apply(other);
          }
        };
    Gate gate =
        Gate.of(
            graph.gates().of(name).stream().filter(graph.gates()::isLinked).toList(),
            check ->
                known.keySet().containsAll(graph.gates().reads(check))
                    && graph.gates().involved(check).stream()
                        .allMatch(
                            other -> !graph.isInlined(other) || graph.problems(other).isEmpty()),
            job.map(Job::metrics).orElse(List.of()),
            spark,
            table,
            problems);
    return new CompiledJob(
        layout,
        shape.query(),
        gate,
        shape
            .staging()
            .map(plan ->
                plan.guarded(
                    gate.guards(
                        plan, Fragments.over(spark, run.clock(), layout.schema(), problems)))));
  }

  private void requireFiles(Job job) {
    for (TableName input : graph.inputs(job.name())) {
      Source source = workspace.project().sources().get(input);
      if (source != null
          && run.purpose() != Run.Purpose.CHECK
          && computed.contains(job.name())
          && !workspace.sources().isExtracted(source)
          && (job.body() instanceof Model || isNew(job.name()))
          && run.files(source).isEmpty()) {
        if (!isNew(job.name())) {
          starved.add(job.name());
          continue;
        }
        throw new Mistake(
            source.path().origin(), input + " has no data file at " + source.path().text() + ".");
      }
    }
  }

  /** Whether a job has never run. One that stores nothing has, if a job that reads it has. */
  private boolean isNew(TableName name) {
    return workspace.warehouse().find(name).isEmpty()
        && (!graph.isInlined(name)
            || (workspace.warehouse().views().find(name).isEmpty()
                && checked.stream()
                    .filter(reader -> graph.inputs(reader).contains(name))
                    .allMatch(this::isNew)));
  }

  /** The columns of all the inputs, unless a mistake hides those of one. */
  private Optional<Map<TableName, StructType>> columns(
      SparkSession spark, Set<TableName> inputs, TableName reader) {
    Map<TableName, StructType> all = new HashMap<>();
    inputs.forEach(
        input -> columns(spark, input, reader).ifPresent(columns -> all.put(input, columns)));
    return Optional.of(all).filter(found -> found.size() == inputs.size());
  }

  /** The columns that a reader will find in an input: the new ones if this run builds it first. */
  private Optional<StructType> columns(SparkSession spark, TableName input, TableName reader) {
    if (input.zone() == Zone.RAW) {
      return Optional.ofNullable(workspace.project().sources().get(input))
          .filter(source -> !run.files(source).isEmpty())
          .map(source -> workspace.sources().columns(spark, source, run.files(source)));
    }
    if (starved.contains(input) && graph.isInlined(input)) {
      starved.add(reader);
    }
    if ((selected.contains(input) && !starved.contains(input))
        || graph.isInlined(input)
        || !computed.contains(reader)
        || run.purpose() == Run.Purpose.CHECK) {
      RuntimeException stop = unreadable.get(input);
      if (stop != null) {
        throw stop;
      }
      return Optional.ofNullable(shapes.get(input))
          .map(shape -> graph.isInlined(input) ? shape.query().schema() : shape.layout().visible());
    }
    Optional<StructType> live =
        workspace.warehouse().find(input).map(table -> table.layout().visible());
    if (live.isEmpty()) {
      problems.add(
          workspace.project().origin(reader),
          input
              + " has not been built yet. Select it too: --select "
              + (graph.reads(reader).contains(input) ? "+" : "+" + input + ",")
              + reader);
    }
    return live;
  }
}
