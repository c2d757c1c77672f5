package dev.sluice.store;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Settings;
import dev.sluice.project.Zone;
import dev.sluice.read.Locations;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * Iceberg's JDBC catalog on an SQLite file in the warehouse. Unlike the Hadoop catalog, it loses no
 * commit when processes race.
 */
final class EmbeddedCatalog {
  private static final String DATABASE = "catalog.db";
  private static final String HOME = "catalog.location";

  /** The folder that the tables' paths lead to. */
  record Home(String folder) {}

  private EmbeddedCatalog() {}

  static boolean exists(String warehouse) {
    return Files.exists(folder(warehouse).resolve(HOME));
  }

  /** Refuses two catalogs on one folder, since each would take the other's files for orphans. */
  static void requireAlone(Settings settings, Configuration hadoop) {
    String warehouse = settings.warehouse();
    if (!Locations.qualified(warehouse).startsWith("file:")) {
      return;
    }
    List<String> databases =
        Stream.of(Zone.STAGED, Zone.PUBLISHED).map(settings::database).toList();
    // A first run beside this one makes the catalog before it makes a folder.
    boolean used =
        databases.stream().anyMatch(database -> Files.exists(folder(warehouse).resolve(database)));
    if (used
        && (settings.catalog().isEmpty()
            ? !exists(warehouse) && holdsMetadata(warehouse, databases)
            : exists(warehouse) && holdsTables(warehouse, databases, hadoop))) {
      throw new InvalidProjectException(
          "sluice.conf: the warehouse "
              + warehouse
              + " holds the tables of "
              + (settings.catalog().isEmpty() ? "another catalog" : "the embedded catalog")
              + ". Give each catalog a warehouse or a namespace of its own.");
    }
  }

  private static boolean holdsMetadata(String warehouse, List<String> databases) {
    return databases.stream()
        .flatMap(
            database -> Stream.ofNullable(folder(warehouse).resolve(database).toFile().listFiles()))
        .flatMap(Arrays::stream)
        .anyMatch(table -> new File(table, "metadata").exists());
  }

  private static boolean holdsTables(
      String warehouse, List<String> databases, Configuration hadoop) {
    try (JdbcCatalog catalog = (JdbcCatalog) open(warehouse, hadoop)) {
      return databases.stream().map(Namespace::of).anyMatch(catalog::namespaceExists);
    }
  }

  /** Opens the catalog, creating it if need be. */
  static synchronized Catalog open(String warehouse, Configuration hadoop) {
    try {
      Path folder = Files.createDirectories(folder(warehouse)).toRealPath();
      if (exists(warehouse)) {
        return connect(folder, hadoop);
      }
      // Two first opens at once would both create the catalog's tables. The lock dies with its
      // process.
      try (FileChannel lock = lockFile(folder)) {
        lock.lock();
        Catalog catalog = connect(folder, hadoop);
        settle(folder);
        return catalog;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot open the warehouse " + warehouse + ": " + e, e);
    }
  }

  /** Returns the folder that the warehouse came from, if it was moved or copied. */
  static synchronized Optional<String> relocate(String warehouse) {
    if (!exists(warehouse)) {
      throw new InvalidProjectException("There is no warehouse at " + warehouse + ".");
    }
    try (FileChannel lock = lockFile(folder(warehouse))) {
      lock.lock();
      Path folder = folder(warehouse).toRealPath();
      Optional<String> former = formerFolder(folder);
      if (former.isPresent()) {
        new Relocation(folder, former.get()).run(folder.resolve(DATABASE));
        settle(folder);
      }
      return former;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot relocate the warehouse " + warehouse + ": " + e, e);
    }
  }

  private static FileChannel lockFile(Path folder) throws IOException {
    return FileChannel.open(
        folder.resolve("catalog.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  private static void settle(Path folder) throws IOException {
    Files.move(
        Files.writeString(
            folder.resolve(HOME + ".tmp"), StoredJson.of(new Home(folder.toString()))),
        folder.resolve(HOME),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private static Optional<String> formerFolder(Path folder) throws IOException {
    Path home = folder.resolve(HOME);
    return Files.exists(home)
        ? Optional.of(StoredJson.parse(Files.readString(home), Home.class, home).folder())
            .filter(former -> !former.equals(folder.toString()))
        : Optional.empty();
  }

  private static Catalog connect(Path folder, Configuration hadoop) throws IOException {
    Optional<String> former = formerFolder(folder);
    if (former.isPresent()) {
      throw new InvalidProjectException(
          "The warehouse "
              + folder
              + " was copied or moved from "
              + former.get()
              + ", and its tables still point to files there. To use it where it is now, run sluice"
              + " relocate.");
    }
    org.sqlite.SQLiteConfig sqlite = new org.sqlite.SQLiteConfig();
    sqlite.setBusyTimeout(60_000);
    String uri = "jdbc:sqlite:" + folder.resolve(DATABASE).toUri();
    JdbcCatalog catalog =
        new JdbcCatalog(
            null,
            properties ->
                new org.apache.iceberg.jdbc.JdbcClientPool(1, uri, properties) {
                  // DriverManager does not see a driver in the jar that spark-submit loads.
                  @Override
                  protected java.sql.Connection newClient() {
                    try {
                      return sqlite.createConnection(uri);
                    } catch (java.sql.SQLException e) {
                      throw new org.apache.iceberg.jdbc.UncheckedSQLException(
                          e, "cannot open %s", folder.resolve(DATABASE));
                    }
                  }
                },
            true);
    catalog.setConf(hadoop);
    catalog.initialize(
        "sluice",
        Map.of(
            CatalogProperties.URI,
            uri,
            CatalogProperties.WAREHOUSE_LOCATION,
            "file:" + folder,
            "jdbc.schema-version",
            "V1"));
    return catalog;
  }

  private static Path folder(String warehouse) {
    String location = Locations.qualified(warehouse);
    if (!location.startsWith("file:")) {
      throw new InvalidProjectException(
          "sluice.conf: the embedded catalog is safe only on a local disk, and the warehouse is "
              + warehouse
              + ". Name a catalog, such as catalog { type = hive, uri = \"thrift://…\" }.");
    }
    return Path.of(location.replaceFirst("^file:/*", "/"));
  }
}
