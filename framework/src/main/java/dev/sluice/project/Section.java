package dev.sluice.project;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import com.typesafe.config.ConfigValueType;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * One object of a HOCON file. A getter reports a wrong value as a problem and returns nothing, so
 * that reading goes on and finds the other mistakes. The keys asked for are the valid ones.
 */
public final class Section {

  private final Origin origin;
  private final Path folder;
  private final Problems problems;
  private final Set<String> asked = new TreeSet<>();
  private final Map<String, Sql> rendered = new HashMap<>();
  private ConfigObject object;

  Section(ConfigObject object, Origin origin, Path folder, Problems problems) {
    this.object = object;
    this.origin = origin;
    this.folder = folder;
    this.problems = problems;
  }

  /** Settings that come from no file. Their mistakes are reported at this origin. */
  public static Section of(Config settings, Origin origin, Problems problems) {
    return new Section(settings.root(), origin, Path.of(""), problems);
  }

  public Origin origin() {
    return origin;
  }

  public Origin origin(String key) {
    return value(key).map(value -> originOf(value, origin)).orElse(origin);
  }

  public boolean has(String key) {
    return value(key).isPresent();
  }

  public void problem(String key, String message) {
    problems.add(origin(key), message);
  }

  /** Reports each of the keys that is absent. */
  public void require(String... keys) {
    for (String key : keys) {
      if (!has(key)) {
        problems.add(origin, "\"" + key + "\" is required.");
      }
    }
  }

  public Optional<Located> located(String key) {
    return value(key).flatMap(value -> scalar(key, value));
  }

  public Optional<String> text(String key) {
    return located(key).map(Located::text);
  }

  /** A query, with the place that its errors are reported at. */
  public Optional<Sql> sql(String key) {
    return Optional.ofNullable(rendered.get(key)).or(() -> located(key).map(Section::sql));
  }

  /** Replaces a text by its rendering. That does not make its key a valid one. */
  void render(String key, UnaryOperator<Sql> renderer) {
    ConfigValue value = object.get(key);
    if (value != null && value.valueType() == ConfigValueType.STRING) {
      Located text = new Located((String) value.unwrapped(), originOf(value, origin));
      try {
        Sql sql = renderer.apply(sql(text));
        rendered.put(
            key, text.origin().line() == 0 ? sql : sql(new Located(sql.text(), text.origin())));
        object =
            object.withValue(
                key, ConfigValueFactory.fromAnyRef(sql.text()).withOrigin(value.origin()));
      } catch (Mistake e) {
        throw text.origin().line() == 0 ? e : new Mistake(text.origin(), e.problem().message());
      }
    }
  }

  private static Sql sql(Located text) {
    return new Sql(text.text(), text.origin(), List.of(text.origin().line()));
  }

  /** A list of values, for which one value alone may stand. */
  public List<Located> list(String key) {
    return elements(key).stream().flatMap(value -> scalar(key, value).stream()).toList();
  }

  /** The value as the parser reads it; its IllegalArgumentException words the problem. */
  public <T> Optional<T> parsed(String key, Function<String, T> parser) {
    return located(key).flatMap(value -> parse(key, value, parser));
  }

  public <T> List<T> parsedList(String key, Function<String, T> parser) {
    return list(key).stream().flatMap(value -> parse(key, value, parser).stream()).toList();
  }

  public boolean flag(String key) {
    return choice(
            key,
            Map.of(
                "true", true, "yes", true, "on", true, "false", false, "no", false, "off", false))
        .orElse(false);
  }

  /** A whole number, zero or more. */
  public Optional<Integer> count(String key) {
    return parsed(
        key,
        text -> {
          if (!text.matches("\\d{1,9}")) {
            throw new IllegalArgumentException("expected a whole number, found \"" + text + "\"");
          }
          return Integer.valueOf(text);
        });
  }

  public <T> Optional<T> choice(String key, Map<String, T> choices) {
    Optional<Located> name = located(key);
    name.filter(found -> !choices.containsKey(found.text()))
        .ifPresent(found -> problems.unknown(key, found, choices.keySet()));
    return name.map(found -> choices.get(found.text()));
  }

  public <E extends Enum<E>> Optional<E> choice(String key, Class<E> choices) {
    return choice(
        key,
        Arrays.stream(choices.getEnumConstants())
            .collect(Collectors.toMap(Spelling::of, constant -> constant)));
  }

  public Optional<Section> section(String key) {
    return value(key).flatMap(value -> child(key, value));
  }

  public List<Section> sections(String key) {
    return elements(key).stream().flatMap(value -> child(key, value).stream()).toList();
  }

  /** An object of free-form settings, with nested keys joined by dots. */
  public Map<String, String> settings(String key) {
    Map<String, String> settings = new TreeMap<>();
    section(key)
        .ifPresent(section ->
            section
                .object
                .toConfig()
                .entrySet()
                .forEach(entry -> {
                  String name = String.join(".", ConfigUtil.splitPath(entry.getKey()));
                  scalar(name, entry.getValue())
                      .ifPresent(value -> settings.put(name, value.text()));
                }));
    return Collections.unmodifiableMap(settings);
  }

  /** The same text for the same keys and values, however the file lays them out. */
  public String canonical() {
    return object.withoutKey("description").render(ConfigRenderOptions.concise());
  }

  /** Reports every key that no getter has asked for. */
  public void rejectUnknownKeys() {
    object.forEach((key, value) -> {
      if (!asked.contains(key) && value.valueType() != ConfigValueType.NULL) {
        problems.unknown("key", new Located(key, originOf(value, origin)), asked);
      }
    });
  }

  ConfigObject object() {
    return object;
  }

  private Optional<ConfigValue> value(String key) {
    asked.add(key);
    return Optional.ofNullable(object.get(key))
        .filter(value -> value.valueType() != ConfigValueType.NULL);
  }

  private List<ConfigValue> elements(String key) {
    return value(key)
        .map(value -> value instanceof ConfigList list ? list : List.of(value))
        .orElse(List.of());
  }

  private Optional<Located> scalar(String key, ConfigValue value) {
    Origin place = originOf(value, origin(key));
    if (value instanceof ConfigList
        || value instanceof ConfigObject
        || value.valueType() == ConfigValueType.NULL) {
      problems.add(
          place,
          "\"" + key + "\" takes plain values, found " + Spelling.of(value.valueType()) + ".");
      return Optional.empty();
    }
    // getString keeps a number as it was written, such as 007 or 1.50.
    return Optional.of(new Located(value.atKey("value").getString("value"), place));
  }

  private Optional<Section> child(String key, ConfigValue value) {
    Origin place = originOf(value, origin(key));
    if (value instanceof ConfigObject child) {
      return Optional.of(new Section(child, place, folder, problems));
    }
    problems.add(
        place, "\"" + key + "\" takes { … }, found " + Spelling.of(value.valueType()) + ".");
    return Optional.empty();
  }

  private <T> Optional<T> parse(String key, Located value, Function<String, T> parser) {
    try {
      return Optional.of(parser.apply(value.text()));
    } catch (IllegalArgumentException | DateTimeException e) {
      problems.add(value.origin(), "invalid " + key + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  private Origin originOf(ConfigValue value, Origin fallback) {
    return ConfigFiles.origin(folder, value.origin()).orElse(fallback);
  }
}
