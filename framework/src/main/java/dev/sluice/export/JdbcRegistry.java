package dev.sluice.export;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The table {@code sluice_exports}, which holds the manifests of the exports in its schema. */
final class JdbcRegistry {
  private static final String NAME = "sluice_exports";

  private final SqlSchema schema;
  private final String target;

  JdbcRegistry(SqlSchema schema, String target) {
    this.schema = schema;
    this.target = target;
  }

  boolean exists() throws SQLException {
    return schema.has(NAME);
  }

  void create(String textType) throws SQLException {
    schema.execute(
        "CREATE TABLE "
            + schema.table(NAME)
            + " (target VARCHAR(255) NOT NULL PRIMARY KEY, revision VARCHAR(40) NOT NULL, manifest "
            + textType
            + " NOT NULL)");
  }

  Optional<Manifest> read() throws SQLException {
    return exists()
        ? schema
            .value(
                "SELECT manifest FROM " + schema.table(NAME) + " WHERE target = ?", List.of(target))
            .map(json -> Manifest.parse(json, row()))
        : Optional.empty();
  }

  void insert(Manifest manifest) throws SQLException {
    schema.update(
        "INSERT INTO " + schema.table(NAME) + " VALUES (?, ?, ?)",
        List.of(target, manifest.revision(), manifest.toJson()));
  }

  /**
   * Replaces a manifest. Its row then stays locked until the transaction ends.
   *
   * @throws Overtaken if another run has replaced it
   */
  void replace(Manifest before, Manifest after) throws SQLException {
    long replaced =
        schema.update(
            "UPDATE "
                + schema.table(NAME)
                + " SET revision = ?, manifest = ? WHERE target = ? AND revision = ?",
            List.of(after.revision(), after.toJson(), target, before.revision()));
    if (replaced == 0) {
      throw new Overtaken();
    }
  }

  String row() {
    return "the row for " + target + " in " + NAME;
  }
}
