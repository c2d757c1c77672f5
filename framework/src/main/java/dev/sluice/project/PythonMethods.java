package dev.sluice.project;

import com.hubspot.jinjava.el.JinjavaInterpreterResolver;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.fn.MacroFunction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jinjava.javax.el.CompositeELResolver;
import jinjava.javax.el.ELContext;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Gives text Python's methods in place of Java's, of which some have the same name and another
 * meaning.
 */
final class PythonMethods extends CompositeELResolver {
  private static final Pattern FIELD = Pattern.compile("\\{(\\d*)}");
  private static final Pattern SPECIFIER =
      Pattern.compile("%(?:\\((\\w+)\\))?([-+0]?\\d*(?:\\.\\d+)?)(.?)");
  private static final Map<String, BiFunction<String, List<Object>, Object>> METHODS =
      Map.ofEntries(
          Map.entry("upper", (text, arguments) -> text.toUpperCase(Locale.ROOT)),
          Map.entry("lower", (text, arguments) -> text.toLowerCase(Locale.ROOT)),
          Map.entry("strip", (text, arguments) -> StringUtils.strip(text, first(arguments))),
          Map.entry("lstrip", (text, arguments) -> StringUtils.stripStart(text, first(arguments))),
          Map.entry("rstrip", (text, arguments) -> StringUtils.stripEnd(text, first(arguments))),
          Map.entry("startswith", (text, arguments) -> text.startsWith((String) arguments.get(0))),
          Map.entry("endswith", (text, arguments) -> text.endsWith((String) arguments.get(0))),
          Map.entry(
              "replace",
              (text, arguments) ->
                  StringUtils.replace(
                      text,
                      (String) arguments.get(0),
                      (String) arguments.get(1),
                      number(arguments, 2))),
          Map.entry(
              "join", (text, arguments) -> StringUtils.join((Iterable<?>) arguments.get(0), text)),
          Map.entry("split", PythonMethods::split),
          Map.entry("format", PythonMethods::format));

  PythonMethods() {
    add(JinjavaInterpreterResolver.DEFAULT_RESOLVER_READ_ONLY);
  }

  @Override
  public @Nullable Object getValue(ELContext context, Object base, Object property) {
    Optional<String> part =
        base instanceof String text
            ? TableName.parse(text).flatMap(table -> part(table, String.valueOf(property)))
            : Optional.empty();
    if (part.isPresent()) {
      context.setPropertyResolved(true);
      return part.get();
    }
    if (base instanceof Map<?, ?> map
        && !map.containsKey(property)
        && !map.containsKey(String.valueOf(property))) {
      jinja()
          .undefined(
              "key", String.valueOf(property), map.keySet().stream().map(String::valueOf).toList());
    }
    return super.getValue(context, base, property);
  }

  @Override
  public @Nullable Object invoke(
      ELContext context, Object base, Object method, Class<?>[] types, Object[] arguments) {
    if (base instanceof Map<?, ?> map
        && !map.isEmpty()
        && map.values().stream().allMatch(MacroFunction.class::isInstance)) {
      throw jinja()
          .fail(
              Spelling.unknown(
                  "macro", method.toString(), map.keySet().stream().map(String::valueOf).toList()));
    }
    if (!(base instanceof String text)) {
      return super.invoke(context, base, method, types, arguments);
    }
    BiFunction<String, List<Object>, Object> known = METHODS.get(method.toString());
    if (known == null) {
      throw jinja().fail(Spelling.unknown("method of text", method.toString(), METHODS.keySet()));
    }
    context.setPropertyResolved(true);
    try {
      return known.apply(text, Arrays.asList(arguments));
    } catch (ClassCastException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw jinja().fail(method + "() cannot take these arguments.");
    }
  }

  /** Python's {@code text % values}, for a value, a tuple or a dictionary. */
  static String percent(String text, @Nullable Object values) {
    Iterator<?> next =
        (values instanceof List<?> list ? list : Collections.singletonList(values)).iterator();
    try {
      String formatted =
          SPECIFIER
              .matcher(text)
              .replaceAll(field ->
                  field.group().equals("%%")
                      ? "%"
                      : Matcher.quoteReplacement(
                          formatted(
                              field,
                              field.group(1) != null && values instanceof Map<?, ?> map
                                  ? Objects.requireNonNull(map.get(field.group(1)))
                                  : next.next())));
      if (next.hasNext() && !(values instanceof Map)) {
        throw new IllegalArgumentException("values are left over");
      }
      return formatted;
    } catch (RuntimeException e) {
      throw jinja().fail("'" + text + "' cannot format these values. % knows %s, %d and %f.");
    }
  }

  private static String formatted(MatchResult field, @Nullable Object value) {
    String format = "%" + field.group(2) + field.group(3);
    return switch (field.group(3)) {
      case "s" -> String.format(Locale.ROOT, format, value);
      case "d" ->
          String.format(Locale.ROOT, format, new BigDecimal(String.valueOf(value)).toBigInteger());
      case "f" -> String.format(Locale.ROOT, format, new BigDecimal(String.valueOf(value)));
      default -> throw new IllegalArgumentException(format);
    };
  }

  /** A table is its name as text, of which a template may ask for the parts. */
  private static Optional<String> part(TableName table, String property) {
    return switch (property) {
      case "name", "identifier", "table" -> Optional.of(table.name().replace("`", ""));
      case "schema" -> Optional.of(table.zone().toString());
      default -> Optional.empty();
    };
  }

  private static Object split(String text, List<Object> arguments) {
    String separator = first(arguments);
    int cuts = number(arguments, 1);
    return new com.hubspot.jinjava.objects.collections.PyList(
        new ArrayList<>(
            Arrays.asList(
                separator == null
                    ? StringUtils.split(text, null, cuts + 1)
                    : text.split(Pattern.quote(separator), cuts < 0 ? -1 : cuts + 1))));
  }

  private static Object format(String text, List<Object> arguments) {
    if (FIELD.matcher(text).replaceAll("").contains("{")) {
      throw new IllegalArgumentException("only {} and {0} are known");
    }
    Iterator<Integer> next = Stream.iterate(0, i -> i + 1).iterator();
    return FIELD
        .matcher(text)
        .replaceAll(field ->
            Matcher.quoteReplacement(
                String.valueOf(
                    arguments.get(
                        field.group(1).isEmpty()
                            ? next.next()
                            : Integer.parseInt(field.group(1))))));
  }

  private static @Nullable String first(List<Object> arguments) {
    return arguments.isEmpty() ? null : (String) arguments.get(0);
  }

  private static int number(List<Object> arguments, int position) {
    return position < arguments.size() ? ((Number) arguments.get(position)).intValue() : -1;
  }

  private static Jinja jinja() {
    return (Jinja) JinjavaInterpreter.getCurrent();
  }
}
