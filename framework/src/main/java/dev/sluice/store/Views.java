package dev.sluice.store;

import dev.sluice.plan.Consumed;
import dev.sluice.project.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.view.View;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A project's views, as Iceberg views that other engines can read. */
public final class Views {
  private final Warehouse warehouse;

  Views(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  public Optional<StoredView> find(TableName name) {
    try {
      return catalog().map(views -> stored(name, views.loadView(warehouse.identifier(name))));
    } catch (NoSuchViewException | UnsupportedOperationException e) {
      // A JDBC catalog has no views unless it is told to.
      return Optional.empty();
    }
  }

  /**
   * Creates or replaces a view. A table of its name gives way; its files stay on disk.
   *
   * @param sql the query with tables as jobs name them
   * @param catalogSql the query with tables as the catalog names them
   * @throws ConflictException if another writer got there first
   */
  public void store(
      TableName name,
      String sql,
      String catalogSql,
      StructType columns,
      TableState state,
      Descriptions descriptions) {
    Catalog tables = warehouse.catalogWithDatabase(name);
    if (catalog().isEmpty()) {
      throw new IllegalStateException(
          "the catalog cannot store views. Make the job ephemeral or a table.");
    }
    StructType described = new StructType();
    for (StructField column : columns.fields()) {
      described =
          described.add(
              Optional.ofNullable(descriptions.column(column.name()))
                  .map(column::withComment)
                  .orElse(column));
    }
    Optional<StoredView> live = find(name);
    ViewVersion version =
        new ViewVersion(
            state.stamp().runId(),
            System.currentTimeMillis(),
            sql,
            catalogSql,
            SchemaParser.toJson(SparkSchemaUtil.convert(described)),
            warehouse
                .find(name)
                .map(table -> table.metadata().metadataFileLocation())
                .orElse(null));
    ViewVersion.All past = live.map(StoredView::past).orElse(ViewVersion.All.NONE);
    if (tables.tableExists(warehouse.identifier(name))) {
      tables.dropTable(warehouse.identifier(name), false);
    }
    replace(
        name,
        version,
        live.filter(view -> view.sql().equals(sql)).isPresent() ? past : past.with(version),
        state,
        descriptions.table());
  }

  /** Restores what a view was before its last definition. The next run judges its checks again. */
  public void rollBack(TableName name, StoredView view) {
    List<ViewVersion> versions = view.past().versions();
    if (versions.size() > 1) {
      reinstate(
          name,
          new ViewVersion.All(versions.subList(1, versions.size()), view.past().complete()),
          view.state().orElseThrow().stamp());
      return;
    }
    Optional<String> table =
        Optional.ofNullable(versions.get(0).formerTable()).map(file -> formerTable(name, file));
    drop(name);
    table.ifPresent(file ->
        warehouse.catalogWithDatabase(name).registerTable(warehouse.identifier(name), file));
  }

  /** Brings back the view that a table's first write replaced, if it replaced one. */
  void restore(StoredTable table) {
    ViewVersion.All past = past(table.name(), table.metadata().properties());
    if (!past.versions().isEmpty()) {
      warehouse
          .catalogWithDatabase(table.name())
          .dropTable(warehouse.identifier(table.name()), false);
      reinstate(
          table.name(),
          past,
          new Stamp(
              past.versions().get(0).runId(),
              "view",
              table.state().orElseThrow().stamp().sampled(),
              ""));
    }
  }

  private void reinstate(TableName name, ViewVersion.All past, Stamp stamp) {
    replace(
        name,
        past.versions().get(0),
        past,
        TableState.ofView(stamp, new Consumed("", "", Map.of(), "", List.of()), Map.of()),
        "");
  }

  /** In the embedded catalog a view has its table's folder, which may have been relocated since. */
  private String formerTable(TableName name, String file) {
    return warehouse.isEmbedded()
        ? catalog().orElseThrow().loadView(warehouse.identifier(name)).location()
            + file.substring(file.lastIndexOf("/metadata/"))
        : file;
  }

  private static ViewVersion.All past(TableName name, Map<String, String> properties) {
    return Optional.ofNullable(properties.get(ViewVersion.PROPERTY))
        .map(json -> StoredJson.parse(json, ViewVersion.All.class, name))
        .orElse(ViewVersion.All.NONE);
  }

  public void claim(TableName name) {
    catalog()
        .orElseThrow()
        .loadView(warehouse.identifier(name))
        .updateProperties()
        .set(Owner.PROPERTY, StoredJson.of(warehouse.owner()))
        .commit();
  }

  /** Makes room for a table of that name. */
  public void drop(TableName name) {
    catalog().ifPresent(views -> views.dropView(warehouse.identifier(name)));
  }

  List<TableIdentifier> list(Namespace database) {
    try {
      return catalog().map(views -> views.listViews(database)).orElse(List.of());
    } catch (UnsupportedOperationException e) {
      return List.of();
    }
  }

  private static StoredView stored(TableName name, View view) {
    Map<String, String> properties = view.properties();
    ViewVersion.All past = past(name, properties);
    return new StoredView(
        past.versions().stream().findFirst().map(ViewVersion::sql).orElse(""),
        TableState.in(properties, name),
        Descriptions.of(properties, view.schema()),
        Owner.in(properties, name),
        past);
  }

  private void replace(
      TableName name, ViewVersion version, ViewVersion.All past, TableState state, String comment) {
    TableIdentifier identifier = warehouse.identifier(name);
    try {
      catalog()
          .orElseThrow()
          .buildView(identifier)
          .withSchema(SchemaParser.fromJson(version.columns()))
          .withDefaultNamespace(identifier.namespace())
          .withQuery("spark", version.catalogSql())
          .withProperties(
              Map.of(
                  ViewVersion.PROPERTY, StoredJson.of(past),
                  TableState.PROPERTY, StoredJson.of(state),
                  Owner.PROPERTY, StoredJson.of(warehouse.owner()),
                  Descriptions.PROPERTY, comment))
          .createOrReplace();
    } catch (CommitFailedException | AlreadyExistsException e) {
      throw new ConflictException(name, e);
    }
  }

  private Optional<ViewCatalog> catalog() {
    return warehouse
        .existingCatalog()
        .filter(ViewCatalog.class::isInstance)
        .map(ViewCatalog.class::cast);
  }
}
