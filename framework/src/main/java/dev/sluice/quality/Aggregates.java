package dev.sluice.quality;

import dev.sluice.plan.RunClock;
import dev.sluice.project.Located;
import dev.sluice.project.Mistake;
import dev.sluice.transform.ColumnSet;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import dev.sluice.transform.Queries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;

/** Computes a user's aggregates, such as {@code sum(amount)}, for each partition. */
final class Aggregates {
  private Aggregates() {}

  /** Builds the query, which finds its mistakes. The result runs it, and leaves NULL values out. */
  static Supplier<List<Measurement>> prepare(
      List<Located> metrics, Dataset<Row> rows, GatedTable table) {
    Layout layout = table.layout();
    int groups = layout.partitionBy().size();
    Dataset<Row> values = of(rows, layout.partitionBy(), metrics, table.clock());
    for (int i = 0; i < metrics.size(); i++) {
      DataType type = values.schema().fields()[groups + i].dataType();
      if (!(type instanceof NumericType)) {
        throw new Mistake(
            metrics.get(i).origin(),
            "a metric is a number, but the type of \""
                + metrics.get(i).text()
                + "\" is "
                + type.simpleString()
                + ".");
      }
    }
    return () -> {
      Dataset<Row> doubles =
          values.select(
              IntStream.range(0, groups + metrics.size())
                  .mapToObj(i ->
                      i < groups
                          ? Fragments.named(values.columns()[i])
                          : Fragments.named(values.columns()[i]).cast(DataTypes.DoubleType))
                  .toArray(Column[]::new));
      ColumnSet partition = new ColumnSet(doubles.schema(), layout.partitionBy());
      List<Measurement> measurements = new ArrayList<>();
      for (InternalRow row : doubles.queryExecution().executedPlan().executeCollect()) {
        IntStream.range(0, metrics.size())
            .filter(i -> !row.isNullAt(groups + i))
            .forEach(i ->
                measurements.add(
                    Measurement.of(
                        metrics.get(i).text(),
                        layout.name(partition.partition(row)),
                        row.getDouble(groups + i))));
      }
      return measurements;
    };
  }

  /** One row for each group, with its columns and then the aggregates. */
  static Dataset<Row> of(
      Dataset<Row> rows, List<String> groups, List<Located> aggregates, RunClock clock) {
    Column[] values =
        IntStream.range(0, aggregates.size())
            .mapToObj(i -> functions.expr(aggregates.get(i).text()).as("_sluice_value" + i))
            .toArray(Column[]::new);
    return Queries.pinned(
        rows.groupBy(groups.stream().map(Fragments::named).toArray(Column[]::new))
            .agg(values[0], Arrays.copyOfRange(values, 1, values.length)),
        clock);
  }
}
