package dev.sluice.store;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.iceberg.shaded.org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.iceberg.shaded.org.apache.parquet.io.OutputFile;
import org.apache.iceberg.shaded.org.apache.parquet.io.PositionOutputStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.jspecify.annotations.Nullable;

/**
 * One new data file. The commonest types are written as {@link FlatColumn}s and the others by
 * Iceberg's writer, into the same row groups. It is created with its first row group.
 */
final class ParquetFile {
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 100;

  private final ParquetLayout layout;
  private final String location;
  private final ProjectingInternalRow others;
  private final ParquetValueWriter<InternalRow> othersWriter;
  private @Nullable RowGroup group;
  private @Nullable ParquetFileWriter file;
  private long length;

  ParquetFile(ParquetLayout layout, String location) {
    this.layout = layout;
    this.location = location;
    this.others = layout.others();
    this.othersWriter = layout.othersWriter(others.schema());
  }

  void write(InternalRow row) throws IOException {
    if (group == null) {
      group = new RowGroup();
    }
    if (group.write(row)) {
      flush(group);
    }
  }

  /** The bytes of the row groups that are complete. */
  long length() {
    return length;
  }

  /** Ends a file that has at least one row. */
  DataFile close(StructLike partition) throws IOException {
    if (group != null) {
      flush(group);
    }
    ParquetFileWriter writer = Objects.requireNonNull(file);
    writer.end(layout.metadata());
    Table table = layout.table();
    return DataFiles.builder(table.spec())
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withPartition(partition)
        .withFileSizeInBytes(writer.getPos())
        .withMetrics(
            ParquetUtil.footerMetrics(
                writer.getFooter(), othersWriter.metrics(), MetricsConfig.forTable(table)))
        .withSplitOffsets(ParquetUtil.getSplitOffsets(writer.getFooter()))
        .build();
  }

  private void flush(RowGroup full) throws IOException {
    if (file == null) {
      file =
          new ParquetFileWriter(
              new Target(layout.table().io().newOutputFile(location)),
              layout.type(),
              ParquetFileWriter.Mode.CREATE,
              layout.groupBytes(),
              0,
              null,
              layout.properties());
      file.start();
    }
    full.writeTo(file);
    length = file.getPos();
    group = null;
  }

  private final class RowGroup {
    private final ColumnChunkPageWriteStore pages = layout.pages();
    private FlatColumn[] flat = layout.flatColumns(pages);
    private final ColumnWriteStore otherColumns = layout.otherColumns(pages);
    private long rows;

    RowGroup() {
      othersWriter.setColumnStore(otherColumns);
    }

    /** Adds a row, and tells whether the group is full. */
    boolean write(InternalRow row) throws IOException {
      for (FlatColumn column : flat) {
        column.write(row);
      }
      others.project(row);
      othersWriter.write(0, others);
      otherColumns.endRecord();
      return ++rows % ROWS_BETWEEN_SIZE_CHECKS == 0 && bytes() >= layout.groupBytes();
    }

    private long bytes() {
      long bytes = otherColumns.getBufferedSize();
      for (FlatColumn column : flat) {
        bytes += column.bufferedBytes();
      }
      return bytes;
    }

    void writeTo(ParquetFileWriter writer) throws IOException {
      try (pages;
          otherColumns) {
        // Each is let go before the next builds its dictionary, since a table may have thousands.
        Queue<FlatColumn> unfinished = new ArrayDeque<>(Arrays.asList(flat));
        flat = new FlatColumn[0];
        while (!unfinished.isEmpty()) {
          unfinished.remove().finish();
        }
        otherColumns.flush();
        writer.startBlock(rows);
        pages.flushToFileWriter(writer);
        writer.endBlock();
      }
    }
  }

  /** Iceberg's file as Parquet's. */
  private record Target(org.apache.iceberg.io.OutputFile file) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      org.apache.iceberg.io.PositionOutputStream stream = file.create();
      return new DelegatingPositionOutputStream(stream) {
        @Override
        public long getPos() throws IOException {
          return stream.getPos();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      throw new UnsupportedOperationException("a data file is written once");
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
