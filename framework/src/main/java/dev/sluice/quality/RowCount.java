package dev.sluice.quality;

import dev.sluice.project.Section;
import dev.sluice.transform.Fragments;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;

/** The number of rows lies between two bounds. The rows too few or too many are those that fail. */
record RowCount(Bounds bounds) implements Kind, Probe.Scan {
  static RowCount read(Section section) {
    return new RowCount(Bounds.read(section));
  }

  @Override
  public String subject() {
    return "";
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return Optional.of(this);
  }

  @Override
  public String expected() {
    return bounds + " rows";
  }

  @Override
  public Supplier<Finding> ask(Metrics metrics, Optional<Column> where, GatedTable table) {
    LongSupplier count =
        table
            .count()
            .filter(all -> where.isEmpty())
            .<LongSupplier>map(all -> () -> all)
            .orElseGet(() -> metrics.count(where.orElse(functions.lit(true))));
    return () -> {
      long rows = count.getAsLong();
      BigDecimal nearest = bounds.brokenBy((double) rows).orElse(BigDecimal.valueOf(rows));
      return Finding.counted(
          nearest.subtract(BigDecimal.valueOf(rows)).abs().setScale(0, RoundingMode.UP).longValue(),
          nearest::longValue,
          String.format(Locale.ROOT, "found %,d", rows));
    };
  }
}
