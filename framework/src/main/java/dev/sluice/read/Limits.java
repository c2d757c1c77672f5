package dev.sluice.read;

import java.io.IOException;

/** The sizes beyond which input is refused. */
final class Limits {
  static final int RECORD_CHARACTERS = 64 << 20;
  static final int NESTING = 500;
  static final int ATTRIBUTES = 10_000;

  private Limits() {}

  static IOException recordTooLarge() {
    return new IOException(
        "a record is larger than the limit of " + (RECORD_CHARACTERS >> 20) + " MB");
  }
}
