package dev.sluice.quality;

import static java.util.stream.Collectors.joining;

import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.project.Spelling;
import dev.sluice.transform.Fragments;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Every hour or day from the column's first to its last has a row. */
record NoGaps(Optional<Located> column, Optional<Period> every) implements Kind.OfColumn {
  private static final int PERIODS_NAMED = 3;
  private static final int PERIODS_LISTED_PER_GAP = 10_000;

  /** Days are those of the project's zone. Hours are elapsed ones, so a day may have 23 or 25. */
  enum Period {
    HOUR,
    DAY
  }

  static NoGaps read(Section section) {
    section.require("every");
    return new NoGaps(Check.column(section), section.choice("every", Period.class));
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return column
        .flatMap(name -> Readings.time(name, table))
        .flatMap(time -> every.map(period -> new Gaps(time, period)));
  }

  private record Gaps(Column time, Period period) implements Probe.Own {
    @Override
    public String expected() {
      return "a row in every " + Spelling.of(period);
    }

    @Override
    public Supplier<Finding> prepare(Dataset<Row> rows, GatedTable table) {
      boolean days = period == Period.DAY;
      long step = days ? 1 : 3600;
      Column start = functions.col("start");
      Column missing = functions.col("missing");
      // One task sorts the periods, of which a year has at most 8,784.
      Dataset<Row> periods =
          rows.select(
                  (days
                          ? functions.unix_date(time.cast(DataTypes.DateType))
                          : functions.unix_seconds(functions.date_trunc("hour", time)))
                      .cast(DataTypes.LongType)
                      .as("start"))
              .where(start.isNotNull())
              .distinct()
              .withColumn(
                  "missing",
                  functions.greatest(
                      functions.lit(0L),
                      functions
                          .floor(
                              functions
                                  .lead(start, 1)
                                  .over(org.apache.spark.sql.expressions.Window.orderBy(start))
                                  .minus(start)
                                  .divide(step))
                          .minus(1)));
      Column each =
          functions.explode(
              functions.sequence(
                  start.plus(step),
                  start.plus(
                      functions
                          .least(missing, functions.lit(PERIODS_LISTED_PER_GAP))
                          .multiply(step)),
                  functions.lit(step)));
      Dataset<Row> gaps =
          periods
              .where(missing.gt(0))
              .select(each.as("start"))
              .orderBy(start)
              .select(
                  (days
                          ? functions
                              .date_from_unix_date(start.cast(DataTypes.IntegerType))
                              .cast(DataTypes.StringType)
                          : functions.date_format(
                              functions.timestamp_seconds(start), "yyyy-MM-dd HH:mmXXX"))
                      .as("missing"));
      return () -> {
        Row sums =
            periods
                .agg(
                    functions.coalesce(functions.sum(missing), functions.lit(0L)),
                    functions.count(start))
                .first();
        long failing = sums.getLong(0);
        long total = failing + sums.getLong(1);
        String found =
            failing == 0
                ? (total == 0 ? "there were no rows to check" : "none is missing")
                : String.format(Locale.ROOT, "%,d of %,d are missing: ", failing, total)
                    + gaps.takeAsList(PERIODS_NAMED).stream()
                        .map(row -> row.getString(0))
                        .collect(joining(", "))
                    + (failing > PERIODS_NAMED ? ", …" : "");
        return Finding.counted(failing, () -> total, found).showing(() -> gaps);
      };
    }
  }
}
