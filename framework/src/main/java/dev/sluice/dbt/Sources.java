package dev.sluice.dbt;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table of a dbt source becomes a source that reads the catalog, and its freshness a check. */
final class Sources {
  private Sources() {}

  static void convert(Resource source, Conf conf, Conversion conversion) {
    Keys properties = source.properties();
    String[] names = source.name().split("\\.", 2);
    String table =
        Stream.concat(
                properties.text("database").stream(),
                Stream.of(
                    properties.text("schema").orElse(names[0]),
                    properties.text("identifier").orElse(names[1])))
            .map(part -> part.matches("\\w+|`.*`") ? part : "`" + part + "`")
            .collect(Collectors.joining("."));
    conf.set("format", "table").set("table", table);
    conversion
        .notes()
        .changed(
            source.origin(),
            source.path(conversion.tables().of(source))
                + ".conf copies "
                + table
                + " from the catalog. If the data is elsewhere, name its files or database there.");
    freshness(source, conf, conversion);
  }

  private static void freshness(Resource source, Conf conf, Conversion conversion) {
    Keys limits = conversion.project().keys();
    for (Value layer : source.config().written("freshness")) {
      // A table inherits each limit of its group, unless it says "freshness: null".
      limits = layer.isNull() ? conversion.project().keys() : limits.lay(layer.entries());
    }
    Optional<String> column = source.config().text("loaded_at_field");
    Optional<Value> filter = limits.last("filter");
    for (String key : List.of("error_after", "warn_after")) {
      Optional<Value> limit = limits.get(key).filter(value -> value.get("count").isPresent());
      Optional<String> age =
          limit.flatMap(value ->
              value.get("period").flatMap(period -> age(value.get("count").orElseThrow(), period)));
      if (age.isPresent() && column.isPresent()) {
        Map<String, Object> check =
            check(
                column.get(),
                age.get(),
                filter.map(sql -> conversion.template(sql.origin(), sql.text())));
        check.put("name", "freshness(" + key + ")");
        new Severity(key.equals("warn_after"), 0).applyTo(check);
        conf.add("checks", check);
      } else {
        limit.ifPresent(value ->
            conversion
                .notes()
                .left(
                    value.origin(),
                    "\"" + key + "\": it needs a count, a period and a loaded_at_field."));
      }
    }
    limits
        .unknowable()
        .forEach(problem -> conversion.notes().left(problem.origin(), problem.message()));
    limits.listRest();
  }

  /** A count and a period such as "hour", as a length of time for both Sluice and Spark. */
  static Optional<String> age(Value count, Value period) {
    return Optional.of(count.text() + " " + period.text().toLowerCase(Locale.ROOT) + "s")
        .filter(text -> text.matches("\\d+ (minute|hour|day|week)s"));
  }

  private static Map<String, Object> check(String time, String age, Optional<String> filter) {
    if (Code.isIdentifier(time)) {
      Map<String, Object> check = Conf.object("check", "freshness", "column", time, "max-age", age);
      filter.ifPresent(sql -> check.put("where", sql));
      return check;
    }
    return Conf.object(
        "check",
        "query",
        "sql",
        "select max(%s) as newest from {{ this }}%s having newest is null or newest < current_timestamp() - interval %s"
            .formatted(time, filter.map(sql -> " where " + sql).orElse(""), age));
  }
}
