package dev.sluice.project;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The five fields of a crontab line, checked. Schedulers differ in the shorthands they know. */
public record Cron(String minutes, String hours, String days, String months, String weekdays) {
  private static final Map<String, String> PRESETS =
      Map.of(
          "@hourly", "0 * * * *",
          "@daily", "0 0 * * *",
          "@weekly", "0 0 * * 0",
          "@monthly", "0 0 1 * *",
          "@yearly", "0 0 1 1 *");
  private static final List<String> MONTHS =
      List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");
  private static final List<String> WEEKDAYS =
      List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN");
  private static final Field MINUTE = new Field("minute", 0, 59, List.of());
  private static final Field HOUR = new Field("hour", 0, 23, List.of());
  private static final Field WEEKDAY = new Field("day of the week", 0, 7, WEEKDAYS);
  private static final int DAY = 24 * 60;
  private static final Pattern TERM =
      Pattern.compile("(?:\\*|(\\w{1,3})(?:-(\\w{1,3}))?)(?:/([1-9]\\d?))?");

  /**
   * Every field becomes {@code *} or a plain list. Weekdays get names: Oozie counts them from 1.
   */
  public static Cron parse(String text) {
    String[] fields = PRESETS.getOrDefault(text, text).strip().split("\\s+", -1);
    if (fields.length != 5) {
      throw new IllegalArgumentException(
          "expected five fields, such as \"0 5 * * *\", found \"" + text + "\"");
    }
    return new Cron(
        MINUTE.expand(fields[0]),
        HOUR.expand(fields[1]),
        new Field("day of the month", 1, 31, List.of()).expand(fields[2]),
        new Field("month", 1, 12, MONTHS).expand(fields[3]),
        WEEKDAY.expand(fields[4]));
  }

  /** The same moments on a clock that is so many minutes ahead, if one line can name them. */
  public Optional<Cron> shifted(int ahead) {
    List<Integer> times =
        HOUR.values(hours)
            .flatMap(hour -> MINUTE.values(minutes).map(minute -> 60 * hour + minute + ahead))
            .boxed()
            .toList();
    int[] newMinutes =
        times.stream().mapToInt(time -> Math.floorMod(time, 60)).distinct().toArray();
    int[] newHours =
        times.stream().mapToInt(time -> Math.floorMod(time, DAY) / 60).distinct().toArray();
    int[] dayShifts =
        times.stream().mapToInt(time -> Math.floorDiv(time, DAY)).distinct().toArray();
    boolean anyDate = days.equals("*") && months.equals("*");
    boolean daysFit =
        (anyDate && weekdays.equals("*"))
            || (dayShifts.length == 1 && (anyDate || dayShifts[0] == 0));
    if (!daysFit || newMinutes.length * newHours.length != times.size()) {
      return Optional.empty();
    }
    return Optional.of(
        new Cron(
            minutes.equals("*") ? minutes : MINUTE.text(IntStream.of(newMinutes)),
            hours.equals("*") ? hours : HOUR.text(IntStream.of(newHours)),
            days,
            months,
            weekdays.equals("*")
                ? weekdays
                : WEEKDAY.text(
                    WEEKDAY.values(weekdays).map(day -> Math.floorMod(day + dayShifts[0], 7)))));
  }

  @Override
  public String toString() {
    return String.join(" ", minutes, hours, days, months, weekdays);
  }

  private record Field(String name, int first, int last, List<String> names) {
    String expand(String text) {
      return text.equals("*") ? text : text(values(text));
    }

    IntStream values(String text) {
      return Arrays.stream(text.split(",", -1)).flatMapToInt(this::term);
    }

    String text(IntStream values) {
      return values
          .sorted()
          .mapToObj(value -> names.isEmpty() ? String.valueOf(value) : names.get(value - first))
          .distinct()
          .collect(Collectors.joining(","));
    }

    private IntStream term(String term) {
      Matcher parts = TERM.matcher(term);
      if (!parts.matches()) {
        throw wrong(term);
      }
      int from = parts.group(1) == null ? first : number(parts.group(1));
      boolean open = parts.group(1) == null || parts.group(3) != null;
      int to = parts.group(2) != null ? number(parts.group(2)) : open ? last : from;
      // Sunday also ends the week.
      int end = to == 0 && from > 0 && names.equals(WEEKDAYS) ? last : to;
      if (from > end) {
        throw new IllegalArgumentException("the range \"" + term + "\" runs backwards.");
      }
      int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
      return IntStream.iterate(from, value -> value <= end, value -> value + step);
    }

    private int number(String text) {
      int value =
          text.matches("\\d+")
              ? Integer.parseInt(text)
              : first + names.indexOf(text.toUpperCase(Locale.ROOT));
      if (value < first || value > last) {
        throw wrong(text);
      }
      return value;
    }

    private IllegalArgumentException wrong(String text) {
      return new IllegalArgumentException(
          "\"" + text + "\" is no " + name + ". Expected " + first + " to " + last + ".");
    }
  }
}
