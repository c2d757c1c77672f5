package dev.sluice.transform;

import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Partition;
import dev.sluice.plan.Seqs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Steps that a staging job's candidate rows go through. */
public final class Candidates {
  private Candidates() {}

  /** Stored rows as candidates, which the tallies count unless they are withdrawn. */
  public static JavaRDD<InternalRow> carry(
      Dataset<Row> stored, Column role, StagingPlan plan, Tallies<String, Long> tallies) {
    Dataset<Row> rows = plan.layout().conform(stored).withColumn(StagingPlan.ROLE, role);
    if (plan.surrogateKey() != null) {
      rows =
          rows.withColumn(
              plan.layout().schema().fieldNames()[0],
              functions.lit(null).cast(DataTypes.StringType));
    }
    int roleOrdinal = plan.layout().schema().size();
    String batch = UUID.randomUUID().toString();
    return rows.queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitionsWithIndex(
            (task, input) ->
                new RowIterator() {
                  private long count;

                  @Override
                  @Nullable InternalRow produce() {
                    if (!input.hasNext()) {
                      tallies.put(batch + task, count);
                      return null;
                    }
                    InternalRow row = input.next();
                    count += row.getInt(roleOrdinal) == Role.WITHDRAWN.ordinal() ? 0 : 1;
                    return row;
                  }
                },
            false);
  }

  /** The same rows; the tallies' keys become the partitions that they fall in. */
  public static JavaRDD<InternalRow> notingPartitions(
      JavaRDD<InternalRow> rows, Layout layout, Tallies<Partition, Boolean> tallies) {
    ColumnSet columns = layout.partitionColumns();
    return rows.mapPartitions(input ->
        new RowIterator() {
          private @Nullable UnsafeRow last;

          @Override
          @Nullable InternalRow produce() {
            if (!input.hasNext()) {
              return null;
            }
            UnsafeRow row = (UnsafeRow) input.next();
            if (last == null || !columns.same(last, row)) {
              last = row.copy();
              tallies.put(columns.partition(row), true);
            }
            return row;
          }
        });
  }

  /** Rows that are sorted by key, each with the role that deduplication gives it. */
  public static JavaRDD<InternalRow> deduplicate(
      JavaRDD<InternalRow> rows, StagingPlan plan, int[] fileRanks) {
    return rows.mapPartitions(input -> new Deduplicator(input, plan, fileRanks));
  }

  /** Gives the winners their surrogate key. Superseded rows are spared its cost. */
  public static JavaRDD<InternalRow> withSurrogateKey(JavaRDD<InternalRow> rows, StagingPlan plan) {
    if (plan.surrogateKey() == null) {
      return rows;
    }
    List<Expression> columns = new ArrayList<>(List.of(plan.surrogateKey()));
    StructField[] fields = plan.candidateSchema().fields();
    for (int i = 1; i < fields.length; i++) {
      columns.add(new BoundReference(i, fields[i].dataType(), true));
    }
    return rows.mapPartitions(input ->
        new RowIterator() {
          private final UnsafeProjection keyed = UnsafeProjection.create(Seqs.of(columns));

          @Override
          @Nullable InternalRow produce() {
            InternalRow row = input.hasNext() ? input.next() : null;
            return row == null || row.getInt(columns.size() - 1) == Role.SUPERSEDED.ordinal()
                ? row
                : keyed.apply(row);
          }
        });
  }

  /** The partitions that some rows fall in. */
  public static Set<Partition> partitionsOf(Dataset<Row> rows, Layout layout) {
    if (layout.partitionBy().isEmpty()) {
      return rows.isEmpty() ? Set.of() : Set.of(Partition.of());
    }
    Dataset<Row> values =
        rows.select(layout.partitionBy().stream().map(Fragments::named).toArray(Column[]::new))
            .distinct();
    ColumnSet columns = new ColumnSet(values.schema(), List.of(values.columns()));
    return Arrays.stream(values.queryExecution().executedPlan().executeCollect())
        .map(columns::partition)
        .collect(toSet());
  }
}
