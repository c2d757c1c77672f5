package dev.sluice.store;

import dev.sluice.plan.Partition;
import dev.sluice.transform.ColumnSet;
import dev.sluice.transform.Layout;
import dev.sluice.transform.Role;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes rows that arrive partition by partition into new data files, in a task. */
final class DataFileWriter {

  private final Table table;
  private final StructType schema;
  private final boolean superseded;
  private final long largest;
  private final List<StoredFile> written = new ArrayList<>();
  private @Nullable ParquetLayout layout;
  private @Nullable ParquetFile open;
  private Partition partition = Partition.of();

  DataFileWriter(Table table, StructType schema, boolean superseded) {
    this.table = table;
    this.schema = schema;
    this.superseded = superseded;
    this.largest =
        org.apache.iceberg.util.PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  /** Writes a task's rows. A column beyond the table's is a candidate's role. */
  static List<StoredFile> writeAll(Iterator<InternalRow> input, Table table, Layout layout)
      throws IOException {
    DataFileWriter winners = new DataFileWriter(table, layout.schema(), false);
    DataFileWriter losers = new DataFileWriter(table, layout.schema(), true);
    ColumnSet partitionColumns = layout.partitionColumns();
    int role = layout.schema().size();
    UnsafeRow first = null;
    while (input.hasNext()) {
      InternalRow row = input.next();
      if (!partitionColumns.isEmpty()
          && (first == null || !partitionColumns.same(first, (UnsafeRow) row))) {
        first = ((UnsafeRow) row).copy();
        winners.start(partitionColumns.partition(row));
        losers.start(partitionColumns.partition(row));
      }
      (row.numFields() > role && row.getInt(role) == Role.SUPERSEDED.ordinal() ? losers : winners)
          .write(row);
    }
    return Stream.concat(winners.finish().stream(), losers.finish().stream()).toList();
  }

  /** The rows from now on belong to this partition. */
  void start(Partition next) throws IOException {
    closeFile();
    partition = next;
  }

  void write(InternalRow row) throws IOException {
    ParquetFile file = open == null ? openFile() : open;
    file.write(row);
    if (file.length() >= largest) {
      closeFile();
    }
  }

  List<StoredFile> finish() throws IOException {
    closeFile();
    return written;
  }

  private ParquetFile openFile() {
    if (layout == null) {
      layout = new ParquetLayout(table, schema);
    }
    // No partition folders: a value can be too long for a file name, and Iceberg does not need
    // them.
    String location =
        table
            .locationProvider()
            .newDataLocation((superseded ? "superseded/" : "") + UUID.randomUUID() + ".parquet");
    open = new ParquetFile(layout, location);
    return open;
  }

  private void closeFile() throws IOException {
    if (open != null) {
      DataFile file = open.close(Layouts.partitionData(partition, table.spec()));
      written.add(new StoredFile(file, List.of(), superseded));
      open = null;
    }
  }
}
