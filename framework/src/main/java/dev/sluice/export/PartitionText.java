package dev.sluice.export;

import dev.sluice.plan.Partition;
import dev.sluice.transform.ColumnSet;
import dev.sluice.transform.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Partition values as text, for manifests and the names of folders. Timestamps are in UTC. */
final class PartitionText {
  /** What Hive and Spark call NULL in a folder's name. */
  static final String NULL = ExternalCatalogUtils.DEFAULT_PARTITION_NAME();

  private PartitionText() {}

  static List<@Nullable String> of(Layout layout, Partition partition) {
    List<@Nullable String> values = new ArrayList<>();
    for (int i = 0; i < layout.partitionBy().size(); i++) {
      DataType type = layout.schema().apply(layout.partitionBy().get(i)).dataType();
      Object text = cast(ColumnSet.literal(partition.values().get(i), type), DataTypes.StringType);
      values.add(text == null ? null : text + (type instanceof TimestampType ? "Z" : ""));
    }
    return values;
  }

  /** The value that a text stands for, in Spark's internal form. */
  static @Nullable Object value(String text, DataType type) {
    return cast(ColumnSet.literal(text, DataTypes.StringType), type);
  }

  /** Such as {@code day=2024-03-01/shop=7}, escaped as Hive and Spark do. */
  static String folder(List<String> columns, List<@Nullable String> values) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> ExternalCatalogUtils.getPartitionPathString(columns.get(i), values.get(i)))
        .collect(Collectors.joining("/"));
  }

  /** As reports name a partition. */
  static String name(List<String> columns, List<@Nullable String> values) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i) + "=" + values.get(i))
        .collect(Collectors.joining("/"));
  }

  private static @Nullable Object cast(Literal value, DataType type) {
    return new Cast(value, type, Option.apply("UTC"), EvalMode.ANSI()).eval(InternalRow.empty());
  }
}
