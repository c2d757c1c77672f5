package dev.sluice.catalogue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.notify.Mask;
import dev.sluice.project.Project;
import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.quality.Profile;
import dev.sluice.report.History;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that the site is made from.
 *
 * @param tables each after its inputs
 */
public record Catalogue(
    Project project,
    List<Findings> tables,
    Map<TableName, Profile> profiles,
    History history,
    Instant now) {
  static final ObjectMapper JSON = new ObjectMapper();

  /** The data that the site's scripts draw, with no secret in it. */
  public ObjectNode data() {
    Settings settings = project.settings();
    Mask mask = Mask.of(settings);
    RunLog log = new RunLog(history, settings.timeZone());
    ObjectNode data =
        JSON.createObjectNode()
            .put("project", settings.name().orElse(String.valueOf(settings.folder().getFileName())))
            .put("environment", settings.environment().orElse(""))
            .put("zone", settings.timeZone().getId())
            .put("time", log.local(now));
    ArrayNode entries = data.putArray("tables");
    for (Findings table : tables) {
      List<TableName> readers =
          tables.stream()
              .filter(other -> other.inputs().contains(table.name()))
              .map(Findings::name)
              .toList();
      ObjectNode entry = new TableEntry(project, table, readers, log, mask).json();
      entry.set(
          "metrics",
          MetricSeries.of(table, history.metrics(table.name(), MetricSeries.MOST_POINTS), log));
      Optional.ofNullable(profiles.get(table.name()))
          .ifPresent(profile -> entry.set("profile", JSON.valueToTree(profile)));
      entries.add(entry);
    }
    data.set("runs", log.json(MetricSeries.anomalyChecks(tables)));
    mask.apply(data);
    return data.set("graph", JSON.valueToTree(GraphLayout.of(tables)));
  }
}
