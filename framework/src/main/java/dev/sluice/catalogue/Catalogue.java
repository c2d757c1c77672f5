package dev.sluice.catalogue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.notify.Mask;
import dev.sluice.notify.PublicChecks;
import dev.sluice.plan.Graph;
import dev.sluice.project.Located;
import dev.sluice.project.Project;
import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.Profile;
import dev.sluice.report.History;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Everything that the site is made from.
 *
 * @param tables each after its inputs
 * @param lastWrites the run that wrote what each table holds
 */
public record Catalogue(
    Project project,
    Graph graph,
    List<Findings> tables,
    Map<TableName, Profile> profiles,
    Map<TableName, String> lastWrites,
    History history,
    Instant now) {
  static final ObjectMapper JSON = new ObjectMapper();

  /** The data that the site's scripts draw, with no secret in it. */
  public ObjectNode data() {
    Settings settings = project.settings();
    Mask mask = new Mask(project);
    Function<TableName, PublicChecks> gates =
        name -> new PublicChecks(mask, graph.gates().of(name));
    List<Findings> shown =
        tables.stream().map(table -> table.withChecks(gates.apply(table.name()).all())).toList();
    RunLog log = new RunLog(history, settings.timeZone(), lastWrites, gates);
    ObjectNode data =
        JSON.createObjectNode()
            .put("project", settings.name().orElse(String.valueOf(settings.folder().getFileName())))
            .put("environment", settings.environment().orElse(""))
            .put("zone", settings.timeZone().getId())
            .put("time", log.local(now));
    data.set("runs", log.json(MetricSeries.anomalyChecks(shown)));
    mask.apply(data);
    ArrayNode entries = data.putArray("tables");
    for (Findings table : shown) {
      List<TableName> readers =
          table.name().zone() == Zone.RAW
              ? graph.readers(table.name()).stream().filter(job -> !graph.isInlined(job)).toList()
              : List.of();
      ObjectNode entry = new TableEntry(project, table, readers, log, mask).json();
      Set<String> defined =
          MetricSeries.defined(
              Stream.ofNullable(project.jobs().get(table.name()))
                  .flatMap(job ->
                      Located.texts(job.metrics()).stream()
                          .filter(metric -> !mask.withholds(job, metric)))
                  .toList(),
              gates.apply(table.name()));
      List<JsonNode> measured =
          history.metrics(table.name(), MetricSeries.MOST_POINTS).stream()
              .filter(row -> defined.contains(row.path("metric").asText()))
              .toList();
      entry.set("metrics", mask.apply(MetricSeries.of(table.name(), measured, log)));
      Optional.ofNullable(profiles.get(table.name()))
          .ifPresent(
              profile -> entry.set("profile", mask.apply(JSON.<JsonNode>valueToTree(profile))));
      entries.add(entry);
    }
    return data.set("graph", JSON.valueToTree(GraphLayout.of(tables)));
  }
}
