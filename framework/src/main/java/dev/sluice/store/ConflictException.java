package dev.sluice.store;

import dev.sluice.project.TableName;
import org.jspecify.annotations.Nullable;

/** Another writer committed first. Nothing was written, and the job can be planned again. */
public final class ConflictException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ConflictException(TableName table, @Nullable Exception cause) {
    super("another writer changed " + table + " first", cause);
  }
}
