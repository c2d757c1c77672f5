package dev.sluice.store;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Settings;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.read.Locations;
import dev.sluice.read.Secrets;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Driver;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;

/** The catalog that {@code sluice.conf} names, and where its tables belong. */
final class NamedCatalog {
  private static final List<String> TYPES =
      List.of("hive", "jdbc", "rest", "glue", "nessie", "bigquery");

  private final Settings settings;
  private final Configuration hadoop;
  private final String type;

  NamedCatalog(Settings settings, Configuration hadoop) {
    this.settings = settings;
    this.hadoop = hadoop;
    String implementation = settings.catalog().get(CatalogProperties.CATALOG_IMPL);
    this.type =
        (implementation == null
                ? settings.catalog().getOrDefault("type", "hive")
                : implementation.replaceAll(".*\\.|Catalog$", ""))
            .toLowerCase(Locale.ROOT);
  }

  /**
   * Connects.
   *
   * @throws InvalidProjectException if the catalog could lose a commit, or is not named fully
   */
  Catalog open() {
    requireSafe();
    Map<String, String> properties = new HashMap<>(settings.catalog());
    properties.putIfAbsent(CatalogProperties.WAREHOUSE_LOCATION, root());
    if (type.equals("jdbc")) {
      // A driver registers when it is loaded, and DriverManager does not load spark-submit's jars.
      ServiceLoader.load(Driver.class).forEach(driver -> {});
      Secrets.silenceDrivers();
    }
    try {
      return CatalogUtil.buildIcebergCatalog("sluice", properties, hadoop);
    } catch (RuntimeException e) {
      // The cause is dropped, since it would take the URI and its password into the log.
      throw new IllegalStateException(
          "the catalog cannot be reached: "
              + new Secrets(settings.catalog()).hide(Failures.describe(e)));
    }
  }

  /**
   * The folder of a zone's tables, wherever the catalog's own default leads. A REST catalog chooses
   * for itself.
   */
  Optional<String> folder(Zone zone) {
    return type.equals("rest")
        ? Optional.empty()
        : Optional.of(root() + "/" + settings.database(zone));
  }

  /** Refuses a table that another warehouse holds, since a write to it would go there. */
  void requireInWarehouse(StoredTable table) {
    if (table.state().isPresent() && isElsewhere(table)) {
      throw new InvalidProjectException(
          "sluice.conf: the catalog has "
              + table.name()
              + " in "
              + table.metadata().location()
              + ", and the warehouse is "
              + root()
              + ". If that was copied or moved, its tables still point to the original: name that"
              + " one. To build another warehouse in the same catalog, set a namespace.");
    }
  }

  /** The remedy, if a commit failed because a Hive metastore will not have the table's columns. */
  static Optional<RuntimeException> refusalOfColumns(TableName table, RuntimeException failure) {
    if (ExceptionUtils.getThrowableList(failure).stream()
        .map(cause -> String.valueOf(cause.getMessage()))
        .noneMatch(text -> text.contains("have types incompatible with the existing columns"))) {
      return Optional.empty();
    }
    RuntimeException refusal =
        new IllegalStateException(
            "the Hive metastore refuses to move, remove or retype columns of "
                + table
                + ". Set hive.metastore.disallow.incompatible.col.type.changes=false in the"
                + " metastore's hive-site.xml, and restart it.");
    // As a cause, it would be reported in place of the remedy.
    refusal.addSuppressed(failure);
    return Optional.of(refusal);
  }

  boolean isElsewhere(StoredTable table) {
    String location = new Path(table.metadata().location()).toString();
    return folder(table.name().zone()).filter(zone -> !location.startsWith(zone + "/")).isPresent();
  }

  private void requireSafe() {
    Map<String, String> properties = settings.catalog();
    if (type.equals("hadoop")) {
      throw new InvalidProjectException(
          "sluice.conf: Iceberg's Hadoop catalog can lose commits. Remove the catalog setting to"
              + " use the embedded one, or choose hive, jdbc, rest or glue.");
    }
    if (!properties.containsKey(CatalogProperties.CATALOG_IMPL) && !TYPES.contains(type)) {
      throw new InvalidProjectException(
          "sluice.conf: " + Spelling.unknown("catalog type", type, TYPES));
    }
    // Without an address, Hive would create a metastore of its own in the working directory.
    boolean siteNamesIt =
        type.equals("hive")
            && (hadoop.get("hive.metastore.uris") != null
                || hadoop.getResource("hive-site.xml") != null);
    if (type.matches("hive|jdbc|rest")
        && properties.getOrDefault(CatalogProperties.URI, "").isBlank()
        && !siteNamesIt) {
      throw new InvalidProjectException("sluice.conf: a " + type + " catalog needs a uri.");
    }
  }

  /** With its host, so that an engine with another default file system finds the tables. */
  private String root() {
    Path root = new Path(Locations.qualified(settings.warehouse()));
    try {
      return (root.toUri().getAuthority() == null
              ? root.getFileSystem(hadoop).makeQualified(root)
              : root)
          .toString()
          .replaceFirst("/$", "");
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot open the warehouse " + root + ": " + e.getMessage(), e);
    }
  }
}
