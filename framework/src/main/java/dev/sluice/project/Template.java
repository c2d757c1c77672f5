package dev.sluice.project;

import static java.util.stream.Collectors.joining;

import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigOriginFactory;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import com.typesafe.config.ConfigValueType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One rendering of an SQL file, with the functions that tie it to the project. */
final class Template {
  private final Settings settings;
  private final Set<TableName> names;
  private final Jinja jinja;
  private final Map<String, Object> variables = new TreeMap<>();
  private final Map<String, ConfigValue> configured = new HashMap<>();
  private final Sql sql;
  private boolean askedIncremental;

  /**
   * Renders the file.
   *
   * @param names the project's sources and jobs
   * @throws Mistake if it cannot be rendered
   */
  Template(
      Settings settings,
      Set<TableName> names,
      Macros macros,
      Optional<TableName> self,
      Sql file,
      LocalDate date,
      boolean incremental) {
    this.settings = settings;
    this.names = names;
    this.jinja = macros.rendererFor(file.file());
    self.ifPresent(name -> jinja.getContext().put("this", inSql(name)));
    jinja.getContext().put("run_date", date.toString());
    jinja.getContext().put("env", settings.environment().orElse(""));
    jinja
        .getContext()
        .put("target", Map.of("name", settings.environment().orElse("default"), "type", "spark"));
    Builtins.defineIn(jinja);
    jinja.define("ref", this::job);
    jinja.define("source", (arguments, named) -> source(arguments));
    jinja.define("env_var", this::environmentVariable);
    jinja.define("var", this::variable);
    jinja.define("config", this::configure);
    jinja.define(
        "is_incremental",
        (arguments, named) -> {
          askedIncremental = true;
          return incremental;
        });
    this.sql = jinja.toSql(file.text());
  }

  Sql sql() {
    return sql;
  }

  /** What {@code config()} was given, with the keys of a {@code .conf}. */
  Map<String, ConfigValue> configured() {
    return configured;
  }

  /** The variables that were read, with their values. */
  Map<String, Object> variables() {
    return variables;
  }

  boolean askedIncremental() {
    return askedIncremental;
  }

  boolean readDate() {
    return jinja.read("run_date");
  }

  private String job(List<@Nullable Object> arguments, Map<String, Object> named) {
    if (!named.isEmpty()) {
      throw new IllegalArgumentException("ref() takes a job's name alone. Jobs have no versions.");
    }
    return table("job", arguments, zone -> zone != Zone.RAW);
  }

  /** Two names, a group's and a table's, stand for the source that has both in its own. */
  private String source(List<@Nullable Object> arguments) {
    boolean grouped = arguments.size() == 2;
    String joined =
        arguments.stream().map(String::valueOf).collect(joining("_")).replaceAll("\\W", "_");
    boolean zoned =
        grouped
            && "raw".equals(arguments.get(0))
            && !names.contains(new TableName(Zone.RAW, joined));
    return table(
        "source", grouped && !zoned ? List.of(joined) : arguments, zone -> zone == Zone.RAW);
  }

  private @Nullable Object environmentVariable(
      List<@Nullable Object> arguments, Map<String, Object> named) {
    String name = arguments.isEmpty() ? "" : String.valueOf(arguments.get(0));
    if (name.startsWith("DBT_ENV_SECRET")) {
      throw new IllegalArgumentException(
          name + " is a secret, and rendered SQL is stored and shown.");
    }
    String value = System.getenv(name);
    if (value != null) {
      variables.put("$" + name, value);
      return value;
    }
    return fallback(arguments, named, "the environment variable " + name + " is not set.");
  }

  private static @Nullable Object fallback(
      List<@Nullable Object> arguments, Map<String, Object> named, String absence) {
    if (arguments.size() < 2 && !named.containsKey("default")) {
      throw new IllegalArgumentException(absence);
    }
    return arguments.size() < 2 ? named.get("default") : arguments.get(1);
  }

  private String table(String kind, List<@Nullable Object> arguments, Predicate<Zone> zones) {
    String name = arguments.stream().map(String::valueOf).collect(joining("."));
    Function<TableName, String> spelling =
        name.contains(".") ? TableName::toString : TableName::name;
    List<TableName> found =
        names.stream()
            .filter(
                table -> zones.test(table.zone()) && spelling.apply(table).equalsIgnoreCase(name))
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          Spelling.unknown(
              kind,
              name,
              names.stream().filter(table -> zones.test(table.zone())).map(spelling).toList()));
    }
    if (found.size() > 1) {
      throw new IllegalArgumentException(
          "two jobs are named \""
              + name
              + "\". Write ref('"
              + found.get(0)
              + "') or ref('"
              + found.get(1)
              + "').");
    }
    return inSql(found.get(0));
  }

  private @Nullable Object variable(List<@Nullable Object> arguments, Map<String, Object> named) {
    String name = arguments.isEmpty() ? "" : String.valueOf(arguments.get(0));
    ConfigValue value =
        name.matches("[\\w-]+(\\.[\\w-]+)*") && settings.vars().hasPath(name)
            ? settings.vars().getValue(name)
            : settings.vars().root().get(name);
    if (value != null) {
      variables.put(name, value.unwrapped());
      return plain(value);
    }
    return fallback(
        arguments,
        named,
        Spelling.unknown("variable", name, settings.vars().root().keySet())
            + " Set it under vars or with --var, or give var() a default.");
  }

  /**
   * Objects are sorted, so that a loop over one renders alike each time. Numbers keep their digits.
   */
  private static @Nullable Object plain(ConfigValue value) {
    if (value instanceof ConfigList list) {
      return new com.hubspot.jinjava.objects.collections.PyList(
          new ArrayList<>(list.stream().map(Template::plain).toList()));
    } else if (value instanceof ConfigObject object) {
      Map<String, @Nullable Object> sorted = new TreeMap<>();
      object.forEach((key, inner) -> sorted.put(key, plain(inner)));
      return new com.hubspot.jinjava.objects.collections.PyMap(sorted);
    } else if (value.valueType() != ConfigValueType.NUMBER) {
      return value.unwrapped();
    }
    String digits = value.atKey("value").getString("value");
    if (digits.equals(value.unwrapped().toString())) {
      return value.unwrapped();
    }
    return digits.equals(new BigDecimal(digits).toString()) ? new BigDecimal(digits) : digits;
  }

  private String configure(List<@Nullable Object> arguments, Map<String, Object> named) {
    if (!arguments.isEmpty()) {
      throw new IllegalArgumentException(
          "config() takes named values, as in config(materialized='view').");
    }
    ConfigOrigin origin =
        ConfigOriginFactory.newFile(jinja.here().file()).withLineNumber(jinja.here().line());
    named.forEach((key, value) ->
        configured.put(
            key.replace('_', '-'),
            ConfigValueFactory.fromAnyRef(key.equals("checks") ? hyphenated(value) : value)
                .withOrigin(origin)));
    return "";
  }

  private static Object hyphenated(Object checks) {
    if (checks instanceof List<?> list) {
      return list.stream().map(Template::hyphenated).toList();
    }
    if (checks instanceof Map<?, ?> check) {
      Map<String, Object> keys = new HashMap<>();
      check.forEach((key, value) -> keys.put(key.toString().replace('_', '-'), value));
      return keys;
    }
    return checks;
  }

  private static String inSql(TableName table) {
    return Character.isDigit(table.name().charAt(0))
        ? table.zone() + ".`" + table.name() + "`"
        : table.toString();
  }
}
