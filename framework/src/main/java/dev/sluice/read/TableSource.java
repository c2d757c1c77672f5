package dev.sluice.read;

import dev.sluice.project.Section;
import dev.sluice.project.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A table of a catalog. Only the partitions whose files have changed are copied. */
public final class TableSource implements Extractor {
  /** The project's own catalog, under the name that its tables were written with. */
  private static final String CATALOG = "sluice";

  private static final String PART = "_sluice_part";

  private final String table;

  TableSource(Section source) {
    source.require("table");
    this.table = source.text("table").orElse("");
  }

  @Override
  public String definition() {
    return "table " + table;
  }

  @Override
  public void extract(SparkSession spark, Settings settings, Landing landing) throws IOException {
    String name = resolve(spark, settings);
    Dataset<Row> rows = spark.table(name);
    Optional<TablePartitions> partitions = TablePartitions.of(name, rows);
    if (partitions.isEmpty()) {
      landing.replaceAll(rows);
      return;
    }
    Map<String, Landing.Part> before = new HashMap<>();
    landing.manifest().parts().stream()
        .filter(landing::isIntact)
        .forEach(part -> before.put(part.name(), part));
    List<Landing.Part> parts = new ArrayList<>();
    List<TablePartitions.Partition> changed = new ArrayList<>();
    for (TablePartitions.Partition partition : partitions.get().list()) {
      Landing.Part part = before.get(partition.name());
      if (part != null && part.version().equals(partition.version())) {
        parts.add(part);
      } else {
        changed.add(partition);
      }
    }
    if (!changed.isEmpty()) {
      parts.addAll(copy(partitions.get(), changed, landing));
    }
    if (parts.stream().allMatch(part -> part.files() == 0)) {
      // A file without rows tells jobs that the table is empty, and what its columns are.
      landing.replaceAll(rows.limit(0));
    } else if (!Set.copyOf(parts).equals(Set.copyOf(landing.manifest().parts()))) {
      landing.commit("", parts);
    }
  }

  private static List<Landing.Part> copy(
      TablePartitions table, List<TablePartitions.Partition> changed, Landing landing)
      throws IOException {
    String folder = landing.write(table.rows(changed, PART).write().partitionBy(PART));
    Map<String, Long> files =
        landing.written(folder).stream()
            .collect(
                Collectors.groupingBy(
                    path -> path.substring(0, path.indexOf('/')), Collectors.counting()));
    return changed.stream()
        .map(partition -> {
          String below = PART + "=" + partition.id();
          return new Landing.Part(
              partition.name(),
              folder + "/" + below,
              files.getOrDefault(below, 0L).intValue(),
              partition.version(),
              null,
              false);
        })
        .toList();
  }

  /** An Iceberg table of the project's catalog, or else whatever Spark finds under the name. */
  private String resolve(SparkSession spark, Settings settings) {
    if (settings.catalog().isEmpty()
        || table.replaceAll("`[^`]*`", "").split("\\.", -1).length != 2) {
      return table;
    }
    String prefix = "spark.sql.catalog." + CATALOG;
    spark.conf().set(prefix, "org.apache.iceberg.spark.SparkCatalog");
    spark.conf().set(prefix + ".warehouse", Locations.qualified(settings.warehouse()));
    settings.catalog().forEach((key, value) -> spark.conf().set(prefix + "." + key, value));
    return spark.catalog().tableExists(CATALOG + "." + table) ? CATALOG + "." + table : table;
  }
}
