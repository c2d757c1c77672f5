package dev.sluice.store;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The comments on a table and its columns. A stored column without one has empty text. */
public record Descriptions(String table, Map<String, String> columns) {
  static final String PROPERTY = "comment";

  static Descriptions of(Map<String, String> properties, Schema schema) {
    return new Descriptions(
        properties.getOrDefault(PROPERTY, ""),
        schema.columns().stream()
            .collect(
                Collectors.toMap(
                    column -> column.name().toLowerCase(Locale.ROOT),
                    column -> Objects.requireNonNullElse(column.doc(), ""))));
  }

  /** Whether these stored comments are the wanted ones, which may name other columns too. */
  public boolean follow(Descriptions wanted) {
    return table.equals(wanted.table)
        && columns.entrySet().stream()
            .allMatch(own -> own.getValue().equals(wanted.columns.getOrDefault(own.getKey(), "")));
  }

  /** The comment on a column, whose name the keys hold in lower case. */
  @Nullable String column(String name) {
    return columns.get(name.toLowerCase(Locale.ROOT));
  }
}
