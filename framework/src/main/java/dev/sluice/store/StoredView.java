package dev.sluice.store;

import java.util.Optional;

/**
 * A view as the catalog holds it.
 *
 * @param sql its query with tables as jobs name them
 * @param state nothing if Sluice did not write it
 */
public record StoredView(
    String sql,
    Optional<TableState> state,
    Descriptions descriptions,
    Optional<Owner> owner,
    ViewVersion.All past) {}
