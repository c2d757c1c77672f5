package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Seqs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.parquet.TripleWriter;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriter;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;
import org.apache.iceberg.spark.data.SparkParquetWriters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Hands a row's values to Parquet's columns. Iceberg's own writer boxes each value and finds its
 * type anew, which costs half as much as encoding it, so the commonest types go straight through.
 */
final class RowWriter implements ParquetValueWriter<InternalRow> {
  private final List<ColumnDescriptor> descriptors = new ArrayList<>();
  private final int[] ordinals;
  private final Storage[] storage;
  private final ColumnWriter[] columns;
  private final ProjectingInternalRow others;
  private final ParquetValueWriter<InternalRow> othersWriter;
  private byte[] text = {};

  private enum Storage {
    INT,
    LONG,
    TEXT
  }

  RowWriter(Schema schema, MessageType file, StructType row) {
    Map<Boolean, List<Integer>> direct =
        IntStream.range(0, row.size())
            .boxed()
            .collect(
                Collectors.partitioningBy(
                    i ->
                        file.getType(i).isRepetition(Type.Repetition.OPTIONAL)
                            && storage(row.fields()[i].dataType()).isPresent()));
    ordinals = requireNonNull(direct.get(true)).stream().mapToInt(Integer::intValue).toArray();
    storage = new Storage[ordinals.length];
    columns = new ColumnWriter[ordinals.length];
    for (int i = 0; i < ordinals.length; i++) {
      storage[i] = storage(row.fields()[ordinals[i]].dataType()).orElseThrow();
      descriptors.add(file.getColumnDescription(new String[] {file.getFieldName(ordinals[i])}));
    }
    List<Integer> rest = requireNonNull(direct.get(false));
    others =
        new ProjectingInternalRow(
            new StructType(rest.stream().map(i -> row.fields()[i]).toArray(StructField[]::new)),
            Seqs.of(List.<Object>copyOf(rest)).toIndexedSeq());
    othersWriter =
        SparkParquetWriters.buildWriter(
            new Schema(rest.stream().map(schema.columns()::get).toList()),
            new MessageType(file.getName(), rest.stream().map(file::getType).toList()),
            others.schema());
  }

  private static Optional<Storage> storage(DataType type) {
    if (type instanceof IntegerType || type instanceof DateType) {
      return Optional.of(Storage.INT);
    } else if (type instanceof LongType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType) {
      return Optional.of(Storage.LONG);
    }
    return Optional.of(Storage.TEXT).filter(text -> type instanceof StringType);
  }

  @Override
  public void write(int repetition, InternalRow row) {
    for (int i = 0; i < ordinals.length; i++) {
      if (row.isNullAt(ordinals[i])) {
        columns[i].writeNull(repetition, 0);
      } else if (storage[i] == Storage.INT) {
        columns[i].write(row.getInt(ordinals[i]), repetition, 1);
      } else if (storage[i] == Storage.LONG) {
        columns[i].write(row.getLong(ordinals[i]), repetition, 1);
      } else {
        columns[i].write(bytes(row.getUTF8String(ordinals[i])), repetition, 1);
      }
    }
    others.project(row);
    othersWriter.write(repetition, others);
  }

  private Binary bytes(UTF8String value) {
    if (text.length < value.numBytes()) {
      text = new byte[Math.max(value.numBytes(), 2 * text.length)];
    }
    value.writeToMemory(text, Platform.BYTE_ARRAY_OFFSET);
    return Binary.fromReusedByteArray(text, 0, value.numBytes());
  }

  @Override
  public void setColumnStore(ColumnWriteStore store) {
    Arrays.setAll(columns, i -> store.getColumnWriter(descriptors.get(i)));
    othersWriter.setColumnStore(store);
  }

  /** Only the writer of an enclosing struct would ask for these. */
  @Override
  public List<TripleWriter<?>> columns() {
    throw new UnsupportedOperationException("a row is part of nothing");
  }

  @Override
  public Stream<FieldMetrics<?>> metrics() {
    return othersWriter.metrics();
  }
}
