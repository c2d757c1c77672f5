package dev.sluice.store;

import dev.sluice.plan.Consumed;
import dev.sluice.project.TableName;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Sluice commits with a table's rows.
 *
 * @param checks how many rows failed each check, by the fingerprint of the check's definition
 * @param ledger the name of the list of consumed raw files in the metadata folder, if there is one
 * @param superseded the snapshot that holds the rows which lost deduplication, if there is one
 */
public record TableState(
    Stamp stamp,
    Consumed consumed,
    long rows,
    Map<String, Long> checks,
    @Nullable String ledger,
    @Nullable Long superseded) {
  static final String PROPERTY = "sluice.state";

  /** The state of a view, which has no files. */
  public static TableState ofView(Stamp stamp, Consumed consumed, Map<String, Long> checks) {
    return new TableState(stamp, consumed, 0, checks, null, null);
  }

  /** The state in a snapshot's summary, or in the properties of a table or view. */
  static Optional<TableState> in(Map<String, String> properties, TableName table) {
    return Optional.ofNullable(properties.get(PROPERTY))
        .map(json -> StoredJson.parse(json, TableState.class, table));
  }
}
