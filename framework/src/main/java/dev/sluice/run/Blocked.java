package dev.sluice.run;

import dev.sluice.read.UnreadableInput;
import dev.sluice.report.RowCounts;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A job's data is stopped. The message says why, and what the user can do. */
final class Blocked extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient RowCounts rows;

  Blocked(String message) {
    this(message, RowCounts.NONE);
  }

  Blocked(String message, RowCounts rows) {
    super(message, null, false, false);
    this.rows = rows;
  }

  /** What an error means if a raw file that cannot be read is behind it. */
  static Optional<Blocked> by(Throwable error) {
    return ExceptionUtils.getThrowableList(error).stream()
        .filter(cause -> cause instanceof UnreadableInput || cause instanceof Blocked)
        .findFirst()
        .map(cause ->
            cause instanceof Blocked blocked
                ? blocked
                : new Blocked("nothing was written.\n  " + cause.getMessage()));
  }

  RowCounts rows() {
    return rows;
  }
}
