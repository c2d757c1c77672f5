package dev.sluice.project;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Who hears of a project's runs.
 *
 * @param grace how long input may wait for a job that sets no time of its own
 */
public record Monitoring(
    List<Alert> alerts, MetricFolders metrics, Optional<LineageTargets> lineage, Span grace) {
  static Monitoring read(Section section, ProjectHome home) {
    return new Monitoring(
        section.sections("alerts").stream().flatMap(alert -> Alert.read(alert).stream()).toList(),
        section
            .section("metrics")
            .map(metrics -> MetricFolders.read(metrics, home))
            .orElse(MetricFolders.NONE),
        section.section("openlineage").map(lineage -> LineageTargets.read(lineage, home)),
        section.parsed("grace", Span::parse).orElse(new Span(Duration.ofDays(1))));
  }
}
