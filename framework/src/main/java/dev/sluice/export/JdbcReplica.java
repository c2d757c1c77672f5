package dev.sluice.export;

import dev.sluice.plan.Fingerprint;
import dev.sluice.read.Database;
import dev.sluice.read.ExtractionFailed;
import dev.sluice.report.TextReport;
import dev.sluice.transform.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An export in a database. Tasks fill a load table side by side. One transaction then replaces the
 * changed partitions from it, counts the rows, grants access and records the manifest.
 */
final class JdbcReplica implements Replica {
  private static final String UNDEFINED_OBJECT = "42704";

  private final Site site;
  private final Database database;
  private final String url;
  private final String table;
  private final List<String> roles;
  private final Exporter owner;
  private final String loads;
  private final Connection connection;
  private final SqlSchema schema;
  private final JdbcRegistry registry;
  private boolean exists;

  private interface Work<T> {
    T run() throws SQLException;
  }

  JdbcReplica(Site site, Database database, String url, String name, List<String> roles)
      throws SQLException {
    int dot = name.indexOf('.');
    this.site = site;
    this.database = database;
    this.url = url;
    this.table = name.substring(dot + 1);
    this.roles = roles;
    this.owner = Exporter.of(site, "jdbc");
    this.loads = "sluice_load_" + Fingerprint.of(List.of(owner.id(), table)).substring(0, 16) + "_";
    this.connection = database.connectToWrite();
    this.schema =
        new SqlSchema(connection, dot < 0 ? Optional.empty() : Optional.of(name.substring(0, dot)));
    this.registry = new JdbcRegistry(schema, table);
  }

  /** Times within JSON are in the project's zone. */
  @Override
  public String encoding() {
    return "jdbc " + site.settings().timeZone();
  }

  @Override
  public Optional<Manifest> manifest() {
    // In this order, a table that a racing run has just created is not taken for a stranger's.
    exists = transaction(() -> schema.has(table));
    Optional<Manifest> manifest = transaction(registry::read);
    if (manifest.isEmpty() && exists) {
      throw new ExportFailed(
          "the database already has a table "
              + table
              + " that no export wrote. Choose another name.");
    } else if (manifest.isPresent() && !manifest.get().owner().id().equals(owner.id())) {
      throw manifest.get().owner().refusal(table, "drop it and delete " + registry.row());
    }
    return manifest;
  }

  /** A racing run may be first with either step, which is as good. */
  @Override
  public void claim() {
    unless(
        registry::exists,
        () -> {
          registry.create(SqlTypes.name(DataTypes.StringType, url));
          return true;
        });
    unless(
        () -> registry.read().isPresent(),
        () -> {
          registry.insert(Manifest.blank(owner));
          return true;
        });
  }

  /** To drop or empty the table is the way to have it written again. */
  @Override
  public java.util.function.Predicate<Manifest.Part> intact(Manifest manifest) {
    exists = transaction(() -> schema.has(table));
    boolean hasRows = exists && transaction(() -> schema.hasRows(table));
    return part -> hasRows || part.rows() == 0;
  }

  @Override
  public boolean advance(Change change) {
    if (exists && !change.isDue(roles)) {
      // Load tables of runs that were killed, or that have nothing left to do either.
      transaction(() -> schema.tables(loads)).forEach(this::drop);
      return false;
    }
    if (change.stale().isEmpty()) {
      return transaction(() -> swap(change, List.of(), Optional.empty()));
    }
    String load = loads + FileNames.newAttempt();
    StructType columns = change.table().layout().visible();
    // If a crash of the server empties an unlogged table, the count of rows fails the export.
    String kind = Database.isPostgres(url) ? "UNLOGGED TABLE" : "TABLE";
    transaction(() -> create(kind, load, columns.add(JdbcLoad.TASK, DataTypes.LongType)));
    try {
      return site.withSpark(
          Map.of(),
          spark -> {
            String attempts =
                JdbcLoad.copy(change.rows(spark), database, schema.table(load)).stream()
                    .map(String::valueOf)
                    .collect(Collectors.joining(", "));
            String loaded =
                schema.table(load)
                    + " WHERE "
                    + schema.quoted(JdbcLoad.TASK)
                    + " IN ("
                    + attempts
                    + ")";
            List<Manifest.Part> parts = change.expected(spark);
            return transaction(() -> swap(change, parts, Optional.of(loaded)));
          });
    } finally {
      drop(load);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw database.failure("", e);
    }
  }

  private boolean swap(Change change, List<Manifest.Part> written, Optional<String> loaded)
      throws SQLException {
    Manifest before = change.before();
    Manifest after = change.after(written, List.of(), roles);
    // This only takes the lock. Some databases commit when a table is created, so the news waits.
    registry.replace(before, before);
    limitWaits();
    boolean created = !exists || (change.changesRows() && clear(change));
    Layout layout = change.table().layout();
    // An index is built faster from the rows, but on some databases building it would commit them.
    if (created) {
      create("TABLE", table, layout.visible());
      if (!Database.isPostgres(url)) {
        index(layout);
      }
    }
    if (loaded.isPresent()) {
      String columns = schema.quoted(List.of(layout.visible().fieldNames()));
      schema.execute(
          "INSERT INTO "
              + schema.table(table)
              + " ("
              + columns
              + ") SELECT "
              + columns
              + " FROM "
              + loaded.get());
    }
    if (created && Database.isPostgres(url)) {
      index(layout);
    }
    if (change.changesRows()) {
      long rows = schema.count(table);
      if (rows != after.rows()) {
        throw ExportFailed.miscounted("the new " + table, rows, after.rows());
      }
    }
    grant(created ? List.of() : before.readers());
    registry.replace(before, after);
    return true;
  }

