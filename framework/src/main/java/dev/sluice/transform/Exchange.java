package dev.sluice.transform;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.reflect.ClassTag;

/**
 * One shuffle that serves deduplication and the write together. Rows can be added in steps, so that
 * what the first rows touched can decide which stored rows must join them.
 */
public final class Exchange {
  private final SparkContext context;
  private final StructType schema;
  private final ColumnSet partition;
  private final ColumnSet key;
  private final Buckets buckets;
  private final long[] sizes;
  private final List<ShuffleDependency<Object, InternalRow, InternalRow>> shuffles =
      new ArrayList<>();

  /** An exchange after which the rows of a partition lie together, and within it those of a key. */
  public Exchange(
      SparkContext context,
      StructType schema,
      List<String> partitionBy,
      List<String> key,
      long estimatedBytes) {
    this.context = context;
    this.schema = schema;
    this.partition = new ColumnSet(schema, partitionBy);
    this.key = new ColumnSet(schema, key);
    this.buckets =
        Buckets.forSize(estimatedBytes, !partitionBy.isEmpty(), context.defaultParallelism());
    this.sizes = new long[buckets.count()];
  }

  /** The rows arranged for writing, with those of a partition together. */
  public static JavaRDD<InternalRow> byPartition(
      JavaRDD<InternalRow> rows, StructType schema, List<String> partitionBy, long estimatedBytes) {
    if (partitionBy.isEmpty()) {
      return rows;
    }
    Exchange exchange =
        new Exchange(rows.context(), schema, partitionBy, List.of(), estimatedBytes);
    if (rows.getNumPartitions() <= 1) {
      return exchange.sort(rows.mapPartitions(RowBlocks::pack));
    }
    exchange.add(rows);
    return exchange.rows();
  }

  /** Computes UnsafeRows now, and keeps them in Spark's shuffle files. */
  public void add(JavaRDD<InternalRow> rows) {
    if (rows.getNumPartitions() == 0) {
      return;
    }
    Router router = new Router(buckets, partition, key);
    ClassTag<InternalRow> rowTag = ClassTag.apply(InternalRow.class);
    ShuffleDependency<Object, InternalRow, InternalRow> shuffle =
        new ShuffleDependency<>(
            rows.mapPartitionsToPair(task -> RowBlocks.pack(task, router.buckets().count(), router))
                .rdd(),
            new PartitionIdPassthrough(buckets.count()),
            new UnsafeRowSerializer(0, null),
            Option.empty(),
            Option.empty(),
            false,
            new ShuffleWriteProcessor(),
            ClassTag.Any(),
            rowTag,
            rowTag);
    long[] added;
    try {
      added = context.submitMapStage(shuffle).get().bytesByPartitionId();
    } catch (SparkException e) {
      throw new IllegalStateException(e);
    }
    Arrays.setAll(sizes, bucket -> sizes[bucket] + added[bucket]);
    shuffles.add(shuffle);
  }

  /** All rows added so far. */
  public JavaRDD<InternalRow> rows() {
    return sort(blocks());
  }

  /** All rows added so far, in no order. */
  public JavaRDD<InternalRow> unsorted() {
    int columns = schema.size();
    return blocks().mapPartitions(blocks -> RowBlocks.unpack(blocks, columns));
  }

  private JavaRDD<InternalRow> blocks() {
    ShufflePartitionSpec[] tasks =
        buckets.tasks(sizes, context.defaultParallelism()).stream()
            .map(range -> new CoalescedPartitionSpec(range.start(), range.end(), Option.empty()))
            .toArray(ShufflePartitionSpec[]::new);
    return shuffles.stream()
        .map(shuffle ->
            new ShuffledRowRDD(
                    shuffle, SQLShuffleReadMetricsReporter.createShuffleReadMetrics(context), tasks)
                .toJavaRDD())
        .reduce((first, second) ->
            first.zipPartitions(
                second,
                (one, other) ->
                    org.apache.commons.collections4.IteratorUtils.<InternalRow>chainedIterator(
                        one, other)))
        .orElseGet(() -> JavaSparkContext.fromSparkContext(context).emptyRDD());
  }

  private JavaRDD<InternalRow> sort(JavaRDD<InternalRow> blocks) {
    // Copies, so that the closure does not hold the exchange.
    StructType rowSchema = schema;
    ColumnSet partitionColumns = partition;
    ColumnSet keyColumns = key;
    return blocks.mapPartitions(
        task -> RowSorter.sort(task, rowSchema, partitionColumns, keyColumns));
  }

  private record Router(Buckets buckets, ColumnSet partition, ColumnSet key)
      implements ToIntFunction<UnsafeRow>, Serializable {
    /** Only a row's content decides its bucket, so a task that runs again routes it alike. */
    @Override
    public int applyAsInt(UnsafeRow row) {
      return buckets.of(partition.hash(row), key.isEmpty() ? row.hashCode() : (int) key.hash(row));
    }
  }
}
