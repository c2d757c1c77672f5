package dev.sluice.export;

import dev.sluice.transform.ColumnSet;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import dev.sluice.transform.Parcels;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Writes the files of an export in tasks. It needs no shuffle, because each of the table's files
 * holds one partition, and no committer, because only files that a task reports count.
 */
final class FileWriting implements Serializable {
  private static final long serialVersionUID = 1;

  private final String root;
  private final FileNames names;
  private final String attempt;
  private final Encoding encoding;
  private final Layout layout;
  private final StructType columns;
  private final OutputWriterFactory writers;
  private final SerializableConfiguration hadoop;

  /** A finished file, with the rows that were found in it when it was read back. */
  record Written(List<@Nullable String> values, String path, long size, long rows)
      implements Serializable {}

  FileWriting(
      SparkSession spark,
      Folder folder,
      FileNames names,
      String attempt,
      FileSettings settings,
      Layout layout) {
    this.root = folder.root().toString();
    this.names = names;
    this.attempt = attempt;
    this.encoding = settings.encoding();
    this.layout = layout;
    this.columns = settings.stored(dataColumns(layout));
    try {
      Job job = Job.getInstance(folder.hadoop());
      this.writers = encoding.writers(spark, job, columns);
      this.hadoop = new SerializableConfiguration(job.getConfiguration());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The columns that are in the files, and not in the names of their folders. */
  static StructType dataColumns(Layout layout) {
    return new StructType(
        Arrays.stream(layout.visible().fields())
            .filter(column -> !layout.partitionBy().contains(column.name()))
            .toArray(StructField[]::new));
  }

  List<Written> write(Dataset<Row> rows) {
    Column[] cells = encoding.cells(dataColumns(layout));
    Dataset<Row> arranged =
        rows.select(
            Stream.concat(
                    layout.partitionBy().stream().map(Fragments::named),
                    Stream.of(functions.struct(cells)))
                .toArray(Column[]::new));
    ColumnSet partitionColumns = new ColumnSet(arranged.schema(), layout.partitionBy());
    int width = cells.length;
    return arranged
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(
            task -> List.of(Parcels.pack(write(task, partitionColumns, width))).iterator())
        .collect()
        .stream()
        .flatMap(parcel -> Parcels.<Written>unpack(parcel).stream())
        .toList();
  }

  private List<Written> write(Iterator<InternalRow> rows, ColumnSet partitionColumns, int width)
      throws IOException {
    List<Path> unreported = new ArrayList<>();
    try {
      List<Written> files = writeFiles(rows, partitionColumns, width, unreported);
      unreported.clear();
      return files;
    } finally {
      unreported.forEach(this::discard);
    }
  }

  /** On an object store, closing a failed task's writer puts a part of a file in readers' sight. */
  private void discard(Path file) {
    // A task that is killed is interrupted, which would stop the request too.
    boolean interrupted = Thread.interrupted();
    try {
      file.getFileSystem(hadoop.value()).delete(file, false);
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(FileWriting.class).warn("Cannot delete {}", file, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private List<Written> writeFiles(
      Iterator<InternalRow> rows, ColumnSet partitionColumns, int width, List<Path> begun)
      throws IOException {
    List<Written> files = new ArrayList<>();
    UnsafeRow row = next(rows);
    while (row != null) {
      UnsafeRow first = row.copy();
      List<@Nullable String> values = PartitionText.of(layout, partitionColumns.partition(first));
      String path =
          names.file(
              PartitionText.folder(layout.partitionBy(), values),
              attempt,
              TaskContext.get().taskAttemptId(),
              files.size(),
              encoding);
      Path draft = new Path(root + "/" + names.draft(path));
      begun.add(draft);
      OutputWriter writer =
          writers.newInstance(
              draft.toString(),
              columns,
              new TaskAttemptContextImpl(hadoop.value(), new TaskAttemptID()));
      try (Closeable closing = writer::close) {
        for (; row != null && partitionColumns.same(first, row); row = next(rows)) {
          writer.write(row.getStruct(layout.partitionBy().size(), width));
        }
      }
      files.add(
          new Written(
              values,
              path,
              draft.getFileSystem(hadoop.value()).getFileStatus(draft).getLen(),
              encoding.rows(draft, hadoop.value())));
    }
    return files;
  }

  private static @Nullable UnsafeRow next(Iterator<InternalRow> rows) {
    return rows.hasNext() ? (UnsafeRow) rows.next() : null;
  }
}
