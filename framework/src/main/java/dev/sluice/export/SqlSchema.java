package dev.sluice.export;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The schema of a database that an export writes to. Every name is quoted, and so taken exactly.
 */
final class SqlSchema {
  private final Connection connection;
  private final Optional<String> schema;
  private final String quote;

  SqlSchema(Connection connection, Optional<String> schema) throws SQLException {
    this.connection = connection;
    this.schema = schema;
    this.quote = connection.getMetaData().getIdentifierQuoteString();
  }

  String quoted(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }

  String quoted(List<String> names) {
    return names.stream().map(this::quoted).collect(Collectors.joining(", "));
  }

  String table(String name) {
    return schema.map(given -> quoted(given) + ".").orElse("") + quoted(name);
  }

  boolean has(String table) throws SQLException {
    return tables(table).contains(table);
  }

  /** The tables and views whose names start alike. */
  List<String> tables(String prefix) throws SQLException {
    DatabaseMetaData catalog = connection.getMetaData();
    boolean schemas = catalog.supportsSchemasInTableDefinitions();
    String place = schema.orElse(schemas ? connection.getSchema() : connection.getCatalog());
    String escape = catalog.getSearchStringEscape();
    List<String> names = new ArrayList<>();
    try (ResultSet found =
        catalog.getTables(
            schemas ? connection.getCatalog() : place,
            null,
            prefix.replace(escape, escape + escape) + "%",
            null)) {
      while (found.next()) {
        if (found.getString("TABLE_NAME").startsWith(prefix)
            && (!schemas || Objects.equals(place, found.getString("TABLE_SCHEM")))) {
          names.add(found.getString("TABLE_NAME"));
        }
      }
    }
    return names;
  }

  /** Runs a statement with parameters, and returns how many rows it changed. */
  long update(String sql, List<?> parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return statement.executeUpdate();
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first value of a query's first row. */
  Optional<String> value(String sql, List<?> parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters);
        ResultSet rows = statement.executeQuery()) {
      return rows.next() ? Optional.ofNullable(rows.getString(1)) : Optional.empty();
    }
  }

  long count(String table) throws SQLException {
    return Long.parseLong(value("SELECT COUNT(*) FROM " + table(table), List.of()).orElseThrow());
  }

  boolean hasRows(String table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(1);
      try (ResultSet rows = statement.executeQuery("SELECT 1 FROM " + table(table))) {
        return rows.next();
      }
    }
  }

  private PreparedStatement prepare(String sql, List<?> parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
    return statement;
  }
}
