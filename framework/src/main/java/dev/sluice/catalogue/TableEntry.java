package dev.sluice.catalogue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.notify.Mask;
import dev.sluice.project.Check;
import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Model;
import dev.sluice.project.Project;
import dev.sluice.project.Source;
import dev.sluice.project.Spelling;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.CheckResult;
import dev.sluice.transform.ColumnLineage;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructField;

/** The data of one table's page, with no secret in it. */
record TableEntry(Project project, Findings table, List<TableName> readers, RunLog log, Mask mask) {
  private static final int MOST_PARTITIONS = 400;
  private static final int VERDICTS_KEPT = 20;

  ObjectNode json() {
    TableName name = table.name();
    Health health = Health.of(table, log.current(name, readers));
    ObjectNode entry =
        Catalogue.JSON
            .createObjectNode()
            .put("id", name.toString())
            .put("state", Spelling.of(health.state()))
            .put("reason", health.reason())
            .put("file", project.origin(name).file());
    entry.set(
        "inputs",
        Catalogue.JSON.valueToTree(table.inputs().stream().map(TableName::toString).toList()));
    // A setting may name a column or a folder that happens to equal a secret, so each masks itself.
    ObjectNode settings = Catalogue.JSON.createObjectNode();
    if (name.zone() == Zone.RAW) {
      describe(project.source(name), entry, settings);
    } else {
      describe(project.job(name), entry, settings);
    }
    ArrayNode checks = entry.putArray("checks");
    table.checks().forEach(check -> describe(check, checks.addObject()));
    ArrayNode monitors = entry.putArray("monitors");
    table.monitors().forEach(monitor -> describe(monitor, monitors.addObject()));
    table
        .contents()
        .filter(found -> !found.equals(Contents.INLINED))
        .ifPresent(found -> describe(found, entry.putObject("contents")));
    mask.apply(entry);
    return entry.set("settings", settings);
  }

  private void describe(Source source, ObjectNode entry, ObjectNode settings) {
    entry
        .put("kind", "source")
        .put("description", source.description())
        .put("owner", source.owner())
        .putArray("tags");
    settings.put(
        "Format",
        source
            .format()
            .getClass()
            .getSimpleName()
            .replaceFirst("(Format|Source)$", "")
            .toLowerCase(Locale.ROOT));
    if (!(source.format() instanceof Source.Extracted)) {
      // A URI may hold a password before its host, or a signature after its path.
      settings.put(
          "Path",
          mask.path(
              source.origin(),
              StringUtils.removeStart(
                      source.path().text(), project.settings().home().address() + "/")
                  .replaceFirst("://.*@", "://")
                  .replaceFirst("\\?\\w+=.*", "")));
    }
    columns(Map.of(), entry);
    entry.putArray("code");
  }

  private void describe(Job job, ObjectNode entry, ObjectNode settings) {
    entry
        .put("kind", job.kind())
        .put("description", mask.apply(job, job.description()))
        .put("owner", mask.apply(job, job.owner()));
    job.tags().stream()
        .map(tag -> mask.apply(job, tag))
        .distinct()
        .forEach(entry.putArray("tags")::add);
    list(settings, "Partitioned by", job.partitionBy());
    Map<String, String> descriptions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    job.columnDescriptions()
        .forEach((column, text) -> descriptions.put(column.text(), mask.apply(job, text)));
    Map<String, ObjectNode> columns = columns(descriptions, entry);
    ArrayNode code = entry.putArray("code");
    if (job.body() instanceof Staging staging) {
      list(settings, "Key", staging.key());
      list(settings, "First by", staging.orderBy());
      staging.where().ifPresent(where -> settings.put("Where", mask.apply(where.text())));
      staging.columns().stream()
          .filter(column -> columns.containsKey(column.name()))
          .forEach(column ->
              column
                  .sql()
                  .ifPresent(
                      sql -> requireNonNull(columns.get(column.name())).put("sql", sql.text())));
    } else if (((Model) job.body()).logic() instanceof Model.Code java) {
      settings.put("Java class", mask.apply(java.className().text()));
    } else {
      describe((Model.Select) ((Model) job.body()).logic(), code);
    }
  }

  /** A template can reshape a secret beyond recognition, so its rendering is then left out. */
  private void describe(Model.Select select, ArrayNode code) {
    String written = mask.written(select.whole().file()).strip();
    code.addObject().put("title", "Source").put("sql", written);
    if (!mask.hides(select.variables())) {
      if (!select.whole().text().strip().equals(written)) {
        code.addObject().put("title", "Rendered").put("sql", select.whole().text().strip());
      }
      select
          .incremental()
          .ifPresent(sql ->
              code.addObject()
                  .put("title", "Rendered, once the table exists")
                  .put("sql", sql.text().strip()));
    }
  }

  private void describe(Check check, ObjectNode entry) {
    entry.put("name", check.name()).set("definition", Definitions.of(check));
    ArrayNode results = entry.putArray("results");
    for (RunLog.Outcome outcome : log.of(table.name())) {
      outcome.report().checks().stream()
          .filter(result -> result.name().equals(check.name()) && results.size() < VERDICTS_KEPT)
          .forEach(result -> describe(result, results.addObject().put("run", outcome.run())));
    }
  }

  private static void describe(CheckResult result, ObjectNode entry) {
    entry
        .put("name", result.name())
        .put("status", Spelling.of(result.status()))
        .put("message", result.message());
  }

  private void describe(Contents contents, ObjectNode entry) {
    List<Contents.Part> parts = contents.partitions();
    entry
        .put("files", contents.files())
        .put("bytes", contents.bytes())
        .put("partitionCount", parts.size());
    contents.rows().ifPresent(rows -> entry.put("rows", rows));
    contents.changed().ifPresent(time -> entry.put("time", log.local(time)));
    entry.set(
        "partitions",
        Catalogue.JSON.valueToTree(
            parts.subList(Math.max(0, parts.size() - MOST_PARTITIONS), parts.size())));
  }

  private Map<String, ObjectNode> columns(Map<String, String> descriptions, ObjectNode entry) {
    Map<String, ObjectNode> named = new HashMap<>();
    ArrayNode columns = entry.putArray("columns");
    for (StructField field : table.columns().fields()) {
      ObjectNode column =
          columns
              .addObject()
              .put("name", field.name())
              .put("type", field.dataType().catalogString())
              .put("description", descriptions.getOrDefault(field.name(), ""));
      ArrayNode inputs = column.putArray("from");
      table
          .lineage()
          .inputs(field.name())
          .forEach(input ->
              inputs
                  .addObject()
                  .put("table", input.table().toString())
                  .put("column", input.column())
                  .put("way", Spelling.of(input.way())));
      named.put(field.name(), column);
    }
    entry.put("traced", !table.lineage().equals(ColumnLineage.UNKNOWN));
    return named;
  }

  private void list(ObjectNode settings, String label, List<Located> values) {
    if (!values.isEmpty()) {
      settings.put(
          label,
          Located.texts(values).stream().map(mask::sortKey).collect(Collectors.joining(", ")));
    }
  }
}
