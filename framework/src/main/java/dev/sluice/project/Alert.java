package dev.sluice.project;

import com.typesafe.config.ConfigList;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Who hears of a run, and when.
 *
 * @param includeRows whether values from rows may be sent
 * @param retries how often a failed delivery is tried again
 */
public record Alert(
    Origin origin,
    Destination destination,
    Set<Event> on,
    boolean includeRows,
    Duration timeout,
    int retries) {
  private static final Map<String, Function<Section, Optional<? extends Destination>>> TYPES =
      Map.of(
          "email", Email::read,
          "slack", Destination.Slack::read,
          "telegram", Destination.Telegram::read,
          "webhook", Destination.Webhook::read);

  /** What can happen to a table that is worth a message, the gravest first. */
  public enum Event {
    FAILED,
    BLOCKED,
    WARN,
    RECOVERED
  }

  /** Reads one element of {@code alerts}. */
  static Optional<Alert> read(Section section) {
    section.require("type");
    Set<Event> on =
        section.has("on")
            ? Set.copyOf(section.parsedList("on", Alert::event))
            : Set.of(Event.FAILED, Event.BLOCKED, Event.RECOVERED);
    requireSome(section, "on");
    boolean includeRows = section.flag("include-rows");
    Duration timeout = Duration.ofSeconds(between(section, "timeout-seconds", 1, 600).orElse(10));
    int retries = between(section, "retries", 0, 10).orElse(2);
    // The type decides which other keys are valid.
    return section
        .choice("type", TYPES)
        .flatMap(reader -> {
          Optional<? extends Destination> destination = reader.apply(section);
          section.rejectUnknownKeys();
          return destination.map(
              found -> new Alert(section.origin(), found, on, includeRows, timeout, retries));
        });
  }

  static Optional<Integer> between(Section section, String key, int least, int most) {
    Optional<Integer> number = section.count(key);
    if (number.filter(found -> found < least || found > most).isPresent()) {
      section.problem(key, "\"" + key + "\" must be from " + least + " to " + most + ".");
    }
    return number;
  }

  static void requireSome(Section section, String key) {
    if (section.object().get(key) instanceof ConfigList list && list.isEmpty()) {
      section.problem(key, "\"" + key + "\" takes at least one value.");
    }
  }

  private static Event event(String name) {
    List<String> names = Arrays.stream(Event.values()).map(Spelling::of).toList();
    if (!names.contains(name)) {
      throw new IllegalArgumentException(Spelling.unknown("event", name, names));
    }
    return Event.values()[names.indexOf(name)];
  }
}
