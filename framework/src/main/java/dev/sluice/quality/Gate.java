package dev.sluice.quality;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.SqlErrors;
import dev.sluice.plan.Trees;
import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import dev.sluice.project.Problems;
import dev.sluice.quality.GatedTable.Reach;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.StagingPlan;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.functions;

/** The checks and metrics of one job or source, resolved against its columns. */
public final class Gate {
  private final List<BoundCheck> checks;
  private final List<Located> metrics;

  private Gate(List<BoundCheck> checks, List<Located> metrics) {
    this.checks = checks;
    this.metrics = metrics;
  }

  /**
   * Resolves checks and metrics, reporting their mistakes.
   *
   * @param rehearsable whether the columns of all tables that a check reads are known
   * @param table a stand-in without rows
   */
  public static Gate of(
      List<Check> checks,
      java.util.function.Predicate<Check> rehearsable,
      List<Located> metrics,
      SparkSession spark,
      GatedTable table,
      Problems problems) {
    List<BoundCheck> bound = new ArrayList<>();
    for (Check check : checks) {
      Fragments columns = Fragments.over(spark, table.clock(), table.layout().visible(), problems);
      Optional<Column> where = check.where().flatMap(columns::condition).map(Fragments::unbound);
      ((Kind) check.expectation())
          .bind(columns)
          .ifPresent(probe -> {
            bound.add(new BoundCheck(check, probe, where, !columns.usesClock()));
            if (probe instanceof Probe.Own own && own.hasUserSql() && rehearsable.test(check)) {
              rehearse(check.origin(), problems, () -> own.prepare(table.rows(Reach.WHOLE), table));
            }
          });
    }
    metrics.forEach(metric ->
        rehearse(
            metric.origin(),
            problems,
            () -> Aggregates.prepare(List.of(metric), table.rows(Reach.WHOLE), table)));
    return new Gate(bound, metrics);
  }

  /** Runs a query of the kind that a gate does, on no table. */
  public static void warmUp(SparkSession spark) {
    // SparkSession.range would start Scala's reflection, which is slow and which no gate needs.
    Metrics.size(
        spark
            .sql("select id from range(0, 1, 1, 1)")
            .groupBy(functions.col("id").cast("string"))
            .count());
  }

  /**
   * The checks with {@code on-fail = reject}, for a staging job to apply to each row that it reads.
   */
  public List<StagingPlan.Guard> guards(StagingPlan plan, Fragments columns) {
    List<StagingPlan.Guard> guards = new ArrayList<>();
    for (BoundCheck bound : checks) {
      if (bound.check().onFail() == Check.OnFail.REJECT
          && bound.probe() instanceof Probe.PerRow probe) {
        Expression offends = columns.bound(probe.offends(bound.where()));
        if (plan.surrogateKey() != null
            && Trees.any(
                offends, node -> node instanceof BoundReference column && column.ordinal() == 0)) {
          columns.problem(
              bound.check().origin(),
              "rows are rejected before they have a surrogate key, so this check cannot use it.");
        }
        guards.add(
            new StagingPlan.Guard(
                String.join(", ", probe.columns()),
                "it fails the check " + bound.check().name() + ": expected " + probe.expected(),
                offends));
      }
    }
    return guards;
  }

  /**
   * Judges the table.
   *
   * @param earlier how many rows failed each check before the write, by fingerprint. Rows that all
   *     passed then need not be read again.
   */
  public Judgement judge(GatedTable table, Map<String, Long> earlier) {
    IdentityHashMap<BoundCheck, BoundCheck.Verdict> verdicts = new IdentityHashMap<>();
    Map<Reach, List<BoundCheck>> passes = new EnumMap<>(Reach.class);
    for (BoundCheck bound : checks) {
      boolean passedBefore =
          bound.timeless() && earlier.getOrDefault(table.fingerprint(bound.check()), 1L) == 0;
      Reach reach = table.widest(bound.probe().reach(table, passedBefore));
      if (bound.probe() instanceof Probe.Own probe) {
        verdicts.put(
            bound,
            bound.attempt(
                table, reach, () -> probe.prepare(bound.rows(table, reach), table).get()));
      } else {
        passes.computeIfAbsent(reach, absent -> new ArrayList<>()).add(bound);
      }
    }
    for (Reach reach : Reach.values()) {
      List<BoundCheck> pass = passes.getOrDefault(reach, List.of());
      List<BoundCheck.Verdict> found = scan(pass, table, reach);
      for (int i = 0; i < pass.size(); i++) {
        verdicts.put(pass.get(i), found.get(i));
        if (reach != Reach.WHOLE
            && found.get(i).result().failing() > 0
            && ((Probe.Scan) pass.get(i).probe()).mayPassOnMore()) {
          passes.computeIfAbsent(Reach.WHOLE, absent -> new ArrayList<>()).add(pass.get(i));
        }
      }
    }
    List<BoundCheck.Verdict> all =
        checks.stream().map(bound -> requireNonNull(verdicts.get(bound))).toList();
    Map<String, Dataset<Row>> offenders = new LinkedHashMap<>();
    all.forEach(verdict ->
        verdict.offenders().ifPresent(rows -> offenders.put(verdict.result().name(), rows)));
    Map<List<String>, Measurement> measurements = new LinkedHashMap<>();
    Stream.of(
            table.facts().stream(),
            table.isNew() && !metrics.isEmpty()
                ? Aggregates.prepare(metrics, table.rows(Reach.PARTITIONS), table).get().stream()
                : Stream.<Measurement>empty(),
            all.stream().flatMap(verdict -> verdict.measurements().stream()))
        .flatMap(values -> values)
        .forEach(value ->
            measurements.merge(
                List.of(value.metric(), value.partition()),
                value,
                (first, other) -> other.anomaly() ? first.flagged() : first));
    return new Judgement(
        all.stream().map(BoundCheck.Verdict::result).toList(),
        offenders,
        List.copyOf(measurements.values()));
  }

  private static List<BoundCheck.Verdict> scan(
      List<BoundCheck> pass, GatedTable table, Reach reach) {
    if (pass.isEmpty()) {
      return List.of();
    }
    Metrics metrics = new Metrics(table.rows(reach));
    List<Supplier<Finding>> findings =
        pass.stream()
            .map(bound -> ((Probe.Scan) bound.probe()).ask(metrics, bound.where(), table))
            .toList();
    List<BoundCheck.Verdict> verdicts = new ArrayList<>();
    for (int i = 0; i < pass.size(); i++) {
      BoundCheck.Verdict verdict = pass.get(i).attempt(table, reach, findings.get(i));
      // One check that cannot run fails the pass, so each gets its own to find out which.
      verdicts.add(
          verdict.result().status() == CheckResult.Status.ERROR && pass.size() > 1
              ? scan(List.of(pass.get(i)), table, reach).get(0)
              : verdict);
    }
    return List.copyOf(verdicts);
  }

  private static void rehearse(Origin origin, Problems problems, Supplier<?> query) {
    try {
      SqlErrors.declared(query);
    } catch (AnalysisException e) {
      problems.add(origin, SqlErrors.message(e));
    } catch (Mistake e) {
      problems.addAll(List.of(e.problem()));
    }
  }
}
