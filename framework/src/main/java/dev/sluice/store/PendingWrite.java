package dev.sluice.store;

import dev.sluice.plan.Consumed;
import dev.sluice.plan.Ledger;
import dev.sluice.project.TableName;
import dev.sluice.transform.Exchange;
import dev.sluice.transform.Layout;
import dev.sluice.transform.Parcels;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * A change to one table that no reader can see yet: write files, read the table as it would be,
 * then commit once. Closing it without a commit deletes the files.
 */
public final class PendingWrite implements AutoCloseable {
  /**
   * Rows that lost deduplication wait on this branch, in case the row that beat them is withdrawn.
   */
  private static final String SUPERSEDED = "sluice_superseded";

  private final TableName name;
  private final TableOperations real;
  private final Optional<StoredTable> live;
  private final @Nullable TableMetadata base;
  private final Owner owner;
  private final Layout layout;
  private final FileReads reads;
  private final DraftOperations draft;
  private final Table table;
  private final long before;
  private final List<StoredFile> added = new ArrayList<>();
  private final Set<StoredFile> removed = new HashSet<>();
  private boolean replacesAll;
  private boolean keepFiles;

  /**
   * If the layout is more than the live one with columns added at its end, all rows are replaced.
   */
  PendingWrite(
      TableName name,
      TableOperations real,
      Optional<StoredTable> live,
      @Nullable TableMetadata base,
      TableMetadata start,
      Owner owner,
      Layout layout,
      FileReads reads) {
    this.base = base;
    this.owner = owner;
    this.before = start.currentSnapshot() == null ? 0 : start.currentSnapshot().snapshotId();
    this.name = name;
    this.real = real;
    this.live = live;
    this.layout = layout;
    this.reads = reads;
    this.draft = new DraftOperations(real, start);
    this.table = new BaseTable(draft, name.toString());
    this.replacesAll = live.isEmpty();
    Layout old = Layouts.of(start);
    if (!old.sameAs(layout) && !Drafts.extend(table, old, layout)) {
      draft.commit(start, Drafts.replaced(start, layout));
      replacesAll = true;
    }
  }

  public Layout layout() {
    return layout;
  }

  /** Writes rows with the layout's columns. A task's rows of one partition must lie together. */
  public void write(JavaRDD<InternalRow> rows) {
    Table portable = portableTable();
    Layout shape = layout;
    rows.mapPartitions(task ->
            List.of(Parcels.pack(DataFileWriter.writeAll(task, portable, shape))).iterator())
        .collect()
        .forEach(parcel -> add(Parcels.unpack(parcel)));
  }

  /** Writes rows with the layout's columns, in any order. */
  public void write(Dataset<Row> rows) {
    write(
        Exchange.byPartition(
            rows.queryExecution().toRdd().toJavaRDD(), layout.schema(), layout.partitionBy(), 0));
  }

  /**
   * Takes back the files that were written for days that retention has removed, and returns them.
   */
  public List<StoredFile> dropExpired() {
    Expiry expiry = expiry();
    List<StoredFile> expired =
        added.stream().filter(file -> expiry.covers(layout, file.partition())).toList();
    added.removeAll(new HashSet<>(expired));
    expired.forEach(file -> table.io().deleteFile(file.file().location()));
    return expired;
  }

  /** Lets the days of some of the table's losses be written again. */
  public void lift(java.util.function.Predicate<Expiry.Loss> losses) {
    if (!expiry().losses().isEmpty()) {
      set(Expiry.PROPERTY, StoredJson.of(expiry().lifted(losses)));
    }
  }

  public Expiry expiry() {
    return Expiry.of(table.properties(), name);
  }

  /** Notes the view that gives way to a table's first write, if one does, for a rollback. */
  public void succeed(Optional<StoredView> view) {
    set(
        ViewVersion.PROPERTY,
        StoredJson.of(view.map(StoredView::past).orElse(ViewVersion.All.NONE)));
  }

  /**
   * Lets a write that went wrong start again, if it could not have been committed anyway.
   *
   * @throws ConflictException if the table changed after it was found
   */
  public void requireCurrent() {
    TableMetadata now = real.refresh();
    if (now != null
        && (base == null || !now.metadataFileLocation().equals(base.metadataFileLocation()))) {
      throw new ConflictException(name, null);
    }
  }

  /** Takes live files out of the table, or out of its superseded rows. */
  public void remove(Collection<StoredFile> files) {
    removed.addAll(files);
  }

  /** Forgets what was written and removed so far, and deletes the files. */
  public void startOver() {
    close();
    added.clear();
    removed.clear();
  }

  public void removeEverything() {
    replacesAll = true;
  }

  public List<StoredFile> addedFiles() {
    return added.stream().filter(file -> !file.superseded()).toList();
  }

  public long supersededRows() {
    return StoredFile.rows(added) - StoredFile.rows(addedFiles());
  }

