package dev.sluice.project;

import java.util.Optional;

/** The version of all that Sluice stores besides Iceberg's own files. */
public final class StoredFormat {
  public static final int VERSION = 1;

  /** The key under which each stored JSON object names its version. */
  public static final String KEY = "format";

  private StoredFormat() {}

  /**
   * Lets only what this Sluice understands be read.
   *
   * @throws InvalidProjectException if it is newer
   */
  public static void require(int version, Object what) {
    Optional<String> refusal = refusal(version, what);
    if (refusal.isPresent()) {
      throw new InvalidProjectException(refusal.get());
    }
  }

  /** Why something cannot be read, if it is newer. */
  public static Optional<String> refusal(int version, Object what) {
    return version <= VERSION
        ? Optional.empty()
        : Optional.of(
            what
                + " was written by a newer Sluice, in format "
                + version
                + ". Upgrade Sluice to use it.");
  }
}
