package dev.sluice.project;

import com.hubspot.jinjava.objects.collections.PyList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The functions of templates that know nothing of the project. */
final class Builtins {
  private Builtins() {}

  static void defineIn(Jinja jinja) {
    Jinja.Call log =
        (arguments, named) -> {
          LoggerFactory.getLogger(Builtins.class)
              .warn(
                  "{}: {}",
                  jinja.here(),
                  arguments.isEmpty() ? named.get("msg") : arguments.get(0));
          return "";
        };
    Jinja.Call refuse =
        (arguments, named) -> {
          throw new IllegalArgumentException(
              String.valueOf(only("raise_compiler_error", arguments)));
        };
    jinja.define("log", log);
    jinja.define("print", log);
    jinja.define("return", (arguments, named) -> jinja.leaveMacro(only("return", arguments)));
    jinja.define("zip", (arguments, named) -> zip(arguments));
    jinja.define("literal", (arguments, named) -> literal(only("literal", arguments)));
    jinja.define(
        "quoted",
        (arguments, named) ->
            "`" + String.valueOf(only("quoted", arguments)).replace("`", "``") + "`");
    jinja.getContext().put("execute", true);
    jinja
        .getContext()
        .put(
            "exceptions",
            Map.of(
                "raise_compiler_error", jinja.function("raise_compiler_error", refuse),
                "warn", jinja.function("warn", log)));
  }

  private static @Nullable Object only(String function, List<@Nullable Object> arguments) {
    if (arguments.size() != 1) {
      throw new IllegalArgumentException(function + "() takes one value.");
    }
    return arguments.get(0);
  }

  private static PyList zip(List<@Nullable Object> arguments) {
    List<List<?>> lists = new ArrayList<>();
    for (Object argument : arguments) {
      if (!(argument instanceof Collection<?> items)) {
        throw new IllegalArgumentException("zip() takes lists.");
      }
      lists.add(new ArrayList<>(items));
    }
    List<Object> tuples = new ArrayList<>();
    IntStream.range(0, lists.stream().mapToInt(List::size).min().orElse(0))
        .forEach(
            i -> tuples.add(new PyList(lists.stream().<Object>map(list -> list.get(i)).toList())));
    return new PyList(tuples);
  }

  private static String literal(@Nullable Object value) {
    return value == null
            || value instanceof com.hubspot.jinjava.interpret.NullValue
            || value instanceof Number
            || value instanceof Boolean
        ? String.valueOf(value)
        : "'" + value.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
