package dev.sluice.store;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/** A table whose commits are tried again over those of other writers, but never over a fence. */
final class FencedOperations extends DraftOperations {
  /** Changes whenever files that no version uses are about to be deleted. */
  static final String FENCE = "sluice.fence";

  private final StoredTable start;

  FencedOperations(StoredTable start) {
    super(start.operations(), start.metadata());
    this.start = start;
  }

  @Override
  public TableMetadata current() {
    return start.operations().current();
  }

  @Override
  public TableMetadata refresh() {
    return start.operations().refresh();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata changed) {
    if (!base.property(FENCE, "").equals(start.metadata().property(FENCE, ""))) {
      throw new ValidationException("orphans were deleted meanwhile");
    }
    start.operations().commit(base, changed);
  }
}
