package dev.sluice.dbt;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the settings that say how a model is stored into those of a job. */
final class Materializations {
  /** Settings without which a model would write other rows. */
  private static final List<String> OF_MERGES =
      List.of(
          "merge_update_columns", "merge_exclude_columns", "incremental_predicates", "predicates");

  private static final Pattern INCREMENTAL_PART =
      Pattern.compile(
          "(?s)\\{%-?\\s*if\\s+is_incremental\\(\\)\\s*-?%}.*?\\{%-?\\s*(endif|else|elif)");
  private static final Pattern BY_DATE =
      Pattern.compile("(?i)var\\s*\\(|current_(date|timestamp)|now\\s*\\(|run_started_at");

  private static final Pattern WRITES_ITSELF =
      Pattern.compile(
          "(?i)\\b(delete\\s+from|update|(insert|merge)\\s+(into|overwrite)|truncate)(\\s+table)?"
              + "[\\s{'\"~-]+this\\b");

  private final Resource model;
  private final Keys config;
  private final Conf conf;
  private final Notes notes;

  Materializations(Resource model, Conf conf, Notes notes) {
    this.model = model;
    this.config = model.config();
    this.conf = conf;
    this.notes = notes;
  }

  void convert() {
    Value kind = config.get("materialized").orElse(new Value(model.origin(), "view"));
    switch (kind.text()) {
      case "view", "ephemeral" -> conf.set("materialized", kind.text());
      case "table" -> table();
      case "incremental" -> incremental();
      case "materialized_view", "dynamic_table" -> {
        notes.changed(
            kind.origin(), "a " + kind.text() + " becomes a table, which each run updates.");
        table();
      }
      default -> conf.hold(kind.origin(), "Sluice has no materialization " + kind.text() + ".");
    }
    holdFor(List.of("sql_header"));
    hooks();
  }

  /** Without a hook that deletes old rows, say, an append would double them. */
  void hooks() {
    Stream.of("pre_hook", "post_hook")
        .flatMap(key -> config.peek(key).stream())
        .filter(hook -> WRITES_ITSELF.matcher(hook.text()).find())
        .forEach(hook -> conf.hold(hook.origin(), "a hook changes this table's rows."));
  }

  /** Sets {@code key} from {@code unique_key}. */
  void key() {
    Optional<Value> key = config.get("unique_key");
    List<String> columns = key.map(Value::texts).orElse(List.of());
    if (!columns.isEmpty() && columns.stream().allMatch(Code::isIdentifier)) {
      conf.set("key", columns);
    } else {
      conf.hold(
          key.map(Value::origin).orElse(model.origin()),
          "unique_key must be a column or a list of them.");
    }
  }

  /** Sets {@code partition-by}, which takes columns and no expressions. */
  void partitions() {
    config
        .get("partition_by")
        .ifPresent(value -> {
          boolean daily =
              value.get("data_type").map(Value::text).orElse("date").equalsIgnoreCase("date")
                  && value.get("granularity").map(Value::text).orElse("day").equals("day");
          List<String> columns = value.get("field").orElse(value).texts();
          if (daily && columns.stream().allMatch(Code::isIdentifier)) {
            conf.set("partition-by", columns);
          } else {
            notes.left(
                value.origin(), "\"partition_by\": Sluice partitions by a column's own values.");
          }
        });
  }

  private void table() {
    conf.set("materialized", "table");
    partitions();
  }

  private void incremental() {
    boolean keyed = config.get("unique_key").filter(key -> !key.items().isEmpty()).isPresent();
    Value strategy = config.get("incremental_strategy").orElse(new Value(model.origin(), "merge"));
    if (strategy.text().matches("insert_overwrite|microbatch")) {
      overwrite(strategy);
      return;
    }
    conf.set("materialized", "incremental");
    if (!strategy.text().matches("append|merge|delete\\+insert")) {
      conf.hold(strategy.origin(), "Sluice has no strategy " + strategy.text() + ".");
    }
    if (keyed && !strategy.text().equals("append")) {
      conf.set("strategy", "merge");
      key();
      holdFor(OF_MERGES);
      if (strategy.text().equals("delete+insert")) {
        notes.changed(
            strategy.origin(), "delete+insert becomes merge, which blocks if a key repeats.");
      }
    } else {
      conf.set("strategy", "append");
    }
    partitions();
  }

  /**
   * dbt replaces the partitions that the query returns, and Sluice's overwrite a window of days,
   * also with nothing. A guessed window could delete rows, so none is guessed.
   */
  private void overwrite(Value strategy) {
    String firstBuild =
        INCREMENTAL_PART.matcher(model.script().orElseThrow().text()).replaceAll("");
    if (BY_DATE.matcher(firstBuild).find()) {
      conf.set("materialized", "incremental").set("strategy", "overwrite").set("lookback", 0);
      partitions();
      conf.hold(
          strategy.origin(),
          "overwrite replaces the days from --date minus lookback, so set lookback to the days"
              + " that the query returns.");
    } else {
      table();
      notes.changed(
          strategy.origin(),
          strategy.text()
              + " becomes a table, which always equals a full refresh. If its input loses old"
              + " days, make it incremental with strategy = overwrite and a lookback.");
    }
  }

  private void holdFor(List<String> keys) {
    for (String key : keys) {
      config.last(key).ifPresent(value -> conf.hold(value.origin(), "Sluice has no " + key + "."));
    }
  }
}
