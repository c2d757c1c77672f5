package dev.sluice.store;

import dev.sluice.plan.Days;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.project.TableName;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionSet;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What retention has taken from a table and from its sources. It is no part of a version, so a
 * rollback brings nothing back.
 *
 * @param firstDay the earliest day that was removed, counted from 1970
 * @param lastDay the latest; no row of that day or an earlier one is written again
 * @param rawBefore by source, the modification time before which consumed files were deleted
 */
public record Expiry(
    @Nullable Integer firstDay, @Nullable Integer lastDay, Map<String, Long> rawBefore) {
  static final String PROPERTY = "sluice.expiry";

  static Expiry of(Map<String, String> properties, TableName table) {
    return Optional.ofNullable(properties.get(PROPERTY))
        .map(json -> StoredJson.parse(json, Expiry.class, table))
        .orElse(new Expiry(null, null, Map.of()));
  }

  /** The days from the first that was removed to the last. */
  public Optional<Days> days() {
    return firstDay == null || lastDay == null
        ? Optional.empty()
        : Optional.of(new Days(LocalDate.ofEpochDay(firstDay), LocalDate.ofEpochDay(lastDay)));
  }

  /** Whether retention is why a consumed file would be gone. */
  public boolean covers(TableName source, Ledger.Entry file) {
    return file.modified() < rawBefore.getOrDefault(source.toString(), Long.MIN_VALUE);
  }

  /** Whether a partition of a table lies on or before the last day. */
  public boolean covers(Layout layout, Partition partition) {
    return lastDay != null
        && PartitionSet.dayOf(layout, partition).filter(day -> day <= lastDay).isPresent();
  }

  Expiry with(Layout layout, Collection<Partition> removed) {
    TreeSet<Integer> days = new TreeSet<>();
    removed.forEach(partition -> PartitionSet.dayOf(layout, partition).ifPresent(days::add));
    Stream.of(firstDay, lastDay).filter(Objects::nonNull).forEach(days::add);
    return days.isEmpty() ? this : new Expiry(days.first(), days.last(), rawBefore);
  }

  Expiry with(TableName source, long modifiedBefore) {
    Map<String, Long> times = new TreeMap<>(rawBefore);
    times.merge(source.toString(), modifiedBefore, Math::max);
    return new Expiry(firstDay, lastDay, times);
  }
}