  /** DDL would wait for ever behind an idle reader, and every later reader behind the DDL. */
  private void limitWaits() throws SQLException {
    if (Database.isPostgres(url)) {
      schema.execute("SET LOCAL lock_timeout = '1min'");
    }
  }

  /** Removes the rows that go. Returns whether the table went with them. */
  private boolean clear(Change change) throws SQLException {
    Manifest before = change.before();
    long rows = schema.count(table);
    if (rows != 0 && rows != before.rows()) {
      throw new ExportFailed(
          table
              + " has "
              + TextReport.count(rows, "row")
              + " where the export left "
              + TextReport.count(before.rows(), "row")
              + ", so someone else writes to it. Empty or drop it, and the next run writes it"
              + " again.");
    }
    StructType columns = change.table().layout().visible();
    if (!change.reshapes()) {
      for (Manifest.Part part : change.gone()) {
        delete(part, change.shape().partitionBy(), columns);
      }
      return false;
    }
    List<String> old = before.shape().columns();
    if (before.unwritten()
        || !before.shape().partitionBy().equals(change.shape().partitionBy())
        || !change.shape().columns().containsAll(old)) {
      schema.execute("DROP TABLE " + schema.table(table));
      return true;
    }
    // Columns were only added, so the views and indexes that others have made can stay.
    schema.execute("DELETE FROM " + schema.table(table));
    for (int i = 0; i < columns.size(); i++) {
      if (!old.contains(change.shape().columns().get(i))) {
        schema.execute(
            "ALTER TABLE " + schema.table(table) + " ADD " + definition(columns.fields()[i]));
      }
    }
    return false;
  }

  private void delete(Manifest.Part part, List<String> partitionBy, StructType columns)
      throws SQLException {
    StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    List<@Nullable Object> parameters = new ArrayList<>();
    for (int i = 0; i < partitionBy.size(); i++) {
      String value = part.values().get(i);
      where.add(schema.quoted(partitionBy.get(i)) + (value == null ? " IS NULL" : " = ?"));
      if (value != null) {
        DataType type = columns.apply(partitionBy.get(i)).dataType();
        parameters.add(SqlTypes.parameter(PartitionText.value(value, type), type));
      }
    }
    schema.update("DELETE FROM " + schema.table(table) + where, parameters);
  }

  /** Only what the export granted itself is revoked. */
  private void grant(List<String> granted) throws SQLException {
    for (String role : roles) {
      if (!granted.contains(role)) {
        schema.execute("GRANT SELECT ON " + schema.table(table) + " TO " + schema.quoted(role));
      }
    }
    for (String role : granted) {
      if (!roles.contains(role)) {
        revoke(role);
      }
    }
  }

  /**
   * A role that was dropped meanwhile has nothing to lose, and must not stop the export for good.
   */
  private void revoke(String role) throws SQLException {
    java.sql.Savepoint start = connection.setSavepoint();
    try {
      schema.execute("REVOKE SELECT ON " + schema.table(table) + " FROM " + schema.quoted(role));
    } catch (SQLException e) {
      if (!UNDEFINED_OBJECT.equals(e.getSQLState())) {
        throw e;
      }
      connection.rollback(start);
    }
  }

  private void index(Layout layout) throws SQLException {
    if (!layout.partitionBy().isEmpty()) {
      schema.execute(
          "CREATE INDEX "
              + schema.quoted("sluice_partitions_" + FileNames.newAttempt())
              + " ON "
              + schema.table(table)
              + " ("
              + schema.quoted(layout.partitionBy())
              + ")");
    }
  }

  private boolean create(String kind, String name, StructType columns) throws SQLException {
    schema.execute(
        Arrays.stream(columns.fields())
            .map(this::definition)
            .collect(
                Collectors.joining(", ", "CREATE " + kind + " " + schema.table(name) + " (", ")")));
    return true;
  }

  private String definition(StructField column) {
    return schema.quoted(column.name()) + " " + SqlTypes.name(column.dataType(), url);
  }

  /** A load table that stays does no harm, and the next run drops it. */
  private void drop(String load) {
    try {
      transaction(() -> {
        limitWaits();
        return schema.update("DROP TABLE " + schema.table(load), List.of());
      });
    } catch (ExtractionFailed e) {
      LoggerFactory.getLogger(JdbcReplica.class).warn("Cannot drop {}", load, e);
    }
  }

  private void unless(Work<Boolean> done, Work<?> work) {
    try {
      if (!transaction(done)) {
        transaction(work);
      }
    } catch (ExtractionFailed e) {
      if (!transaction(done)) {
        throw e;
      }
    }
  }

  private <T> T transaction(Work<T> work) {
    try (AutoRollback unlessCommitted = connection::rollback) {
      T result = work.run();
      connection.commit();
      return result;
    } catch (SQLException e) {
      throw database.failure("", e);
    }
  }

  private interface AutoRollback extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }
}
