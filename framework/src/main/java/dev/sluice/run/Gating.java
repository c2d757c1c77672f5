package dev.sluice.run;

import dev.sluice.plan.Fingerprint;
import dev.sluice.plan.Gates;
import dev.sluice.plan.Graph;
import dev.sluice.plan.RunClock;
import dev.sluice.project.Check;
import dev.sluice.project.Job;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.Gate;
import dev.sluice.quality.GatedTable;
import dev.sluice.quality.Judgement;
import dev.sluice.quality.Measurement;
import dev.sluice.store.FailuresTable;
import dev.sluice.transform.Layout;
import dev.sluice.transform.Queries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** One passage through the gate of a job or source. It sees each other table at one version. */
final class Gating {
  private final Run run;
  private final TableName name;
  private final Gates gates;
  private final LiveTables live;
  private final Map<Check, String> fingerprints = new HashMap<>();
  private @Nullable List<Measurement> baseline;

  Gating(Run run, TableName name) {
    this.run = run;
    this.name = name;
    this.gates = run.workspace().graph().gates();
    this.live = new LiveTables(run.workspace(), run::files);
  }

  TableName name() {
    return name;
  }

  RunClock clock() {
    return run.clock();
  }

  boolean guardsWrites() {
    return name.zone() != Zone.RAW && !run.workspace().graph().isInlined(name);
  }

  LiveTables live() {
    return live;
  }

  /** Whether every check was judged as it is now, against the other tables as they are now. */
  boolean allJudged(Map<String, Long> judged) {
    return gates.of(name).stream().allMatch(check -> judged.containsKey(fingerprint(check)))
        && judged.containsKey(sourceChecks());
  }

  /**
   * What is stored for {@link #allJudged}, and to tell the next gate which checks had no offenders.
   */
  Map<String, Long> toStore(Judgement judgement) {
    Map<String, Long> failing = judgement.failing();
    failing.put(sourceChecks(), 0L);
    return failing;
  }

  /** Judges the table, and stores the rows that offend. */
  Judgement judge(Gate gate, GatedTable table, Map<String, Long> earlier) {
    Judgement judgement = gate.judge(table, earlier);
    if (!gates.of(name).isEmpty()) {
      try {
        FailuresTable.replace(run.workspace().warehouse(), name, run.id(), judgement.offenders());
      } catch (Exception e) {
        run.mishap("the rows that offend the checks of " + name + " could not be stored", e);
      }
    }
    return judgement;
  }

  /** Judges rows that no write is pending on: those of a view, a source, or a live table. */
  Judgement judgeWhole(SparkSession spark, Gate gate, Layout layout, Supplier<Dataset<Row>> rows) {
    return Engine.within(
        spark, () -> judge(gate, new WholeTable(this, spark, layout, rows), Map.of()));
  }

  String fingerprint(Check check) {
    return fingerprints.computeIfAbsent(
        check,
        absent ->
            Fingerprint.of(
                Stream.concat(
                        Stream.of(check.definition()),
                        gates.involved(check).stream()
                            .filter(other -> !other.equals(name))
                            .map(this::version))
                    .toList()));
  }

  /**
   * A table as it is now. No catalog has an ephemeral job, so the project's definition stands in.
   */
  Dataset<Row> other(SparkSession spark, TableName table) {
    Job job = run.workspace().project().jobs().get(table);
    if (job != null && job.isEphemeral()) {
      return inline(spark, table, input -> other(spark, input)).orElseThrow();
    }
    return Queries.pinned(
        live.reader(table)
            .orElseThrow(() -> new IllegalStateException(table + " has not been built yet"))
            .apply(spark),
        clock());
  }

  /** A view or an ephemeral job over the given tables; nothing if it is neither. */
  Optional<Dataset<Row>> inline(
      SparkSession spark, TableName table, Function<TableName, Dataset<Row>> tables) {
    return Optional.of(table)
        .filter(run.workspace().graph()::isInlined)
        .map(run.workspace().project()::job)
        .map(job ->
            Queries.pinned(
                new Relations(
                        run,
                        spark,
                        clock().date(),
                        input -> Optional.of(tables.apply(input).logicalPlan()))
                    .of(job, false),
                clock()));
  }

  List<Measurement> baseline(String metric) {
    if (baseline == null) {
      baseline = run.workspace().history().baseline(name);
    }
    return baseline.stream().filter(value -> value.metric().equals(metric)).toList();
  }

  /** A source has no state, so its readers remember which checks it had. */
  private String sourceChecks() {
    return Fingerprint.of(
        run.workspace().graph().reads(name).stream()
            .filter(input -> input.zone() == Zone.RAW)
            .flatMap(source -> gates.of(source).stream())
            .map(Check::definition)
            .toList());
  }

  private String version(TableName table) {
    Graph graph = run.workspace().graph();
    if (table.zone() == Zone.RAW) {
      return run.files(run.workspace().project().source(table)).toString();
    } else if (graph.isInlined(table)) {
      return ModelInputs.logic(run, run.workspace().project().job(table));
    }
    return run.willChange(table)
        ? "changing"
        : live.table(table).map(found -> String.valueOf(found.lastChange())).orElse("");
  }
}
