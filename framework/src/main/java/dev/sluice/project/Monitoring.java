package dev.sluice.project;

import java.time.Duration;
import java.util.List;

/**
 * Who hears of a project's runs.
 *
 * @param grace how long input may wait for a job that sets no time of its own
 */
public record Monitoring(List<Alert> alerts, MetricFolders metrics, Span grace) {
  static Monitoring read(Section section, ProjectHome home) {
    return new Monitoring(
        section.sections("alerts").stream().flatMap(alert -> Alert.read(alert).stream()).toList(),
        section
            .section("metrics")
            .map(metrics -> MetricFolders.read(metrics, home))
            .orElse(MetricFolders.NONE),
        section.parsed("grace", Span::parse).orElse(new Span(Duration.ofDays(1))));
  }
}
