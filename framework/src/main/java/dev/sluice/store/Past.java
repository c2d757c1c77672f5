package dev.sluice.store;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The earlier versions of a table that have not expired. */
public final class Past {
  private final StoredTable live;
  private final TableMetadata metadata;

  Past(StoredTable live) {
    this.live = live;
    this.metadata = live.metadata();
  }

  /** The commits that led to the table as it is, newest first. */
  public List<Commit> lineage() {
    return from(metadata.currentSnapshot()).map(Commit::of).toList();
  }

  /** Every commit that readers could once see, also if it was rolled back, newest first. */
  public List<Commit> commits() {
    return Stream.concat(
            metadata.snapshotLog().stream().map(entry -> metadata.snapshot(entry.snapshotId())),
            from(metadata.currentSnapshot()))
        .filter(Objects::nonNull)
        .distinct()
        .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).reversed())
        .map(Commit::of)
        .toList();
  }

  /** The version that readers saw at a time: 0 before the first, and nothing if it has expired. */
  public Optional<Long> versionAt(Instant time) {
    List<Commit> all = commits();
    return metadata.snapshotLog().stream()
        .filter(entry -> entry.timestampMillis() <= time.toEpochMilli())
        .reduce((earlier, later) -> later)
        .map(HistoryEntry::snapshotId)
        .or(() ->
            Optional.of(0L)
                .filter(none ->
                    all.stream()
                        .anyMatch(first -> first.before() == 0 && first.time().isAfter(time))));
  }

  public boolean has(long version) {
    return version == 0 || metadata.snapshot(version) != null;
  }

  /** The rows, columns and state of a version; nothing if the table was not built then. */
  public Optional<StoredTable> at(long version) {
    Snapshot snapshot = metadata.snapshot(version);
    if (snapshot == null) {
      return Optional.empty();
    }
    TableMetadata.Builder then =
        TableMetadata.buildFrom(metadata)
            .setBranchSnapshot(version, SnapshotRef.MAIN_BRANCH)
            .setCurrentSchema(snapshot.schemaId());
    from(snapshot)
        .flatMap(earlier -> Commit.specId(earlier).stream())
        .findFirst()
        .ifPresent(then::setDefaultPartitionSpec);
    return Optional.of(live.as(then.build())).filter(StoredTable::isBuilt);
  }

  private Stream<Snapshot> from(@Nullable Snapshot newest) {
    return Stream.iterate(
        newest, Objects::nonNull, snapshot -> metadata.snapshot(Commit.of(snapshot).before()));
  }
}
