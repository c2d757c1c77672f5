package dev.sluice.store;

import dev.sluice.plan.Partition;
import dev.sluice.project.TableName;
import dev.sluice.transform.Layout;
import dev.sluice.transform.Reject;
import dev.sluice.transform.StagingScan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The rejected records of one staging job. They are committed apart from the job's rows, so that
 * they can be queried after a blocked run, and replaced file by file, so that a retry adds none.
 */
public final class RejectsTable implements AutoCloseable {
  public static final Layout LAYOUT =
      new Layout(
          StructType.fromDDL("file string, field string, reason string, raw string, run_id string"),
          List.of("file"));

  private final Optional<StoredTable> live;
  private final PendingWrite write;

  /** Starts a change to the table as it was found before the raw files were listed. */
  public RejectsTable(Warehouse warehouse, TableName job, Optional<StoredTable> live) {
    this.live = live;
    this.write = warehouse.begin(job.rejects(), live, LAYOUT);
  }

  public StagingScan.RejectSinks<StoredFile> sinks(String runId) {
    return sinks(write.portableTable(), runId);
  }

  private static StagingScan.RejectSinks<StoredFile> sinks(Table table, String runId) {
    return file -> {
      DataFileWriter writer = new DataFileWriter(table, LAYOUT.schema(), false);
      return new Reject.Sink<>() {
        private boolean started;

        @Override
        public void write(Reject reject) throws IOException {
          if (!started) {
            writer.start(Partition.of(file));
            started = true;
          }
          writer.write(
              new GenericInternalRow(
                  Stream.of(file, reject.field(), reject.reason(), reject.raw(), runId)
                      .map(UTF8String::fromString)
                      .toArray()));
        }

        @Override
        public List<StoredFile> finish() throws IOException {
          return writer.finish();
        }
      };
    };
  }

  /** Adds new rejects, and drops the earlier ones of every raw file but those named. */
  public void commit(List<StoredFile> added, Set<String> keptRawFiles, String runId) {
    List<StoredFile> stale =
        live.map(StoredTable::files).orElse(List.of()).stream()
            .filter(file -> !keptRawFiles.contains(file.partition().values().get(0)))
            .toList();
    if (!added.isEmpty() || !stale.isEmpty()) {
      write.add(added);
      write.remove(stale);
      write.commit(runId);
    }
  }

  /**
   * Drops the rejects of the runs whose ids sort before the given one, and returns their number.
   */
  public long expire(String firstRunKept, String runId, boolean dryRun) {
    List<StoredFile> old =
        live.map(table -> table.filesWithLess("run_id", firstRunKept)).orElse(List.of());
    if (!old.isEmpty() && !dryRun) {
      write.remove(old);
      write.commit(new Commit.Cause(runId, Commit.Action.RETENTION, "rejects expired"));
    }
    return StoredFile.rows(old);
  }

  @Override
  public void close() {
    write.close();
  }
}
