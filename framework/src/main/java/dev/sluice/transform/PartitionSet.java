package dev.sluice.transform;

import dev.sluice.plan.Partition;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DateType;

/** Some partitions of a table, stored or not. Each member fixes some of the partition columns. */
public final class PartitionSet {
  private final Layout layout;
  private final Map<List<String>, Set<Partition>> members = new LinkedHashMap<>();

  public PartitionSet(Layout layout) {
    this.layout = layout;
  }

  /** The first partition column that is a date. */
  public static Optional<String> dayColumn(Layout layout) {
    return layout.partitionBy().stream()
        .filter(column -> layout.schema().apply(column).dataType() instanceof DateType)
        .findFirst();
  }

  /** A partition's day, counted from 1970, if it has one. */
  public static Optional<Integer> dayOf(Layout layout, Partition partition) {
    return dayColumn(layout)
        .map(column -> (Integer) partition.values().get(layout.partitionBy().indexOf(column)));
  }

  /** The partitions of some days; none if the table is not partitioned by a date. */
  public static PartitionSet of(Stream<LocalDate> days, Layout layout) {
    PartitionSet set = new PartitionSet(layout);
    dayColumn(layout)
        .ifPresent(column ->
            days.forEach(day -> set.add(List.of(column), Partition.of((int) day.toEpochDay()))));
    return set;
  }

  public static PartitionSet of(Collection<Partition> partitions, Layout layout) {
    PartitionSet set = new PartitionSet(layout);
    partitions.forEach(partition -> set.add(layout.partitionBy(), partition));
    return set;
  }

  /** Adds every partition that has these values in these columns. */
  public void add(List<String> columns, Partition values) {
    members.computeIfAbsent(columns, absent -> new HashSet<>()).add(values);
  }

  public void addAll(PartitionSet other) {
    other.members.forEach((columns, all) -> all.forEach(values -> add(columns, values)));
  }

  public boolean contains(Partition partition) {
    return overlaps(layout.partitionBy(), partition);
  }

  /** Whether any partition could be in both sets. */
  public boolean overlaps(PartitionSet other) {
    return other.members.entrySet().stream()
        .anyMatch(member ->
            member.getValue().stream().anyMatch(values -> overlaps(member.getKey(), values)));
  }

  /** Whether any partition with these values in these columns is in the set. */
  boolean overlaps(List<String> columns, Partition values) {
    return members.entrySet().stream()
        .anyMatch(member -> {
          List<String> shared = member.getKey().stream().filter(columns::contains).toList();
          Partition wanted = project(columns, values, shared);
          return shared.equals(member.getKey())
              ? member.getValue().contains(wanted)
              : member.getValue().stream()
                  .anyMatch(other -> project(member.getKey(), other, shared).equals(wanted));
        });
  }

  /** The names of the members that reach beyond another set, which fixes one column. */
  public SortedSet<String> namesOutside(PartitionSet other, String column) {
    SortedSet<String> names = new TreeSet<>();
    members.forEach((columns, all) ->
        all.stream()
            .filter(values -> !columns.contains(column) || !other.overlaps(columns, values))
            .forEach(values ->
                names.add(
                    columns.isEmpty()
                        ? "any day"
                        : new Layout(layout.schema(), columns).name(values))));
    return names;
  }

  /** True for the rows of these partitions, in a form that a scan can skip files by. */
  public Column filter() {
    return members.entrySet().stream()
        .map(member -> filter(member.getKey(), member.getValue()))
        .reduce(Column::or)
        .orElse(functions.lit(false));
  }

  private Column filter(List<String> columns, Set<Partition> all) {
    Column filter = functions.lit(true);
    for (int i = 0; i < columns.size(); i++) {
      int position = i;
      Column column = Fragments.named(columns.get(i));
      List<Column> values =
          all.stream()
              .filter(one -> one.values().get(position) != null)
              .map(one -> constant(columns, one, position))
              .distinct()
              .toList();
      Column listed = values.isEmpty() ? functions.lit(false) : column.isInCollection(values);
      filter =
          filter.and(
              all.stream().anyMatch(one -> one.values().get(position) == null)
                  ? listed.or(column.isNull())
                  : listed);
    }
    if (columns.size() < 2) {
      return filter;
    }
    // Inside a struct, NULL equals NULL.
    return filter.and(
        tuple(columns, i -> Fragments.named(columns.get(i)))
            .isInCollection(
                all.stream().map(one -> tuple(columns, i -> constant(columns, one, i))).toList()));
  }

  private static Column tuple(List<String> columns, IntFunction<Column> value) {
    return functions.struct(
        IntStream.range(0, columns.size())
            .mapToObj(i -> value.apply(i).as("c" + i))
            .toArray(Column[]::new));
  }

  private Column constant(List<String> columns, Partition partition, int position) {
    return new Column(
        ColumnSet.literal(
            partition.values().get(position),
            layout.schema().apply(columns.get(position)).dataType()));
  }

  private static Partition project(List<String> columns, Partition values, List<String> chosen) {
    return Partition.of(
        chosen.stream().map(column -> values.values().get(columns.indexOf(column))).toArray());
  }
}
