package dev.sluice.store;

import dev.sluice.project.Spelling;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * One step in the life of a table, as its snapshot tells it.
 *
 * @param before the version that it followed, or 0
 */
public record Commit(
    long version, long before, Cause cause, Instant time, long rows, long added, long removed) {
  private static final String RUN = "sluice.run";
  private static final String ACTION = "sluice.action";
  private static final String REASON = "sluice.reason";
  private static final String BEFORE = "sluice.before";
  private static final String SPEC = "sluice.spec";

  /** What a commit did. */
  public enum Action {
    /** A job wrote rows. */
    WRITE,
    /** A job stored only what it had noticed, such as the result of a new check. */
    NOTE,
    RETENTION,
    /** The same rows were put in other files. */
    COMPACTION,
    /** The table's first write was rolled back, so it counts as never built. */
    UNBUILT,
    /** Another tool changed the rows. */
    FOREIGN
  }

  /** Who made a commit, and why. The run is empty if another tool did. */
  public record Cause(String runId, Action action, String reason) {}

  static Commit of(Snapshot snapshot) {
    Map<String, String> summary = snapshot.summary();
    Action action =
        summary.containsKey(ACTION)
            ? Action.valueOf(summary.get(ACTION).toUpperCase(Locale.ROOT))
            : StoredTable.changesRows(snapshot) ? Action.FOREIGN : Action.COMPACTION;
    return new Commit(
        snapshot.snapshotId(),
        PropertyUtil.propertyAsLong(
            summary, BEFORE, Objects.requireNonNullElse(snapshot.parentId(), 0L)),
        new Cause(summary.getOrDefault(RUN, ""), action, summary.getOrDefault(REASON, "")),
        Instant.ofEpochMilli(snapshot.timestampMillis()),
        PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_RECORDS_PROP, 0),
        PropertyUtil.propertyAsLong(summary, SnapshotSummary.ADDED_RECORDS_PROP, 0),
        PropertyUtil.propertyAsLong(summary, SnapshotSummary.DELETED_RECORDS_PROP, 0));
  }

  /**
   * A snapshot's summary. Iceberg's own parent is lost when a table takes a new shape, and it does
   * not note how a snapshot was partitioned.
   */
  static Map<String, String> summary(Cause cause, long before, PartitionSpec spec) {
    Map<String, String> summary = new HashMap<>(label(cause));
    summary.put(BEFORE, String.valueOf(before));
    summary.put(SPEC, String.valueOf(spec.specId()));
    return summary;
  }

  static Map<String, String> label(Cause cause) {
    return Map.of(RUN, cause.runId(), ACTION, Spelling.of(cause.action()), REASON, cause.reason());
  }

  static Optional<Integer> specId(Snapshot snapshot) {
    return Optional.ofNullable(snapshot.summary().get(SPEC)).map(Integer::valueOf);
  }

  static boolean is(@Nullable Snapshot snapshot, Action action) {
    return snapshot != null && Spelling.of(action).equals(snapshot.summary().get(ACTION));
  }

  public boolean is(Action action) {
    return cause.action() == action;
  }
}
