package dev.sluice.dbt;

import dev.sluice.project.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value from a YAML file or from {@code config()}, with the place where it was written.
 *
 * @param content text, a number, a boolean, a list or map of values, or a {@link Computed}
 */
record Value(Origin origin, @Nullable Object content) {
  /** A Jinja expression that is not evaluated yet, and the statements that set its variables. */
  record Computed(String statements, String expression) {}

  /** Plain lists and maps as values, all from one place. */
  static Value of(Origin origin, @Nullable Object plain) {
    if (plain instanceof Map<?, ?> map) {
      Map<String, Value> entries = new LinkedHashMap<>();
      map.forEach((key, inner) -> entries.put(String.valueOf(key), of(origin, inner)));
      return new Value(origin, entries);
    }
    return new Value(
        origin,
        plain instanceof List<?> list
            ? list.stream().map(item -> of(origin, item)).toList()
            : plain);
  }

  boolean isNull() {
    return content == null;
  }

  boolean isMap() {
    return content instanceof Map;
  }

  boolean isList() {
    return content instanceof List;
  }

  /** The entries in the order written; none unless this is a map. */
  Map<String, Value> entries() {
    Map<String, Value> entries = new LinkedHashMap<>();
    if (content instanceof Map<?, ?> map) {
      map.forEach((key, inner) -> entries.put((String) key, (Value) inner));
    }
    return entries;
  }

  Optional<Value> get(String key) {
    return Optional.ofNullable(entries().get(key)).filter(value -> !value.isNull());
  }

  /** The items of a list, for which one value alone may stand. */
  List<Value> items() {
    if (content instanceof List<?> list) {
      return list.stream().map(Value.class::cast).toList();
    }
    return isNull() ? List.of() : List.of(this);
  }

  String text() {
    return String.valueOf(plain());
  }

  List<String> texts() {
    return items().stream().map(Value::text).toList();
  }

  boolean isTrue() {
    return text().strip().matches("(?i)true|1");
  }

  /** Whether there is Jinja anywhere in it. */
  boolean isTemplate() {
    return text().contains("{{") || text().contains("{%");
  }

  /** The same lists and maps, with each other value replaced. */
  Value map(UnaryOperator<Value> leaf) {
    if (isMap()) {
      Map<String, Value> entries = entries();
      entries.replaceAll((key, inner) -> inner.map(leaf));
      return new Value(origin, entries);
    }
    return isList()
        ? new Value(origin, items().stream().map(item -> item.map(leaf)).toList())
        : leaf.apply(this);
  }

  @Nullable Object plain() {
    if (isMap()) {
      Map<String, @Nullable Object> plain = new LinkedHashMap<>();
      entries().forEach((key, inner) -> plain.put(key, inner.plain()));
      return plain;
    }
    return isList() ? items().stream().map(Value::plain).toList() : content;
  }
}
