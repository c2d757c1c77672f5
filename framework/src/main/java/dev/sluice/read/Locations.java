package dev.sluice.read;

import java.util.Set;

/** Spells a project's paths for Hadoop. */
public final class Locations {
  private static final Set<String> OBJECT_STORES =
      Set.of("s3", "s3a", "s3n", "gs", "oss", "cos", "cosn", "obs");

  private Locations() {}

  /** Whether a qualified path lies where there are only keys, and no folders. */
  public static boolean isObjectStore(org.apache.hadoop.fs.Path path) {
    return OBJECT_STORES.contains(path.toUri().getScheme());
  }

  /**
   * A path without a scheme is on the project's own disk, whatever Hadoop's default file system is.
   */
  public static String qualified(String location) {
    return location.startsWith("/") ? "file:" + location : location;
  }

  /** Whether a path is on this machine's disk without saying so, as a {@code file:} URI would. */
  public static boolean isPlainPath(String location) {
    return location.startsWith("/");
  }
}
