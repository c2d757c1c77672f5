package dev.sluice.dbt;

import dev.sluice.project.Mistake;
import dev.sluice.project.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Settings in layers, of which later ones win. It remembers which keys were asked for, so that all
 * others can be listed as not converted.
 */
final class Keys {
  private static final Map<String, String> REASONS =
      Map.of(
          "(pre|post)_hook|on_run_(start|end)", "Sluice runs no hooks",
          "schema|database|target_(schema|database)", "a table's zone decides its database",
          "on_schema_change", "new columns are added, and a dropped or retyped one blocks",
          "full_refresh", "an incremental job is rebuilt only when --select names it",
          "description", "the columns of a source have none",
          "file_format|location_root", "tables are Iceberg tables in the warehouse");

  private final List<Map<String, Value>> layers = new ArrayList<>();
  private final Set<String> asked = new HashSet<>();
  private final List<Problem> unknowable = new ArrayList<>();
  private final Evaluator evaluator;
  private final Notes notes;

  Keys(Evaluator evaluator, Notes notes) {
    this.evaluator = evaluator;
    this.notes = notes;
  }

  Keys lay(Map<String, Value> layer) {
    layers.add(layer);
    return this;
  }

  /** Lays the arguments of a script's {@code config()} calls over the rest. */
  Keys lay(Configured script) {
    for (Map<String, Value> call : script.settings()) {
      Map<String, Value> named = new LinkedHashMap<>(call);
      Optional.ofNullable(named.remove(Configured.UNNAMED))
          .flatMap(value -> resolve("config()", value))
          .ifPresent(dictionary -> lay(dictionary.entries()));
      lay(named);
    }
    script
        .conditional()
        .forEach(origin -> unknowable.add(new Problem(origin, "config() depends on a condition.")));
    return this;
  }

  static String spelling(String key) {
    return key.replaceFirst("^\\+\\s*", "").replace('-', '_');
  }

  /** The key's value in every layer that has it, as written. */
  List<Value> written(String key) {
    asked.add(key);
    return peek(key);
  }

  /** The same for a key that is not converted, and so stays among those listed. */
  List<Value> peek(String key) {
    return layers.stream()
        .flatMap(layer -> layer.entrySet().stream())
        .filter(entry -> spelling(entry.getKey()).equals(key))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** The value that counts, as written. */
  Optional<Value> last(String key) {
    return written(key).stream().reduce((earlier, later) -> later).filter(value -> !value.isNull());
  }

  /** The value that counts, with its Jinja worked out. */
  Optional<Value> get(String key) {
    return last(key).flatMap(value -> resolve(key, value)).filter(value -> !value.isNull());
  }

  Optional<String> text(String key) {
    return get(key).map(Value::text).filter(text -> !text.isEmpty());
  }

  /** The values of a key that adds up over the layers, with their Jinja worked out. */
  List<Value> all(String key) {
    return written(key).stream().flatMap(value -> resolve(key, value).stream()).toList();
  }

  /** The items of the lists under these keys, as written. */
  List<Value> items(String... keys) {
    return Arrays.stream(keys)
        .flatMap(key -> written(key).stream())
        .flatMap(value -> value.items().stream())
        .toList();
  }

  boolean isEnabled() {
    return get("enabled").map(Value::isTrue).orElse(true);
  }

  /** The descriptions of all layers. One whose Jinja fails stays as it is written. */
  String description() {
    List<String> texts = new ArrayList<>();
    for (Value value : items("description")) {
      try {
        texts.add(0, evaluator.resolve(value).text().strip());
      } catch (Mistake e) {
        notes.changed(value.origin(), "the description keeps its Jinja: " + e.problem().message());
        texts.add(0, value.text().strip());
      }
    }
    return String.join("\n\n", texts).strip();
  }

  /** Keys that change no row and no test. */
  void ignore(String... keys) {
    asked.addAll(List.of(keys));
  }

  /** The settings asked for whose value only dbt could know. */
  List<Problem> unknowable() {
    return unknowable.stream().distinct().toList();
  }

  /** Lists every key that nothing has asked for. */
  void listRest() {
    for (Map<String, Value> layer : layers) {
      layer.forEach((key, value) -> {
        if (!asked.contains(spelling(key)) && !value.isNull()) {
          notes.left(value.origin(), "\"" + key + "\"" + reason(key) + ".");
        }
      });
    }
  }

  private static String reason(String key) {
    return REASONS.entrySet().stream()
        .filter(reason -> spelling(key).matches(reason.getKey()))
        .map(reason -> ": " + reason.getValue())
        .findFirst()
        .orElse("");
  }

  private Optional<Value> resolve(String key, Value value) {
    try {
      return Optional.of(evaluator.resolve(value));
    } catch (Mistake e) {
      unknowable.add(
          new Problem(value.origin(), key + " cannot be worked out: " + e.problem().message()));
      return Optional.empty();
    }
  }
}
