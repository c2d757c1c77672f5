package dev.sluice.quality;

import com.amazon.deequ.analyzers.Analyzer;
import com.amazon.deequ.analyzers.Sum;
import com.amazon.deequ.analyzers.runners.AnalysisRunner;
import com.amazon.deequ.analyzers.runners.AnalyzerContext;
import com.amazon.deequ.analyzers.runners.EmptyStateException;
import com.amazon.deequ.metrics.Metric;
import dev.sluice.plan.Seqs;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.util.Try;

/**
 * Has Deequ compute metrics of some rows, together. Deequ pastes column names and predicates into
 * SQL, so it is only ever shown columns that were computed and named here.
 */
final class Metrics {
  private final Dataset<Row> rows;
  private final Map<Column, String> names = new LinkedHashMap<>();
  private final Set<Analyzer<?, Metric<?>>> analyzers = new LinkedHashSet<>();
  private @Nullable AnalyzerContext results;

  Metrics(Dataset<Row> rows) {
    this.rows = rows;
  }

  Dataset<Row> rows() {
    return rows;
  }

  /** How many rows there are. */
  static long size(Dataset<Row> rows) {
    return new Metrics(rows).count(functions.lit(true)).getAsLong();
  }

  /** The name under which Deequ sees a value. */
  String name(Column value) {
    return names.computeIfAbsent(value, absent -> "c" + names.size());
  }

  /** For how many rows a condition is true. */
  LongSupplier count(Column condition) {
    Supplier<Optional<Double>> sum =
        ask(new Sum(name(functions.when(condition, 1).otherwise(0)), Option.empty()));
    return () -> sum.get().orElse(0.0).longValue();
  }

  /**
   * An analyzer's value, or nothing where it had no rows. The first that is read computes them all.
   */
  @SuppressWarnings("unchecked") // Scala declares the metric type covariant, which Java cannot see.
  Supplier<Optional<Double>> ask(Analyzer<?, ?> analyzer) {
    Analyzer<?, Metric<?>> known = (Analyzer<?, Metric<?>>) analyzer;
    analyzers.add(known);
    return () -> value(results().metric(known).get().value());
  }

  private AnalyzerContext results() {
    if (results == null) {
      Dataset<Row> named =
          rows.select(
              names.entrySet().stream()
                  .map(value -> value.getKey().as(value.getValue()))
                  .toArray(Column[]::new));
      // Most analyzers build expressions that ANSI mode refuses. The user's are analysed already,
      // and keep it.
      SparkSession spark = rows.sparkSession();
      if (!analyzers.stream().allMatch(analyzer -> (Object) analyzer instanceof Sum)) {
        spark = spark.cloneSession();
        spark.conf().set("spark.sql.ansi.enabled", "false");
        named = Dataset.ofRows(spark, named.queryExecution().analyzed());
      }
      Dataset<Row> shown = named;
      results =
          spark.withActive(() ->
              AnalysisRunner.onData(shown).addAnalyzers(Seqs.of(List.copyOf(analyzers))).run());
    }
    return results;
  }

  private static Optional<Double> value(Try<?> result) {
    if (result.isSuccess()) {
      return Optional.of((Double) result.get());
    }
    if (result.failed().get() instanceof EmptyStateException) {
      return Optional.empty();
    }
    throw new IllegalStateException(result.failed().get());
  }
}
