package dev.sluice.quality;

import com.amazon.deequ.analyzers.DataTypeInstances;
import com.amazon.deequ.profiles.ColumnProfile;
import com.amazon.deequ.profiles.NumericColumnProfile;
import dev.sluice.transform.Fragments;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import scala.collection.JavaConverters;

/**
 * Deequ's profile of one column, and what it lacks: ranges that have not passed through a double,
 * ranges of times, and histograms of many values.
 */
record ProfiledColumn(StructField field, ColumnProfile profile, long rows) {
  private static final int BARS = 10;
  private static final int COMMONEST = 5;

  /** Deequ's name for NULL in a histogram, which a real text can share. */
  private static final String NULL = "NullValue";

  Column value() {
    return Fragments.named(field.name());
  }

  boolean isText() {
    return field.dataType() instanceof StringType;
  }

  /** Whether it holds numbers, or text that looks like them. */
  boolean isNumeric() {
    return field.dataType() instanceof NumericType
        || (isText() && profile instanceof NumericColumnProfile);
  }

  long nulls() {
    return rows - Math.round(profile.completeness() * rows);
  }

  /** Every value with its rows, the commonest first; nothing if there are many values. */
  Optional<List<Profile.Bar>> values() {
    if (profile.histogram().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        JavaConverters.mapAsJavaMap(profile.histogram().get().values()).entrySet().stream()
            .map(bar ->
                new Profile.Bar(
                    bar.getKey(),
                    bar.getValue().absolute() - (bar.getKey().equals(NULL) ? nulls() : 0)))
            .filter(bar -> bar.rows() > 0)
            .sorted(
                Comparator.comparingLong(Profile.Bar::rows)
                    .reversed()
                    .thenComparing(Profile.Bar::label))
            .toList());
  }

  /** An aggregate: the least and the greatest as text, and then the finite ones as positions. */
  Column ends() {
    Column measured =
        isText()
            ? (isNumeric() ? position() : functions.length(value()))
            : isOrdered() ? value() : functions.lit(null);
    Column finite =
        functions.when(functions.abs(position()).lt(Double.POSITIVE_INFINITY), position());
    // Text is ordered as numbers, and shown as it was written.
    Column shown = isText() && isNumeric() ? value() : measured;
    Column order = isOrdered() || isText() ? measured : functions.lit(0);
    return functions.struct(
        functions.min_by(shown.cast(DataTypes.StringType), order),
        functions.max_by(shown.cast(DataTypes.StringType), order),
        functions.min(finite),
        functions.max(finite));
  }

  /** Asks for what is still to be counted. The result reads the answers. */
  Supplier<Profile.Described> describe(Row ends, Metrics metrics) {
    boolean ordered =
        !ends.isNullAt(2)
            && ends.getDouble(2) < ends.getDouble(3)
            && values().filter(all -> all.size() <= COMMONEST).isEmpty();
    List<Supplier<Profile.Bar>> ranges =
        ordered ? ranges(ends.getDouble(2), ends.getDouble(3), metrics) : List.of();
    Supplier<List<String>> checks = new Suggestions(this, metrics).ask();
    String range =
        ends.isNullAt(0)
            ? ""
            : (isText() && !isNumeric() ? "length " : "")
                + ends.getString(0)
                + (ends.getString(0).equals(ends.getString(1)) ? "" : " to " + ends.getString(1));
    return () ->
        new Profile.Described(
            field.name(),
            field.dataType().catalogString() + (isText() && isNumeric() ? " (numbers)" : ""),
            nulls(),
            values()
                .map(all -> (long) all.size())
                .orElse(Math.min(profile.approximateNumDistinctValues(), rows - nulls())),
            values().isPresent() || nulls() == rows,
            range,
            ordered,
            ordered
                ? ranges.stream().map(Supplier::get).toList()
                : values().orElse(List.of()).stream().limit(COMMONEST).toList(),
            checks.get());
  }

  /** A number, or a time in days or seconds, as a double. Anything else is NULL. */
  Column position() {
    if (field.dataType() instanceof DateType) {
      return functions.unix_date(value()).cast(DataTypes.DoubleType);
    }
    if (field.dataType() instanceof DatetimeType) {
      return value().cast(DataTypes.TimestampType).cast(DataTypes.DoubleType);
    }
    return Readings.as(isNumeric() ? value() : functions.lit(null), DataTypes.DoubleType);
  }

  private boolean isOrdered() {
    return isNumeric() || field.dataType() instanceof DatetimeType;
  }

  private List<Supplier<Profile.Bar>> ranges(double least, double greatest, Metrics metrics) {
    // Ranges that hold unequal numbers of whole values would show peaks and gaps that are not
    // there.
    boolean whole =
        field.dataType() instanceof DateType
            || profile.dataType().equals(DataTypeInstances.Integral());
    double width =
        whole ? Math.ceil((greatest - least + 1) / BARS) : greatest / BARS - least / BARS;
    int count = whole ? (int) Math.ceil((greatest - least + 1) / width) : BARS;
    ZoneId zone = ZoneId.of(metrics.rows().sparkSession().conf().get("spark.sql.session.timeZone"));
    List<Supplier<Profile.Bar>> bars = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      double start = least + i * width;
      Column below =
          i == count - 1 ? position().leq(greatest) : position().lt(least + (i + 1) * width);
      LongSupplier within = metrics.count(position().geq(start).and(below));
      bars.add(() -> new Profile.Bar(label(start, zone), within.getAsLong()));
    }
    return bars;
  }

  private String label(double position, ZoneId zone) {
    if (field.dataType() instanceof DateType) {
      return LocalDate.ofEpochDay((long) position).toString();
    }
    return isNumeric()
        ? Finding.number(position)
        : LocalDateTime.ofInstant(Instant.ofEpochSecond((long) position), zone).toString();
  }
}
