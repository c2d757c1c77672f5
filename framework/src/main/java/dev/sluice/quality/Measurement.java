package dev.sluice.quality;

/**
 * One value of a metric.
 *
 * @param partition the name of the partition that it is about, or nothing for the table or the run
 * @param anomaly whether an anomaly check found that it stands out
 */
public record Measurement(String metric, String partition, double value, boolean anomaly) {
  public static final String ROWS = "rows";
  public static final String RAW_BYTES = "raw_bytes";
  public static final String DURATION = "duration";

  public static Measurement of(String metric, String partition, double value) {
    return new Measurement(metric, partition, value, false);
  }

  Measurement flagged() {
    return new Measurement(metric, partition, value, true);
  }
}
