package dev.sluice.store;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.spark.actions.RewriteDataFilesSparkAction;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.spark.sql.SparkSession;

/** Iceberg's upkeep of one version of a table. None of it changes a row. */
public final class Housekeeping {
  private static final Map<String, String> COMPACTION =
      Map.of(SizeBasedFileRewritePlanner.MIN_INPUT_FILES, "2");

  private final Warehouse warehouse;
  private final StoredTable live;
  private final Table table;
  private final boolean dryRun;

  /**
   * Which versions stay.
   *
   * @param since every version that readers could see after this time
   * @param writes enough to roll back this many
   * @param needed those that this is true for, and all later ones
   */
  public record Keep(Instant since, int writes, java.util.function.Predicate<Commit> needed) {}

  Housekeeping(Warehouse warehouse, StoredTable live, boolean dryRun) {
    this.warehouse = warehouse;
    this.live = live;
    this.table = new BaseTable(new FencedOperations(live), live.name().toString());
    this.dryRun = dryRun;
  }

  /** Merges the small files of each partition, and returns how many there were. */
  public int compact(Supplier<SparkSession> spark, String runId) {
    if (table.schema().columns().stream()
        .anyMatch(column -> MetadataColumns.isMetadataColumn(column.name()))) {
      // Iceberg's action would read its own value in place of such a column.
      return 0;
    }
    BinPackRewriteFilePlanner planner = new BinPackRewriteFilePlanner(table);
    planner.init(COMPACTION);
    int small =
        StreamSupport.stream(planner.plan().groups().spliterator(), false)
            .mapToInt(RewriteFileGroup::inputFileNum)
            .sum();
    if (small == 0 || dryRun) {
      return small;
    }
    SparkSession session = spark.get();
    RewriteDataFilesSparkAction action =
        SparkActions.get(session).rewriteDataFiles(table).options(COMPACTION);
    Commit.label(new Commit.Cause(runId, Commit.Action.COMPACTION, "small files were merged"))
        .forEach(action::snapshotProperty);
    try {
      return session.withActive(action::execute).rewrittenDataFilesCount();
    } catch (RuntimeException e) {
      if (ExceptionUtils.indexOfType(e, ValidationException.class) >= 0
          || ExceptionUtils.indexOfType(e, CommitFailedException.class) >= 0) {
        throw new ConflictException(live.name(), e);
      }
      throw e;
    }
  }

  /** Deletes the other versions with the files that only they use, and returns their number. */
  public int expireSnapshots(Keep keep) {
    Set<Long> kept = kept(keep);
    List<Long> expired =
        live.metadata().snapshots().stream()
            .map(Snapshot::snapshotId)
            .filter(id -> !kept.contains(id))
            .toList();
    if (!expired.isEmpty() && !dryRun) {
      ExpireSnapshots expiry = table.expireSnapshots().expireOlderThan(0);
      expired.forEach(expiry::expireSnapshotId);
      try {
        expiry.commit();
      } catch (ValidationException e) {
        throw new ConflictException(live.name(), e);
      }
      Set<String> used = LedgerFile.usedBy(live.operations().refresh(), live.name());
      LedgerFile.usedBy(live.metadata(), live.name()).stream()
          .filter(ledger -> !used.contains(ledger))
          .forEach(ledger -> table.io().deleteFile(live.operations().metadataFileLocation(ledger)));
    }
    return expired.size();
  }

  /**
   * Deletes the files that no version uses and that were written before a time, and returns their
   * number. A write that is older still cannot commit them afterwards: it is made to start again.
   */
  public int deleteOrphans(Supplier<SparkSession> spark, Instant before, String runId) {
    if (table.io() instanceof SupportsPrefixOperations folders
        && StreamSupport.stream(folders.listPrefix(table.location() + "/").spliterator(), false)
            .noneMatch(file -> file.createdAtMillis() < before.toEpochMilli())) {
      return 0;
    }
    Set<String> ledgers = LedgerFile.usedBy(live.metadata(), live.name());
    Queue<String> orphans = new ConcurrentLinkedQueue<>();
    SparkSession session = spark.get();
    session.withActive(
        SparkActions.get(session)
                .deleteOrphanFiles(table)
                .olderThan(before.toEpochMilli())
                .deleteWith(orphans::add)
            ::execute);
    // Only what a write leaves is Sluice's to delete, whatever else someone has put in the folder.
    orphans.removeIf(file ->
        ledgers.contains(file.substring(file.lastIndexOf('/') + 1))
            || !file.matches("(?s).*/(data/.*\\.parquet|metadata/[^/]*\\.(avro|json|gz))"));
    if (!orphans.isEmpty() && !dryRun) {
      warehouse.revisions(live).fence(runId);
      orphans.parallelStream().forEach(table.io()::deleteFile);
    }
    return orphans.size();
  }

  private Set<Long> kept(Keep keep) {
    List<Commit> lineage = live.past().lineage();
    int oldest = 0;
    int writes = 0;
    for (int i = 0; i < lineage.size(); i++) {
      Commit commit = lineage.get(i);
      if (commit.time().isAfter(keep.since()) || writes < keep.writes()) {
        oldest = Math.min(i + 1, lineage.size() - 1);
      } else if (keep.needed().test(commit)) {
        oldest = i;
      }
      writes += commit.is(Commit.Action.WRITE) ? 1 : 0;
    }
    // A compaction has no state of its own.
    while (lineage.get(oldest).is(Commit.Action.COMPACTION) && oldest < lineage.size() - 1) {
      oldest++;
    }
    Set<Long> kept = new HashSet<>();
    // What was rolled back stays as long as its neighbours, or the past would have gaps.
    for (Commit commit : live.past().commits()) {
      kept.add(commit.version());
      if (commit.equals(lineage.get(oldest))) {
        break;
      }
    }
    live.metadata().refs().values().forEach(ref -> kept.add(ref.snapshotId()));
    for (long version : List.copyOf(kept)) {
      live.stateAt(live.metadata().snapshot(version))
          .map(TableState::superseded)
          .ifPresent(kept::add);
    }
    live.state().map(TableState::superseded).ifPresent(kept::add);
    return kept;
  }
}
