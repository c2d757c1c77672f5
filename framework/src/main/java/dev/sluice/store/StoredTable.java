package dev.sluice.store;

import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.project.TableName;
import dev.sluice.transform.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** One committed version of a table. */
public final class StoredTable {
  private final TableName name;
  private final TableOperations operations;
  private final TableMetadata committed;
  private final TableMetadata metadata;
  private final Table table;
  private final FileReads reads;
  private final @Nullable TableState state;
  private @Nullable List<StoredFile> files;

  StoredTable(TableName name, TableOperations operations, FileReads reads) {
    this(name, operations, operations.current(), operations.current(), reads);
  }

  private StoredTable(
      TableName name,
      TableOperations operations,
      TableMetadata committed,
      TableMetadata metadata,
      FileReads reads) {
    this.name = name;
    this.operations = operations;
    this.committed = committed;
    this.metadata = metadata;
    this.table = new BaseTable(new DraftOperations(operations, metadata), name.toString());
    this.reads = reads;
    // A snapshot's copy comes first, so that it stays true if another tool rolls the table back.
    // The property outlives snapshots that are expired after a compaction.
    this.state =
        stateAt(metadata.currentSnapshot())
            .or(() -> TableState.in(metadata.properties(), name))
            .orElse(null);
  }

  public TableName name() {
    return name;
  }

  /** False if the table has only a past, since its first write was undone. */
  public boolean isBuilt() {
    return !Commit.is(metadata.currentSnapshot(), Commit.Action.UNBUILT);
  }

  public Optional<Owner> owner() {
    return Owner.in(metadata.properties(), name);
  }

  public Expiry expiry() {
    return Expiry.of(metadata.properties(), name);
  }

  public Past past() {
    return new Past(this);
  }

  /** What was committed with the rows; nothing if Sluice never wrote the table. */
  public Optional<TableState> state() {
    return Optional.ofNullable(state);
  }

  /** The raw files that the table has consumed, by source. */
  public Map<String, Ledger> ledgers() {
    return state == null || state.ledger() == null
        ? Map.of()
        : LedgerFile.read(operations, state.ledger());
  }

  public Layout layout() {
    return Layouts.of(metadata);
  }

  public Descriptions descriptions() {
    return Descriptions.of(table.properties(), table.schema());
  }

  /** Identifies this version for {@link #changedSince}. */
  public long version() {
    return table.currentSnapshot() == null ? 0 : table.currentSnapshot().snapshotId();
  }

  /**
   * The partitions whose rows changed after an earlier version; nothing if that cannot be told,
   * because the table was rebuilt in another shape or that version is no longer in its history.
   */
  public Optional<Set<Partition>> changedSince(long version) {
    Set<Partition> changed = new HashSet<>();
    if (version == version()) {
      return Optional.of(changed);
    }
    Snapshot earlier = table.snapshot(version);
    if (earlier != null
        && !columns(SnapshotUtil.schemaFor(table, version)).equals(columns(table.schema()))) {
      return Optional.empty();
    }
    for (Snapshot snapshot : history().toList()) {
      if (changesRows(snapshot)) {
        SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
        List<ContentFile<?>> touched = new ArrayList<>();
        changes.addedDataFiles().forEach(touched::add);
        changes.removedDataFiles().forEach(touched::add);
        changes.addedDeleteFiles().forEach(touched::add);
        if (touched.stream().anyMatch(file -> file.specId() != table.spec().specId())) {
          return Optional.empty();
        }
        touched.forEach(file -> changed.add(Layouts.partition(file.partition())));
      }
      if (Objects.equals(snapshot.parentId(), version)) {
        return Optional.of(changed);
      }
    }
    return Optional.empty();
  }

  /**
   * The files that some runs added, even if they were compacted since; nothing if a run's snapshot
   * has expired.
   */
  public Optional<List<StoredFile>> filesAddedBy(Set<String> runs) {
    Set<String> open = new HashSet<>(runs);
    List<StoredFile> added = new ArrayList<>();
    for (Iterator<Snapshot> snapshots = history().iterator();
        snapshots.hasNext() && !open.isEmpty(); ) {
      Snapshot snapshot = snapshots.next();
      if (Commit.is(snapshot, Commit.Action.WRITE)
          && open.remove(Commit.of(snapshot).cause().runId())) {
        SnapshotChanges.builderFor(table)
            .snapshot(snapshot)
            .build()
            .addedDataFiles()
            .forEach(file -> added.add(new StoredFile(file, List.of(), false)));
      }
    }
    return Optional.of(added).filter(all -> open.isEmpty());
  }

