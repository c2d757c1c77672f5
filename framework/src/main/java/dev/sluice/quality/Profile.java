package dev.sluice.quality;

import java.util.List;

/** What the columns of a table hold. It quotes values. */
public record Profile(long rows, List<Described> columns) {
  /**
   * One column.
   *
   * @param type its own, and for text the type that all of its values look like
   * @param distinct how many different values there are, NULL aside
   * @param exact whether that number is counted rather than estimated
   * @param range the least and the greatest value, or for text their lengths; may be empty
   * @param ordered whether the bars are ranges of equal width, rather than the commonest values
   * @param checks those that the column passes today, in the syntax of a job's file
   */
  public record Described(
      String name,
      String type,
      long nulls,
      long distinct,
      boolean exact,
      String range,
      boolean ordered,
      List<Bar> bars,
      List<String> checks) {}

  /** How many rows have a value, or lie in a range that starts at it. */
  public record Bar(String label, long rows) {}
}
