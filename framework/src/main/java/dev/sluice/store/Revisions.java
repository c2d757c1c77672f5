package dev.sluice.store;

import static java.util.stream.Collectors.joining;

import dev.sluice.plan.Partition;
import dev.sluice.transform.Layout;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.RewriteFiles;
import org.apache.spark.sql.SparkSession;

/** The changes to a table that are no job's write. Each is one commit, or a conflict. */
public final class Revisions {
  private final Warehouse warehouse;
  private final StoredTable live;

  Revisions(Warehouse warehouse, StoredTable live) {
    this.warehouse = warehouse;
    this.live = live;
  }

  /** Restores an earlier version, less the days that retention has removed since. */
  public void rollBack(long version, String runId) {
    Optional<StoredTable> earlier = live.past().at(version);
    if (earlier.isEmpty()) {
      try (PendingWrite write = begin(live)) {
        write.removeEverything();
        write.stageSuperseded();
        write.table().updateProperties().remove(TableState.PROPERTY).commit();
        write.commit(
            new Commit.Cause(runId, Commit.Action.UNBUILT, "its first write was rolled back"));
      }
      warehouse.views().restore(live);
    } else {
      StoredTable table = earlier.get();
      expire(
          table,
          live.expiry()
              .applied(table.layout(), table.files().stream().map(StoredFile::partition).toList()),
          runId);
    }
  }

  /**
   * Removes the days of some partitions, and keeps them and all earlier ones from being written
   * again.
   */
  public void expireDays(Collection<Partition> partitions, String runId) {
    expire(live, live.expiry().with(live.layout(), partitions), runId);
  }

  /** Notes that consumed files which are older than a time are about to be deleted. */
  public void expireRawFiles(long modifiedBefore) {
    set(Expiry.PROPERTY, StoredJson.of(live.expiry().withRawBefore(modifiedBefore)));
  }

  public void claim() {
    set(Owner.PROPERTY, StoredJson.of(warehouse.owner()));
  }

  /** Puts the same rows in other partitions. To readers that is a compaction. */
  public void repartition(SparkSession spark, Layout layout, String runId) {
    try (PendingWrite write = warehouse.begin(live.name(), Optional.of(live), layout)) {
      write.write(live.read(spark));
      Drafts.resume(write.table(), live.version());
      if (!live.files().isEmpty()) {
        RewriteFiles rewrite =
            write.labelled(
                write.table().newRewrite().validateFromSnapshot(live.version()),
                new Commit.Cause(runId, Commit.Action.COMPACTION, "partition-by changed"));
        live.files().forEach(file -> rewrite.deleteFile(file.file()));
        write.addedFiles().forEach(file -> rewrite.addFile(file.file()));
        rewrite.commit();
      }
      write.publish();
    }
  }

  /** Makes every write that has begun on this version of the table fail at its commit. */
  void fence(String runId) {
    Commit.Action action = live.isBuilt() ? Commit.Action.COMPACTION : Commit.Action.UNBUILT;
    try (PendingWrite write = begin(live)) {
      write.set(FencedOperations.FENCE, UUID.randomUUID().toString());
      // A REST catalog takes only a new snapshot for a conflict.
      write.commit(new Commit.Cause(runId, action, "orphans were deleted"));
    }
  }

  /** Commits a version, less the files that have expired. Its state otherwise stays. */
  private void expire(StoredTable table, Expiry expiry, String runId) {
    Layout layout = table.layout();
    List<StoredFile> expired =
        Stream.concat(table.files().stream(), table.supersededFiles().stream())
            .filter(file -> expiry.covers(layout, file.partition()))
            .toList();
    try (PendingWrite write = begin(table)) {
      write.set(Expiry.PROPERTY, StoredJson.of(expiry));
      write.remove(expired);
      Long superseded = write.stageSuperseded();
      Optional<TableState> state =
          table
              .state()
              .map(old ->
                  new TableState(
                      old.stamp(),
                      old.consumed(),
                      StoredFile.rows(write.files()),
                      old.checks(),
                      old.ledger(),
                      superseded));
      if (expired.isEmpty()) {
        state.ifPresent(write::store);
      } else {
        String reason =
            expiry.losses().stream()
                .map(loss -> loss.column() + " expired up to " + loss.days().last())
                .collect(joining("; "));
        write.stage(new Commit.Cause(runId, Commit.Action.RETENTION, reason), state);
      }
      write.publish();
    }
  }

  private void set(String property, String value) {
    try (PendingWrite write = begin(live)) {
      write.set(property, value);
      write.publish();
    }
  }

  private PendingWrite begin(StoredTable table) {
    return warehouse.begin(table.name(), Optional.of(table), table.layout());
  }
}
