package dev.sluice.quality;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * What a probe found.
 *
 * @param total what a share is tolerated of; counted only when asked
 * @param found what was found, unless it is "so many rows differ". It holds no values from rows.
 * @param gap how far an amount is from the one expected, where nothing is counted
 */
record Finding(
    long failing,
    LongSupplier total,
    Optional<String> found,
    Optional<Supplier<Dataset<Row>>> offenders,
    List<Measurement> measurements,
    Optional<Gap> gap) {
  /** The exact distance between two amounts, and the one that a share is tolerated of. */
  record Gap(BigDecimal size, BigDecimal whole) {}

  /** Some rows of the table offend. */
  static Finding rows(long failing, LongSupplier total, Supplier<Dataset<Row>> offenders) {
    return new Finding(
        failing, total, Optional.empty(), Optional.of(offenders), List.of(), Optional.empty());
  }

  /** So many things offend, which are not the table's own rows. */
  static Finding counted(long failing, LongSupplier total, String found) {
    return new Finding(
        failing, total, Optional.of(found), Optional.empty(), List.of(), Optional.empty());
  }

  /** The table as a whole is as expected, or not. */
  static Finding whole(boolean fine, String found) {
    return counted(fine ? 0 : 1, () -> 1, found);
  }

  /** Two amounts differ. That counts as their gap, rounded up. */
  static Finding apart(Gap gap, String found) {
    long failing =
        gap.size().setScale(0, RoundingMode.UP).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    return new Finding(
        failing, () -> 0, Optional.of(found), Optional.empty(), List.of(), Optional.of(gap));
  }

  Finding showing(Supplier<Dataset<Row>> rows) {
    return new Finding(failing, total, found, Optional.of(rows), measurements, gap);
  }

  Finding with(List<Measurement> values) {
    return new Finding(failing, total, found, offenders, values, gap);
  }

  /** A number for a message, without an exponent or the noise of its last digits. */
  static String number(double value) {
    if (!Double.isFinite(value)) {
      return String.valueOf(value);
    }
    return BigDecimal.valueOf(value)
        .round(new MathContext(15))
        .stripTrailingZeros()
        .toPlainString();
  }
}
