package dev.sluice.store;

import dev.sluice.project.TableName;
import java.util.Optional;

/** What the catalog holds under a name: a table, even if it has only a past, a view, or neither. */
public record CatalogEntry(
    TableName name, Optional<StoredTable> table, Optional<StoredView> view) {}
