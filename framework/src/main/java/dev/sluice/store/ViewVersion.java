package dev.sluice.store;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One definition that a view has had.
 *
 * @param time in milliseconds since 1970
 * @param sql its query with tables as jobs name them
 * @param catalogSql the query with tables as the catalog names them
 * @param columns its schema, in Iceberg's JSON
 * @param formerTable the metadata file of the table that gave way to it, if one did
 */
public record ViewVersion(
    String runId,
    long time,
    String sql,
    String catalogSql,
    String columns,
    @Nullable String formerTable) {
  static final String PROPERTY = "sluice.versions";

  /**
   * A view's last definitions, newest first.
   *
   * @param complete whether the last is the view's first
   */
  public record All(List<ViewVersion> versions, boolean complete) {
    static final All NONE = new All(List.of(), true);
    private static final int KEPT = 11;

    All with(ViewVersion newest) {
      return new All(
          Stream.concat(Stream.of(newest), versions.stream()).limit(KEPT).toList(),
          complete && versions.size() < KEPT);
    }
  }
}
