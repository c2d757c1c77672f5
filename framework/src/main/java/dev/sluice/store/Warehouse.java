package dev.sluice.store;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.transform.Layout;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.jspecify.annotations.Nullable;

/** A project's tables. Looking for one creates nothing, not even the warehouse. */
public final class Warehouse implements AutoCloseable {
  private static final Map<String, String> TABLE_DEFAULTS =
      Map.of(
          TableProperties.FORMAT_VERSION,
          "2",
          TableProperties.PARQUET_COMPRESSION,
          "zstd",
          TableProperties.PARQUET_COMPRESSION_LEVEL,
          "1",
          // A dictionary that outgrows the processor's cache costs more time than it saves space.
          TableProperties.PARQUET_DICT_SIZE_BYTES,
          String.valueOf(64 << 10),
          // A task buffers a row group for each open file, outside Spark's memory accounting.
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
          String.valueOf(48 << 20),
          // Each metadata file lists every snapshot, so together they grow with the square of the
          // commits. A table's past is read from the newest alone.
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          "true");

  private final Settings settings;
  private final Configuration hadoop;
  private final FileReads reads = new FileReads();
  private final Optional<NamedCatalog> named;
  private @Nullable Catalog catalog;

  public Warehouse(Settings settings, Configuration hadoop) {
    this.settings = settings;
    this.hadoop = hadoop;
    this.named =
        settings.catalog().isEmpty()
            ? Optional.empty()
            : Optional.of(new NamedCatalog(settings, hadoop));
  }

  /** The table as it is now. Later commits do not change what the result shows. */
  public Optional<StoredTable> find(TableName name) {
    return load(name).filter(StoredTable::isBuilt);
  }

  /**
   * Like {@link #find}, but also a table that has only a past, since its first write was undone.
   */
  public Optional<StoredTable> load(TableName name) {
    Optional<StoredTable> table = loadAnywhere(name);
    named.ifPresent(external -> table.ifPresent(external::requireInWarehouse));
    return table;
  }

  /** The table or view of a name, whoever wrote it and wherever it lies. */
  public CatalogEntry entry(TableName name) {
    Optional<StoredTable> table = loadAnywhere(name);
    return new CatalogEntry(name, table, table.isEmpty() ? views().find(name) : Optional.empty());
  }

  /** Whether this project wrote a table or view, in this warehouse. */
  public boolean owns(CatalogEntry entry) {
    return entry
        .table()
        .filter(table -> named.stream().noneMatch(external -> external.isElsewhere(table)))
        .flatMap(StoredTable::owner)
        .or(() -> entry.view().flatMap(StoredView::owner))
        .filter(owner()::isSameAs)
        .isPresent();
  }

  /** Starts a write to a table as it was found, or to a new one if it was not. */
  public PendingWrite begin(TableName name, Optional<StoredTable> live, Layout layout) {
    Optional<StoredTable> start = live.or(() -> load(name));
    if (start.isPresent()) {
      StoredTable table = start.get();
      if (live.isEmpty() && table.isBuilt()) {
        throw new ConflictException(name, null);
      }
      return new PendingWrite(
          name,
          table.operations(),
          live,
          table.committed(),
          table.metadata(),
          owner(),
          layout,
          reads);
    }
    Schema schema = SparkSchemaUtil.convert(layout.schema());
    Map<String, String> properties = new HashMap<>(TABLE_DEFAULTS);
    if (schema.findField(Layout.FILE) != null) {
      // Iceberg keeps bounds for the first hundred columns only, and corrections look rows up by
      // this one.
      properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + Layout.FILE, "full");
    }
    try {
      BaseTransaction creation =
          (BaseTransaction)
              catalogWithDatabase(name)
                  .buildTable(identifier(name), schema)
                  .withPartitionSpec(Layouts.spec(schema, layout))
                  .withLocation(folder(name).map(zone -> zone + "/" + name.name()).orElse(null))
                  .withProperties(properties)
                  .createTransaction();
      return new PendingWrite(
          name,
          creation.underlyingOps(),
          live,
          null,
          creation.currentMetadata(),
          owner(),
          layout,
          reads);
    } catch (AlreadyExistsException e) {
      throw new ConflictException(name, e);
    }
  }

  /** The names of a zone's tables and views, whoever wrote them. */
  public List<TableName> list(Zone zone) {
    Namespace database = Namespace.of(settings.database(zone));
    try {
      return Stream.concat(
              existingCatalog().stream().flatMap(tables -> tables.listTables(database).stream()),
              views().list(database).stream())
          .map(identifier -> new TableName(zone, identifier.name()))
          .sorted()
          .toList();
    } catch (NoSuchNamespaceException e) {
      return List.of();
    }
  }

  /** Whom the tables that this project writes belong to. */
  public Owner owner() {
    return Owner.of(settings);
  }

  public Revisions revisions(StoredTable table) {
    return new Revisions(this, table);
  }

  public Housekeeping housekeeping(StoredTable table, boolean dryRun) {
    return new Housekeeping(this, table, dryRun);
  }

  /**
   * Makes a warehouse that was moved or copied work where it is, and returns where it came from.
   */
  public Optional<String> relocate() {
    if (named.isPresent()) {
      throw new InvalidProjectException(
          "sluice.conf: only a warehouse with the embedded catalog can be relocated. For another"
              + " catalog, use Iceberg's procedures rewrite_table_path and register_table.");
    }
    return EmbeddedCatalog.relocate(settings.warehouse());
  }

  public Views views() {
    return new Views(this);
  }

  @Override
  public synchronized void close() throws IOException {
    reads.close();
    if (catalog instanceof Closeable open) {
      open.close();
    }
  }

  TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(settings.database(name.zone()), name.name());
  }

  Optional<Catalog> existingCatalog() {
    return named.isEmpty() && !EmbeddedCatalog.exists(settings.warehouse())
        ? Optional.empty()
        : Optional.of(catalog());
  }

  /** The embedded catalog needs no database to be created; the others do. */
  Catalog catalogWithDatabase(TableName name) {
    Namespace database = identifier(name).namespace();
    if (named.isPresent()
        && catalog() instanceof SupportsNamespaces databases
        && !databases.namespaceExists(database)) {
      try {
        databases.createNamespace(
            database, folder(name).map(zone -> Map.of("location", zone)).orElse(Map.of()));
      } catch (RuntimeException e) {
        // Each catalog has its own way to say that another writer was quicker.
        if (!databases.namespaceExists(database)) {
          throw e;
        }
      }
    }
    return catalog();
  }

  boolean isEmbedded() {
    return named.isEmpty();
  }

  private Optional<StoredTable> loadAnywhere(TableName name) {
    try {
      return existingCatalog()
          .map(found ->
              new StoredTable(
                  name,
                  ((HasTableOperations) found.loadTable(identifier(name))).operations(),
                  reads));
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  private Optional<String> folder(TableName name) {
    return named.flatMap(external -> external.folder(name.zone()));
  }

  private synchronized Catalog catalog() {
    if (catalog == null) {
      EmbeddedCatalog.requireAlone(settings, hadoop);
      catalog =
          named
              .map(NamedCatalog::open)
              .orElseGet(() -> EmbeddedCatalog.open(settings.warehouse(), hadoop));
    }
    return catalog;
  }
}
