package dev.sluice.dbt;

import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * One use of a generic test in a YAML file.
 *
 * @param name such as {@code unique} or {@code dbt_utils.recency}
 * @param arguments its arguments, with {@code column_name} if it stands under a column
 * @param settings those beside its arguments, and then those under {@code config}
 */
record GenericTest(
    String name, Origin origin, Map<String, Value> arguments, Map<String, Value> settings) {
  private static final Set<String> SETTINGS =
      Set.of(
          "name",
          "description",
          "severity",
          "tags",
          "enabled",
          "where",
          "limit",
          "warn_if",
          "error_if",
          "fail_calc",
          "store_failures",
          "store_failures_as",
          "meta",
          "database",
          "schema",
          "alias");

  /**
   * Reads any of the forms in which dbt takes a test.
   *
   * @throws Mistake if it has none of them
   */
  static GenericTest read(Value entry, Optional<String> column) {
    Map<String, Value> keys = entry.entries();
    String name = entry.text();
    if (keys.containsKey("test_name")) {
      name = Objects.requireNonNull(keys.remove("test_name")).text();
    } else if (keys.size() == 1) {
      name = keys.keySet().iterator().next();
      Value body = Objects.requireNonNull(keys.get(name));
      if (!body.isMap() && !body.isNull()) {
        throw new Mistake(entry.origin(), "its arguments have no names.");
      }
      keys = body.entries();
    } else if (entry.isMap() || entry.isList()) {
      throw new Mistake(entry.origin(), "it has no single name. Check its indentation.");
    }
    Map<String, Value> arguments = new LinkedHashMap<>();
    column.ifPresent(found -> arguments.put("column_name", new Value(entry.origin(), found)));
    Optional<Value> config = Optional.ofNullable(keys.remove("config"));
    Optional<Value> nested = Optional.ofNullable(keys.remove("arguments"));
    Map<String, Value> settings = new LinkedHashMap<>();
    keys.forEach((key, value) -> (SETTINGS.contains(key) ? settings : arguments).put(key, value));
    nested.ifPresent(value -> arguments.putAll(value.entries()));
    config.ifPresent(value -> settings.putAll(value.entries()));
    return new GenericTest(name, entry.origin(), arguments, settings);
  }

  Optional<Value> argument(String key) {
    return Optional.ofNullable(arguments.get(key)).filter(value -> !value.isNull());
  }

  /** Whether it has no arguments but these. */
  boolean hasOnly(String... keys) {
    return Set.of(keys).containsAll(arguments.keySet());
  }

  /** Such as {@code unique(order_id)}. */
  String label() {
    return name + argument("column_name").map(column -> "(" + column.text() + ")").orElse("");
  }
}
