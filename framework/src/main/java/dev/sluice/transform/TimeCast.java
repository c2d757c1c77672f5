package dev.sluice.transform;

import dev.sluice.read.Cell;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps. */
final class TimeCast implements Cast {
  private static final long serialVersionUID = 1;
  private static final int SECONDS_PER_DAY = 86_400;
  private static final long FIRST_SECOND = LocalDate.of(1, 1, 1).toEpochDay() * SECONDS_PER_DAY;
  private static final long LAST_SECOND =
      LocalDate.of(10_000, 1, 1).toEpochDay() * SECONDS_PER_DAY - 1;

  private final DataType type;
  private final List<String> formatNames;
  private final ZoneId zone;
  private final boolean round;
  private final transient TimeFormat[] formats;
  private final transient TimeReading reading = new TimeReading();

  // The stretch of local time around the last value in which the zone has one offset.
  private transient long steadyFrom;
  private transient long steadyUntil;
  private transient int steadyOffset;

  // Neighbouring records often bear the same time, such as that of their load.
  private transient char[] lastText = {};
  private transient @Nullable Object lastValue;

  TimeCast(DataType type, List<String> formatNames, ZoneId zone, boolean round) {
    this.type = type;
    this.formatNames = formatNames;
    this.zone = zone;
    this.round = round;
    this.formats =
        formatNames.isEmpty()
            ? new TimeFormat[] {EverydayTime::read}
            : formatNames.stream().map(TimeFormat::named).toArray(TimeFormat[]::new);
  }

  @Override
  public Object convert(Cell cell) throws BadValue {
    // A value that has a type in its file is in no format, and its instant in no zone.
    if (cell.kind() == Cell.Kind.TIME) {
      reading.set(cell.time());
      if (type instanceof DateType && reading.hasOffset) {
        reading.localSecond +=
            zone.getRules().getOffset(Instant.ofEpochSecond(reading.localSecond)).getTotalSeconds();
      }
      return value(cell, "iso");
    }
    if (lastValue != null
        && Arrays.equals(lastText, 0, lastText.length, cell.chars(), 0, cell.length())) {
      return lastValue;
    }
    lastValue = parse(cell);
    if (lastText.length != cell.length()) {
      lastText = new char[cell.length()];
    }
    System.arraycopy(cell.chars(), 0, lastText, 0, lastText.length);
    return lastValue;
  }

  private Object parse(Cell cell) throws BadValue {
    for (int i = 0; i < formats.length; i++) {
      if (formats[i].read(cell, reading)) {
        return value(cell, formatNames.isEmpty() ? "iso" : formatNames.get(i));
      }
    }
    if (formatNames.isEmpty() && EverydayTime.needsFormat(cell)) {
      throw new BadValue(
          cell,
          "is not a valid date that can be read only one way. Give the column a format, such as"
              + " \"dd/MM/yyyy\" or \"MM/dd/yyyy\"");
    }
    throw new BadValue(
        cell,
        formatNames.isEmpty()
            ? "is not a valid "
                + type.simpleString()
                + " (the column's format takes other spellings)"
            : "is not a valid "
                + type.simpleString()
                + " in the format "
                + String.join(" or ", formatNames));
  }

  private Object value(Cell cell, String format) throws BadValue {
    if (reading.localSecond < FIRST_SECOND || reading.localSecond > LAST_SECOND) {
      throw new BadValue(cell, "is outside the years 1 to 9999");
    }
    return type instanceof DateType ? (Object) days(cell, format) : (Object) micros(cell);
  }

  private int days(Cell cell, String format) throws BadValue {
    if (format.startsWith("epoch-")) {
      return (int)
          LocalDate.ofInstant(Instant.ofEpochSecond(reading.localSecond), zone).toEpochDay();
    }
    if (format.equals("iso")
        && !round
        && (reading.localSecond % SECONDS_PER_DAY != 0 || reading.nano != 0)) {
      throw new BadValue(
          cell, "has a time of day, which a date would lose (round = true allows that)");
    }
    return (int) Math.floorDiv(reading.localSecond, SECONDS_PER_DAY);
  }

  private long micros(Cell cell) throws BadValue {
    if (reading.nano % 1000 != 0 && !round) {
      throw new BadValue(
          cell, "is finer than the microseconds that a timestamp keeps (round = true allows that)");
    }
    long second = reading.localSecond;
    if (type instanceof TimestampType) {
      second -= offset(cell);
    } else if (reading.hasOffset || reading.zone != null) {
      second -= offset(cell);
      second += zone.getRules().getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
    }
    return second * 1_000_000 + (reading.nano + 500) / 1000;
  }

  private int offset(Cell cell) throws BadValue {
    if (reading.hasOffset) {
      return reading.offsetSeconds;
    }
    ZoneId named = reading.zone;
    long second = reading.localSecond;
    if (named == null && second >= steadyFrom && second < steadyUntil) {
      return steadyOffset;
    }
    ZoneRules rules = (named == null ? zone : named).getRules();
    LocalDateTime local = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
    List<ZoneOffset> offsets = rules.getValidOffsets(local);
    if (offsets.isEmpty()) {
      throw new BadValue(
          cell, "does not exist in " + (named == null ? zone : named) + ": the clocks skipped it");
    }
    if (named == null) {
      Instant instant = local.toInstant(offsets.get(0));
      ZoneOffsetTransition before = rules.previousTransition(instant.plusSeconds(1));
      ZoneOffsetTransition after = rules.nextTransition(instant);
      steadyFrom =
          before == null
              ? Long.MIN_VALUE
              : (before.isGap() ? before.getDateTimeAfter() : before.getDateTimeBefore())
                  .toEpochSecond(ZoneOffset.UTC);
      steadyUntil =
          after == null ? Long.MAX_VALUE : after.getDateTimeBefore().toEpochSecond(ZoneOffset.UTC);
      steadyOffset = offsets.get(0).getTotalSeconds();
    }
    return offsets.get(0).getTotalSeconds();
  }

  /** Formatters cannot be serialized, so each task builds its own. */
  private Object readResolve() {
    return new TimeCast(type, formatNames, zone, round);
  }
}
