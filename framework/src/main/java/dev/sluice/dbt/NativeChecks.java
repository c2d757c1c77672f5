package dev.sluice.dbt;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** The tests for which Sluice has a check of its own, which reads less than a query does. */
record NativeChecks(GenericTest test, Conversion conversion) {
  private static final String COLUMN = "column_name";

  /**
   * The check, if it means the same for these arguments.
   *
   * @param counted whether the number of failures matters. Some of dbt's tests count values, where
   *     the check would count rows.
   */
  Optional<Map<String, Object>> find(boolean counted) {
    return switch (test.name()) {
      case "not_null" -> ofColumn("not-null");
      case "unique" -> ofColumn("unique").filter(check -> !counted);
      case "accepted_values" -> acceptedValues().filter(check -> !counted);
      case "relationships" -> references();
      case "dbt_utils.unique_combination_of_columns" -> combination().filter(check -> !counted);
      case "dbt_utils.expression_is_true" -> rule();
      case "dbt_utils.accepted_range" -> range();
      case "dbt_utils.recency" -> freshness();
      default -> Optional.empty();
    };
  }

  private Optional<String> column(String argument) {
    return test.argument(argument).map(Value::text).filter(Code::isIdentifier);
  }

  private Optional<Map<String, Object>> ofColumn(String kind, Object... more) {
    return column(COLUMN)
        .map(column -> {
          Map<String, Object> check = Conf.object("check", kind, "column", column);
          check.putAll(Conf.object(more));
          return check;
        });
  }

  /** dbt pastes the values into SQL, so some of them are code. */
  private Optional<Map<String, Object>> acceptedValues() {
    boolean quoted = test.argument("quote").map(Value::isTrue).orElse(true);
    Predicate<Value> plain =
        value ->
            value.content() instanceof String text
                ? quoted && Code.isConstant(value) && !text.contains("'") && !text.contains("\\")
                : !value.isNull();
    return test.argument("values")
        .filter(values -> values.isList() && values.items().stream().allMatch(plain))
        .flatMap(values -> ofColumn("accepted-values", "values", values.texts()));
  }

  private Optional<Map<String, Object>> references() {
    return test.argument("to")
        .map(to -> Code.TABLE.matcher(Code.expression(to)))
        .filter(Matcher::matches)
        .flatMap(call -> conversion.tables().find(conversion.tables().named(call)))
        .flatMap(table -> column("field").map(field -> table + "." + field))
        .flatMap(to -> ofColumn("references", "to", to));
  }

  private Optional<Map<String, Object>> combination() {
    return test.argument("combination_of_columns")
        .map(Value::texts)
        .filter(columns -> columns.stream().allMatch(Code::isIdentifier))
        .map(columns -> Conf.object("check", "unique", "columns", columns));
  }

  /** A rule judges one row alone, so it can hold no subquery. */
  private Optional<Map<String, Object>> rule() {
    return test.argument("expression")
        .filter(sql -> Code.isConstant(sql) && !sql.text().matches("(?is).*\\bselect\\b.*"))
        .map(
            sql -> test.argument(COLUMN).map(column -> column.text() + " ").orElse("") + sql.text())
        .map(sql -> Conf.object("check", "rule", "sql", conversion.template(test.origin(), sql)));
  }

  private Optional<Map<String, Object>> range() {
    List<Object> bounds = new ArrayList<>();
    for (String side : List.of("min", "max")) {
      Optional<Value> bound = test.argument(side + "_value");
      if (bound.isPresent()) {
        if (!(bound.get().content() instanceof Number number)) {
          return Optional.empty();
        }
        bounds.addAll(List.of(side, number));
      }
    }
    return bounds.isEmpty() || !test.argument("inclusive").map(Value::isTrue).orElse(true)
        ? Optional.empty()
        : ofColumn("range", bounds.toArray());
  }

  private Optional<Map<String, Object>> freshness() {
    return test.argument("interval")
        .filter(count -> test.hasOnly("field", "datepart", "interval"))
        .flatMap(count -> test.argument("datepart").flatMap(unit -> Sources.age(count, unit)))
        .flatMap(age ->
            column("field")
                .map(field -> Conf.object("check", "freshness", "column", field, "max-age", age)));
  }
}
