package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Days;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.project.TableName;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionSet;
import java.time.LocalDate;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DateType;
import org.jspecify.annotations.Nullable;

/**
 * What retention has taken from a table and from its source. It is no part of a version, so a
 * rollback brings nothing back.
 *
 * @param losses one for each date column that the table was ever expired by
 * @param rawBefore the modification time before which consumed raw files were deleted
 */
public record Expiry(List<Loss> losses, @Nullable Long rawBefore) {
  static final String PROPERTY = "sluice.expiry";

  /**
   * The first and last day that were removed by one column, counted from 1970.
   *
   * @param barred whether no row of the last day or an earlier one may be written again
   */
  public record Loss(String column, int first, int last, boolean barred) {
    public Days days() {
      return new Days(LocalDate.ofEpochDay(first), LocalDate.ofEpochDay(last));
    }

    /** Where the column stands among a table's partition columns, if it is one and a date. */
    public Optional<Integer> place(Layout layout) {
      return layout
          .column(column)
          .filter(found -> found.dataType() instanceof DateType)
          .map(found -> layout.partitionBy().indexOf(found.name()))
          .filter(place -> place >= 0);
    }

    private Optional<Integer> day(Layout layout, Partition partition) {
      return place(layout).map(place -> (Integer) partition.values().get(place));
    }

    private Loss widened(Layout layout, Collection<Partition> removed) {
      IntSummaryStatistics days =
          Stream.concat(
                  Stream.of(first, last),
                  removed.stream().flatMap(partition -> day(layout, partition).stream()))
              .mapToInt(day -> day)
              .summaryStatistics();
      return new Loss(column, days.getMin(), days.getMax(), true);
    }
  }

  static Expiry of(Map<String, String> properties, TableName table) {
    return Optional.ofNullable(properties.get(PROPERTY))
        .map(json -> StoredJson.parse(json, Expiry.class, table))
        .orElse(new Expiry(List.of(), null));
  }

  /** Whether retention is why a consumed file would be gone. */
  public boolean covers(Ledger.Entry file) {
    return rawBefore != null && file.modified() < rawBefore;
  }

  /** Whether a partition of a table may not be written again. */
  public boolean covers(Layout layout, Partition partition) {
    return losses.stream().anyMatch(loss -> covers(loss, layout, partition));
  }

  /** With some more partitions gone, by the table's first date column. */
  Expiry with(Layout layout, Collection<Partition> removed) {
    String column = PartitionSet.dayColumn(layout).orElseThrow();
    int day = PartitionSet.dayOf(layout, removed.iterator().next()).orElseThrow();
    Map<Boolean, List<Loss>> same =
        losses.stream()
            .collect(Collectors.partitioningBy(loss -> loss.column().equalsIgnoreCase(column)));
    Loss known =
        requireNonNull(same.get(true)).stream()
            .findFirst()
            .orElse(new Loss(column, day, day, true));
    return new Expiry(
        Stream.concat(
                requireNonNull(same.get(false)).stream(), Stream.of(known.widened(layout, removed)))
            .toList(),
        rawBefore);
  }

  /** With those of an earlier version's partitions gone that may not come back. */
  Expiry applied(Layout layout, Collection<Partition> partitions) {
    return new Expiry(
        losses.stream()
            .map(loss ->
                loss.barred()
                    ? loss.widened(
                        layout,
                        partitions.stream()
                            .filter(partition -> covers(loss, layout, partition))
                            .toList())
                    : loss)
            .toList(),
        rawBefore);
  }

  /** The losses stay known, since readers may hold what the table cannot get back. */
  Expiry lifted(java.util.function.Predicate<Loss> chosen) {
    return new Expiry(
        losses.stream()
            .map(loss ->
                new Loss(
                    loss.column(), loss.first(), loss.last(), loss.barred() && !chosen.test(loss)))
            .toList(),
        rawBefore);
  }

  Expiry withRawBefore(long time) {
    return new Expiry(losses, rawBefore == null ? time : Math.max(rawBefore, time));
  }

  private static boolean covers(Loss loss, Layout layout, Partition partition) {
    return loss.barred()
        && loss.day(layout, partition).filter(day -> day <= loss.last()).isPresent();
  }
}
