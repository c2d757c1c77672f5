package dev.sluice.scaffold;

import dev.sluice.project.Hocon;
import dev.sluice.read.Cell;
import dev.sluice.transform.CastTrial;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;

/** Whether the values of a field are dates or times, and in which order they give day and month. */
final class Dates {
  private static final List<String> DAYS = List.of("%s/%s/yyyy", "%s-%s-yyyy");
  private static final List<String> TIMES = List.of("", " H:mm[:ss]", " h:mm[:ss] a");

  private static final Pattern CLOCK = Pattern.compile("\\d[:Tt]\\d");

  private final CastTrial everyday = trial(List.of());
  private final Map<String, CastTrial> patterns = new LinkedHashMap<>();
  private boolean timeOfDay;
  private boolean possible = true;

  Dates() {
    for (String day : DAYS) {
      for (String time : TIMES) {
        Stream.of(day.formatted("d", "M") + time, day.formatted("M", "d") + time)
            .forEach(pattern -> patterns.put(pattern, trial(List.of(pattern))));
      }
    }
  }

  private static CastTrial trial(List<String> formats) {
    return new CastTrial(DataTypes.TimestampType, formats, Optional.empty());
  }

  void add(Cell cell) {
    if (possible) {
      everyday.add(cell, false);
      patterns.values().forEach(trial -> trial.add(cell, false));
      patterns.values().removeIf(trial -> !trial.holds());
      possible = everyday.holds() || !patterns.isEmpty();
      timeOfDay = timeOfDay || CLOCK.matcher(cell.toString()).find();
    }
  }

  /** Whether every value so far can be read as a date or a time. */
  boolean possible() {
    return possible;
  }

  /** The type, or text and the reason; nothing if the values are no dates. */
  Optional<Typing> typing() {
    String type = timeOfDay ? "timestamp" : "date";
    List<String> formats = patterns.keySet().stream().map(Hocon::value).toList();
    if (formats.size() > 1) {
      return Optional.of(
          Typing.text(
              "day and month could be either way. Choose with type = %s, format = %s"
                  .formatted(type, String.join(" or ", formats))));
    }
    // The order that these values prove also settles those to come, such as 03/04/2024.
    return formats.size() == 1
        ? Optional.of(Typing.of(type, "format = " + formats.get(0)))
        : Optional.of(Typing.of(type)).filter(found -> possible);
  }
}
