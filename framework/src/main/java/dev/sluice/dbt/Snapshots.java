package dev.sluice.dbt;

import dev.sluice.project.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A snapshot becomes a job that keeps the history, and a view that shows it with dbt's columns. */
final class Snapshots {
  private Snapshots() {}

  /** Writes the history and the view's SQL, and sets the keys of the view. */
  static void convert(Resource snapshot, Conf view, Conversion conversion) {
    TableName table = conversion.tables().of(snapshot);
    TableName history = new TableName(table.zone(), table.name() + "_history");
    Keys config = snapshot.config();
    Conf conf = new Conf(conversion.notes()).set("materialized", "snapshot");
    Materializations storage = new Materializations(snapshot, conf, conversion.notes());
    storage.key();
    storage.partitions();
    storage.hooks();
    versions(snapshot, conf, conversion.notes());
    deletions(config, conf, conversion.notes());
    conf.set("tags", Jobs.tags(config));
    config.ignore("materialized");
    conversion
        .output()
        .text(snapshot.path(table) + ".sql", snapshot.origin(), view(config, history));
    config.unknowable().forEach(problem -> conf.hold(problem.origin(), problem.message()));
    conversion.writeScript(snapshot.path(history) + ".sql", snapshot.script().orElseThrow());
    conversion.output().text(snapshot.path(history) + ".conf", snapshot.origin(), conf.text());
    view.set("materialized", "view");
  }

  private static void versions(Resource snapshot, Conf conf, Notes notes) {
    Keys config = snapshot.config();
    Value strategy = config.get("strategy").orElse(new Value(snapshot.origin(), "none"));
    if (strategy.text().equals("timestamp")) {
      config
          .text("updated_at")
          .filter(Code::isIdentifier)
          .ifPresentOrElse(
              column -> conf.set("updated-at", column),
              () -> conf.hold(strategy.origin(), "updated_at must be a column."));
    } else if (strategy.text().equals("check")) {
      config
          .get("check_cols")
          .filter(columns -> !columns.text().equals("all"))
          .ifPresent(columns ->
              notes.changed(
                  columns.origin(),
                  "a change in any column starts a version, not only one in check_cols."));
    } else {
      conf.hold(strategy.origin(), "a snapshot's strategy must be timestamp or check.");
    }
  }

  private static void deletions(Keys config, Conf conf, Notes notes) {
    boolean invalidates = config.get("invalidate_hard_deletes").filter(Value::isTrue).isPresent();
    Optional<Value> handling = config.get("hard_deletes");
    boolean closes = handling.map(value -> !value.text().equals("ignore")).orElse(invalidates);
    conf.set("on-delete", closes ? "close" : "ignore");
    handling
        .filter(value -> value.text().equals("new_record"))
        .ifPresent(value ->
            notes.changed(
                value.origin(),
                "a deleted key's version ends, with no dbt_is_deleted row after it."));
  }

  private static String view(Keys config, TableName history) {
    Map<String, Value> renamed = new HashMap<>();
    config.all("snapshot_meta_column_names").forEach(names -> renamed.putAll(names.entries()));
    String version =
        config
            .text("strategy")
            .filter("timestamp"::equals)
            .flatMap(timestamp -> config.text("updated_at"))
            .orElse("valid_from");
    String identity =
        Stream.concat(
                config.get("unique_key").stream().flatMap(key -> key.texts().stream()),
                Stream.of(version))
            .map(column -> "coalesce(cast(" + column + " as string), '')")
            .collect(Collectors.joining(", ", "md5(concat_ws('|', ", "))"));
    String end =
        config
            .text("dbt_valid_to_current")
            .map(current -> "coalesce(valid_to, " + current + ")")
            .orElse("valid_to");
    StringBuilder sql =
        new StringBuilder("select\n  {{ star_except(['valid_from', 'valid_to']) }}");
    Conf.object(
            "dbt_scd_id",
            identity,
            "dbt_updated_at",
            version,
            "dbt_valid_from",
            "valid_from",
            "dbt_valid_to",
            end)
        .forEach((name, value) ->
            sql.append(",\n  ")
                .append(value)
                .append(" as ")
                .append(Optional.ofNullable(renamed.get(name)).map(Value::text).orElse(name)));
    return sql + "\nfrom {{ ref('" + history.name() + "') }}\n";
  }
}
