package dev.sluice.dbt;

import dev.sluice.project.Spelling;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds the type that dbt gives to a column of a seed on Spark. */
final class SeedColumn {
  private static final Pattern PADDED = Pattern.compile("[-+]?0\\d.*");
  private static final Pattern DECORATED =
      Pattern.compile("[-+]?\\p{Sc}?\\d[\\d,]*(\\.\\d+)?[%\\p{Sc}]?");

  /** The names that other warehouses have for Spark's types. */
  private static final Map<String, String> SPELLINGS =
      Map.of(
          "(n?(var)?char|character( varying)?|text|string)\\s*(\\(.*\\))?", "string",
          "int64|int8", "bigint",
          "int4|integer", "int",
          "float|float8|float64|double precision", "double",
          "bool", "boolean",
          "datetime|timestamptz|timestamp_[nl]?tz|timestamp with(out)? time zone", "timestamp",
          "numeric", "decimal(38,9)");

  private final EnumSet<Type> possible = EnumSet.allOf(Type.class);
  private boolean padded;
  private boolean decorated = true;

  /** In the order in which dbt tries them. */
  private enum Type {
    BIGINT("[-+]?\\d+(\\.0*)?", text -> new BigDecimal(text).longValueExact()),
    DECIMAL("[-+]?\\d{1,38}", BigDecimal::new),
    DOUBLE("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?", BigDecimal::new),
    DATE("\\d{4}-\\d\\d-\\d\\d", LocalDate::parse),
    TIMESTAMP(
        "\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d|T\\d\\d:\\d\\d.*)",
        text -> DateTimeFormatter.ISO_DATE_TIME.parse(text.replace(' ', 'T'))),
    BOOLEAN("(?i)true|false", Boolean::valueOf);

    private final Pattern shape;

    @SuppressWarnings("ImmutableEnumChecker") // The parsers have no state.
    private final Function<String, Object> parser;

    Type(String shape, Function<String, Object> parser) {
      this.shape = Pattern.compile(shape);
      this.parser = parser;
    }

    boolean holds(String text) {
      try {
        return shape.matcher(text).matches() && parser.apply(text) != null;
      } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
        return false;
      }
    }
  }

  static boolean isNull(String cell) {
    return cell.isBlank() || cell.strip().equalsIgnoreCase("null");
  }

  /** A type from {@code column_types} as Spark spells it. */
  static String declared(String type) {
    String lower = type.strip().toLowerCase(Locale.ROOT);
    return SPELLINGS.entrySet().stream()
        .filter(spelling -> lower.matches(spelling.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(lower.replaceFirst("^(numeric|number)\\b", "decimal"));
  }

  /** Takes a cell that is not NULL into account. */
  void see(String cell) {
    String text = cell.strip();
    possible.removeIf(type -> !type.holds(text));
    padded |= PADDED.matcher(text).matches();
    decorated &= DECORATED.matcher(text).matches();
  }

  String type() {
    return possible.stream()
        .findFirst()
        .map(type -> type == Type.DECIMAL ? "decimal(38,0)" : Spelling.of(type))
        .orElse("string");
  }

  /** What a user should know about the inferred type. */
  Optional<String> caveat() {
    if (padded && possible.contains(Type.DOUBLE)) {
      return Optional.of(
          "is a number, as in dbt, and so loses its leading zeros. To keep them, make it a"
              + " string.");
    }
    return Optional.of("stays text, where dbt dropped its commas and signs to read a number.")
        .filter(message -> decorated && possible.isEmpty());
  }
}
