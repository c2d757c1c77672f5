package dev.sluice.export;

import dev.sluice.plan.Partition;
import dev.sluice.project.StoredFormat;
import dev.sluice.store.PartitionVersion;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * How an export differs from one version of its table.
 *
 * @param kept the parts that are right
 * @param stale the table's partitions that have to be written
 * @param gone the parts that these replace, and those that the table no longer has
 */
record Change(
    StoredTable table,
    Manifest before,
    Manifest.Shape shape,
    List<Manifest.Part> kept,
    Map<List<@Nullable String>, PartitionVersion> stale,
    List<Manifest.Part> gone) {

  /**
   * A part is right if its partition has the same files as then, which holds across a rollback, or
   * if the table's history shows that they were only compacted.
   */
  static Change between(
      Manifest before,
      java.util.function.Predicate<Manifest.Part> intact,
      StoredTable table,
      String encoding) {
    Layout layout = table.layout();
    Manifest.Shape shape = Manifest.Shape.of(encoding, layout);
    Map<List<@Nullable String>, Manifest.Part> usable = new HashMap<>();
    if (shape.equals(before.shape())) {
      before.parts().stream().filter(intact).forEach(part -> usable.put(part.values(), part));
      if (before.snapshot() == table.version() && usable.size() == before.parts().size()) {
        return new Change(table, before, shape, before.parts(), Map.of(), List.of());
      }
    }
    Optional<Set<Partition>> changed =
        usable.isEmpty() ? Optional.empty() : table.changedSince(before.snapshot());
    Map<List<@Nullable String>, Manifest.Part> kept = new HashMap<>();
    Map<List<@Nullable String>, PartitionVersion> stale = new HashMap<>();
    for (PartitionVersion now : PartitionVersion.of(table)) {
      List<@Nullable String> values = PartitionText.of(layout, now.partition());
      Manifest.Part part = usable.get(values);
      if (part != null
          && (part.content().equals(now.content())
              || changed.filter(all -> !all.contains(now.partition())).isPresent())) {
        kept.put(values, new Manifest.Part(values, now.content(), part.rows(), part.files()));
      } else {
        stale.put(values, now);
      }
    }
    return new Change(
        table,
        before,
        shape,
        List.copyOf(kept.values()),
        stale,
        before.parts().stream().filter(part -> !kept.containsKey(part.values())).toList());
  }

  boolean reshapes() {
    return !shape.equals(before.shape());
  }

  boolean changesRows() {
    return reshapes() || !stale.isEmpty() || !gone.isEmpty();
  }

  /** Whether the manifest has to be written, for an export that should have these readers. */
  boolean isDue(List<String> readers) {
    return changesRows()
        || before.snapshot() != table.version()
        || !before.readers().equals(readers);
  }

  /** The rows of the stale partitions, with the columns that users see. */
  Dataset<Row> rows(SparkSession spark) {
    return table
        .read(spark, stale.values().stream().flatMap(now -> now.files().stream()).toList())
        .drop(Layout.FILE, Layout.ROW);
  }

  /** The stale partitions as parts without files, each with the table's own count of its rows. */
  List<Manifest.Part> expected(SparkSession spark) {
    List<Manifest.Part> parts = new ArrayList<>();
    stale.forEach((values, now) ->
        parts.add(
            new Manifest.Part(
                values,
                now.content(),
                now.files().stream().allMatch(StoredFile::isWhole)
                    ? StoredFile.rows(now.files())
                    : table.read(spark, now.files()).count(),
                Map.of())));
    return parts;
  }

  /** The manifest once the stale partitions are written. */
  Manifest after(List<Manifest.Part> written, List<String> emptied, List<String> readers) {
    return new Manifest(
        StoredFormat.VERSION,
        before.owner(),
        UUID.randomUUID().toString(),
        table.version(),
        shape,
        Stream.concat(kept.stream(), written.stream())
            .sorted(Comparator.comparing(part -> part.values().toString()))
            .toList(),
        emptied,
        readers);
  }

  /** The names of the partitions that are replaced or removed. */
  Stream<String> partitions() {
    return Stream.concat(
            stale.keySet().stream().map(values -> PartitionText.name(shape.partitionBy(), values)),
            gone.stream()
                .map(part -> PartitionText.name(before.shape().partitionBy(), part.values())))
        .filter(name -> !name.isEmpty());
  }
}