  /** Identifies the last commit that changed rows. */
  public long lastChange() {
    return history()
        .filter(StoredTable::changesRows)
        .map(Snapshot::snapshotId)
        .findFirst()
        .orElse(0L);
  }

  /** When rows first changed after an earlier version, if they did. */
  public Optional<Instant> firstChangeAfter(long version) {
    return history()
        .takeWhile(snapshot -> snapshot.snapshotId() != version)
        .filter(StoredTable::changesRows)
        .map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()))
        .min(Comparator.naturalOrder());
  }

  /** Every row with every stored column. */
  public Dataset<Row> read(SparkSession spark) {
    return reads.read(spark, table);
  }

  /** Every row with the columns that users see. */
  public Dataset<Row> readVisible(SparkSession spark) {
    return read(spark).drop(Layout.FILE, Layout.ROW);
  }

  public Dataset<Row> read(SparkSession spark, Collection<StoredFile> chosen) {
    return reads.read(spark, table, chosen);
  }

  public synchronized List<StoredFile> files() {
    if (files == null) {
      files = plan(table.newScan(), false);
    }
    return files;
  }

  /** The files of the rows that lost deduplication. */
  public List<StoredFile> supersededFiles() {
    return supersededFiles(Expressions.alwaysTrue());
  }

  /** The files, superseded ones too, whose bounds allow a row from one of these raw files. */
  public List<StoredFile> filesThatMayHold(Set<Integer> rawFiles) {
    Expression from = Expressions.in(Layout.FILE, rawFiles);
    return Stream.concat(
            plan(table.newScan().filter(from), false).stream(), supersededFiles(from).stream())
        .toList();
  }

  /** The files whose bounds allow a lower value in a column. */
  List<StoredFile> filesWithLess(String column, String value) {
    return plan(table.newScan().filter(Expressions.lessThan(column, value)), false);
  }

  TableOperations operations() {
    return operations;
  }

  TableMetadata metadata() {
    return metadata;
  }

  private static String columns(Schema schema) {
    return SparkSchemaUtil.convert(schema).catalogString();
  }

  /** What was derived from a table stays true when retention takes days from it. */
  static boolean changesRows(Snapshot snapshot) {
    return !DataOperations.REPLACE.equals(snapshot.operation())
        && !Commit.is(snapshot, Commit.Action.RETENTION)
        && Stream.of(
                SnapshotSummary.ADDED_FILES_PROP,
                SnapshotSummary.DELETED_FILES_PROP,
                SnapshotSummary.ADDED_DELETE_FILES_PROP)
            .anyMatch(snapshot.summary()::containsKey);
  }

  /** What the catalog held when the table was found, which a commit must still find there. */
  TableMetadata committed() {
    return committed;
  }

  /** The same table with metadata that is not committed. */
  StoredTable as(TableMetadata draft) {
    return new StoredTable(name, operations, committed, draft, reads);
  }

  Optional<TableState> stateAt(@Nullable Snapshot version) {
    return Stream.iterate(
            version,
            Objects::nonNull,
            snapshot -> snapshot.parentId() == null ? null : metadata.snapshot(snapshot.parentId()))
        .filter(snapshot -> snapshot.summary().containsKey(TableState.PROPERTY))
        .findFirst()
        .flatMap(snapshot -> TableState.in(snapshot.summary(), name));
  }

  Stream<Snapshot> history() {
    return StreamSupport.stream(SnapshotUtil.currentAncestors(table).spliterator(), false);
  }

  private List<StoredFile> supersededFiles(Expression filter) {
    return state == null || state.superseded() == null
        ? List.of()
        : plan(table.newScan().useSnapshot(state.superseded()).filter(filter), true);
  }

  private List<StoredFile> plan(TableScan scan, boolean superseded) {
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      List<StoredFile> found = new ArrayList<>();
      tasks.forEach(task -> found.add(new StoredFile(task.file(), task.deletes(), superseded)));
      return List.copyOf(found);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot list the files of " + name, e);
    }
  }
}
