package dev.sluice.dbt;

import dev.sluice.project.Hocon;
import dev.sluice.project.Origin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A HOCON file that is being written. */
final class Conf {
  /** A key that no job takes, so that Sluice refuses the job until its user has decided. */
  static final String HOLD = "todo";

  private final List<String> lines = new ArrayList<>();
  private final Map<String, List<String>> lists = new LinkedHashMap<>();
  private final Notes notes;

  Conf(Notes notes) {
    this.notes = notes;
  }

  /** Sets a key, unless the value is empty text or an empty list. */
  Conf set(String key, Object value) {
    return value.equals("") || value.equals(List.of()) ? this : line(key + " = " + hocon(value));
  }

  Conf line(String text) {
    lines.add(text);
    return this;
  }

  /** Adds an object to a list, which is written with one on each line. */
  void add(String key, Map<String, Object> object) {
    lists.computeIfAbsent(key, absent -> new ArrayList<>()).add("  " + hocon(object));
  }

  /** Keeps the job from running, since it might write other rows than dbt did. */
  void hold(Origin origin, String reason) {
    notes.fault(origin, reason + " Settle it, and delete \"" + HOLD + "\" from the .conf.");
    set(HOLD, origin + ": " + reason);
  }

  String text() {
    List<String> all = new ArrayList<>(lines);
    lists.forEach((key, items) -> all.add(key + " = [\n" + String.join("\n", items) + "\n]"));
    return String.join("\n", all) + "\n";
  }

  /** An object with its keys and values in turn, which keeps their order. */
  static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }

  static String key(String name) {
    return name.equals("include") ? "\"include\"" : Hocon.value(name);
  }

  static String hocon(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> key(entry.getKey().toString()) + " = " + hocon(entry.getValue()))
          .collect(Collectors.joining(", ", "{ ", " }"));
    } else if (value instanceof List<?> list) {
      return list.stream().map(Conf::hocon).collect(Collectors.joining(", ", "[", "]"));
    }
    return value instanceof String text ? Hocon.value(text) : String.valueOf(value);
  }
}
