package dev.sluice.read;

/** Spells a project's paths for Hadoop. */
public final class Locations {
  private Locations() {}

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
