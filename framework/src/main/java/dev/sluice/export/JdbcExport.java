package dev.sluice.export;

import dev.sluice.project.Located;
import dev.sluice.project.Origin;
import dev.sluice.project.Section;
import dev.sluice.project.Settings;
import dev.sluice.read.Database;
import dev.sluice.transform.Layout;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** {@code type = jdbc}: a table of a database, which changes in one transaction. */
final class JdbcExport implements Target {
  /** PostgreSQL cuts longer names short without a word. */
  private static final String NAME = "[^.\\p{Cntrl}]{1,63}";

  private final Origin origin;
  private final Database database;
  private final String url;
  private final String table;
  private final List<String> roles;

  JdbcExport(Section section, Settings settings) {
    section.require("table");
    this.origin = section.origin();
    this.database = new Database(section);
    this.url = section.text("url").orElse("");
    this.table = section.parsed("table", JdbcExport::qualifiedName).orElse("");
    this.roles = Located.texts(section.list("grant-select")).stream().distinct().sorted().toList();
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public String name() {
    return "the database table " + table;
  }

  @Override
  public String place() {
    return url + " " + table;
  }

  @Override
  public Optional<String> folder() {
    return Optional.empty();
  }

  @Override
  public void check(Layout layout, Consumer<String> mistake) {
    if (Arrays.stream(layout.visible().fieldNames()).anyMatch(JdbcLoad.TASK::equalsIgnoreCase)) {
      mistake.accept("the export needs the name " + JdbcLoad.TASK + " for a column of its own.");
    }
  }

  @Override
  public Replica open(Site site) {
    try {
      return new JdbcReplica(site, database, url, table, roles);
    } catch (SQLException e) {
      throw database.failure("", e);
    }
  }

  private static String qualifiedName(String text) {
    if (!text.matches("(" + NAME + "\\.)?" + NAME)) {
      throw new IllegalArgumentException(
          "expected TABLE or SCHEMA.TABLE, each of 63 characters at most, found \"" + text + "\"");
    }
    if (text.matches("(?i)(.*\\.)?sluice_(exports|load_.*)")) {
      throw new IllegalArgumentException("Sluice keeps its own records under that name.");
    }
    return text;
  }
}
