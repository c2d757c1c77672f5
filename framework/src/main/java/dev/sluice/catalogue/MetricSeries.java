package dev.sluice.catalogue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.notify.PublicChecks;
import dev.sluice.project.Check;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.quality.Measurement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The history of a job's metrics as series to chart, with the values that a check called anomalies.
 */
final class MetricSeries {
  static final int MOST_POINTS = 120;

  private MetricSeries() {}

  /**
   * One series for each metric in these rows of {@code sluice.metrics}, which come oldest first. A
   * partition has one point for its latest committed value, and one for an anomaly that followed.
   */
  static ArrayNode of(TableName table, List<JsonNode> rows, RunLog log) {
    Set<String> undone = log.undone(table);
    Map<String, SortedMap<String, ObjectNode>> series = new TreeMap<>();
    for (JsonNode row : rows) {
      String metric = row.path("metric").asText();
      String partition = row.path("partition").asText("");
      String run = row.path("run_id").asText();
      boolean committed = row.path("committed").asBoolean();
      boolean anomaly = row.path("anomaly").asBoolean() && !undone.contains(run);
      if (row.path("value").isNumber() && (committed || anomaly)) {
        SortedMap<String, ObjectNode> points =
            series.computeIfAbsent(metric, absent -> new TreeMap<>());
        String place = partition.isEmpty() ? log.started(row) + " " + points.size() : partition;
        points.remove(place + " blocked");
        points.put(
            committed ? place : place + " blocked",
            Catalogue.JSON
                .createObjectNode()
                .put("run", run)
                .put("label", partition.isEmpty() ? log.started(row) : partition)
                .put("value", row.path("value").asDouble())
                .put("anomaly", anomaly));
      }
    }
    ArrayNode all = Catalogue.JSON.createArrayNode();
    series.forEach((metric, points) ->
        all.addObject()
            .put("name", metric)
            .putArray("points")
            .addAll(
                points.values().stream().skip(Math.max(0, points.size() - MOST_POINTS)).toList()));
    return all;
  }

  /** The metrics that may be shown. The name of any other may quote a secret, even a past one. */
  static Set<String> defined(List<String> declared, PublicChecks checks) {
    Set<String> names = new HashSet<>(declared);
    names.addAll(List.of(Measurement.ROWS, Measurement.RAW_BYTES, Measurement.DURATION));
    for (Check check : checks.gate()) {
      if (!checks.withholds(check)) {
        names.add(check.expectation().subject());
        names.add(metric(check));
      }
    }
    return names;
  }

  /** The names of each table's anomaly checks. */
  static Map<TableName, Set<String>> anomalyChecks(List<Findings> tables) {
    return tables.stream()
        .collect(
            Collectors.toMap(
                Findings::name,
                table ->
                    table.checks().stream()
                        .filter(
                            check -> Definitions.of(check).path("check").asText().equals("anomaly"))
                        .map(Check::name)
                        .collect(Collectors.toSet())));
  }

  /** Whether a check ran, and found fault. */
  static boolean found(CheckResult check) {
    return check.status() == CheckResult.Status.FAIL || check.status() == CheckResult.Status.WARN;
  }

  /** The metric of an anomaly check, as the history names it. */
  private static String metric(Check check) {
    return check.expectation().subject()
        + check.where().map(where -> " where " + where.text()).orElse("");
  }
}