  /** The files that the table would have. */
  public List<StoredFile> files() {
    return Stream.concat(
            replacesAll
                ? Stream.empty()
                : liveFiles().stream().filter(file -> !removed.contains(file)),
            addedFiles().stream())
        .toList();
  }

  /** The names of the partitions that gain or lose files. */
  public SortedSet<String> changedPartitions() {
    SortedSet<String> names = new TreeSet<>();
    addedFiles().stream()
        .map(StoredFile::partition)
        .distinct()
        .forEach(partition -> names.add(layout.name(partition)));
    live.map(StoredTable::layout)
        .ifPresent(old ->
            (replacesAll ? liveFiles() : removed)
                .stream()
                    .filter(file -> !file.superseded())
                    .map(StoredFile::partition)
                    .distinct()
                    .forEach(partition -> names.add(old.name(partition))));
    names.remove("");
    return names;
  }

  public Dataset<Row> read(SparkSession spark, Collection<StoredFile> files) {
    return reads.read(spark, table, files);
  }

  /**
   * Makes rows, schema and state visible together.
   *
   * @throws ConflictException if the table changed after it was found
   */
  public void commit(
      Commit.Cause cause,
      Stamp stamp,
      Consumed consumed,
      Map<String, Long> checks,
      Map<String, Ledger> ledgers,
      Descriptions descriptions) {
    String ledger = ledgers.isEmpty() ? null : LedgerFile.write(draft, ledgers);
    Drafts.describe(table, descriptions);
    set(Owner.PROPERTY, StoredJson.of(owner));
    stage(
        cause,
        Optional.of(
            new TableState(
                stamp, consumed, StoredFile.rows(files()), checks, ledger, stageSuperseded())));
    publish();
  }

  @Override
  public void close() {
    if (!keepFiles) {
      added.forEach(file -> table.io().deleteFile(file.file().location()));
    }
  }

  /** Commits a table that has no state of its own. */
  void commit(String runId) {
    commit(new Commit.Cause(runId, Commit.Action.WRITE, ""));
  }

  void commit(Commit.Cause cause) {
    stage(cause, Optional.empty());
    publish();
  }

  void set(String property, String value) {
    table.updateProperties().set(property, value).commit();
  }

  void add(List<StoredFile> files) {
    added.addAll(files);
  }

  Table portableTable() {
    return SerializableTable.copyOf(table);
  }

  /** The private copy, which {@link #publish} makes the real table. */
  Table table() {
    return table;
  }

  /** Makes the files that were written and removed a new version of the private copy. */
  void stage(Commit.Cause cause, Optional<TableState> state) {
    Optional<String> json = state.map(this::store);
    OverwriteFiles overwrite = labelled(overwrite(false, replacesAll), cause);
    json.ifPresent(text -> overwrite.set(TableState.PROPERTY, text));
    overwrite.commit();
  }

  String store(TableState state) {
    String json = StoredJson.of(state);
    set(TableState.PROPERTY, json);
    return json;
  }

  <T extends SnapshotUpdate<T>> T labelled(T update, Commit.Cause cause) {
    Commit.summary(cause, before, table.spec()).forEach(update::set);
    return update;
  }

  private List<StoredFile> liveFiles() {
    return live.map(StoredTable::files).orElse(List.of());
  }

  /** Applies the changes to the superseded rows, and returns the snapshot that then holds them. */
  @Nullable Long stageSuperseded() {
    Long held =
        replacesAll
            ? null
            : live.flatMap(StoredTable::state).map(TableState::superseded).orElse(null);
    Drafts.point(table, SUPERSEDED, held);
    if (Stream.concat(added.stream(), removed.stream()).noneMatch(StoredFile::superseded)) {
      return held;
    }
    // A new branch starts with the table's own files.
    overwrite(true, held == null).toBranch(SUPERSEDED).commit();
    return table.snapshot(SUPERSEDED).snapshotId();
  }

  private OverwriteFiles overwrite(boolean superseded, boolean everything) {
    OverwriteFiles overwrite = table.newOverwrite();
    if (everything) {
      overwrite.overwriteByRowFilter(Expressions.alwaysTrue());
    } else {
      removed.stream()
          .filter(file -> file.superseded() == superseded)
          .forEach(file -> overwrite.deleteFile(file.file()));
    }
    added.stream()
        .filter(file -> file.superseded() == superseded)
        .forEach(file -> overwrite.addFile(file.file()));
    return overwrite;
  }

  void publish() {
    // After any other failure the commit may have gone through, so its files must stay.
    keepFiles = true;
    try {
      real.commit(base, draft.current());
    } catch (CommitFailedException | AlreadyExistsException e) {
      keepFiles = false;
      throw new ConflictException(name, e);
    } catch (RuntimeException e) {
      Optional<RuntimeException> refusal = NamedCatalog.refusalOfColumns(name, e);
      keepFiles = refusal.isEmpty();
      throw refusal.orElse(e);
    }
  }
}
