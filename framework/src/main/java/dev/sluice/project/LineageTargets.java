package dev.sluice.project;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Where OpenLineage events go.
 *
 * @param endpoint takes each event as a POST
 * @param file takes each event as a line
 */
public record LineageTargets(
    Origin origin,
    Optional<Destination.Webhook> endpoint,
    Optional<Path> file,
    Optional<String> namespace,
    Duration timeout) {

  /** Reads the {@code openlineage} block of a project. */
  static LineageTargets read(Section section, ProjectHome home) {
    if (!section.has("url") && !section.has("file")) {
      section.problem("url", "openlineage needs \"url\", \"file\" or both.");
    }
    if (section.has("headers") && !section.has("url")) {
      section.problem("headers", "\"headers\" needs a \"url\".");
    }
    LineageTargets targets =
        new LineageTargets(
            section.origin(),
            section.has("url") ? Destination.Webhook.read(section) : Optional.empty(),
            section.parsed("file", path -> local(home.locate(path))),
            section.text("namespace"),
            Duration.ofSeconds(Alert.between(section, "timeout-seconds", 1, 600).orElse(10)));
    section.rejectUnknownKeys();
    return targets;
  }

  private static Path local(String path) {
    if (ProjectHome.isUri(path)) {
      throw new IllegalArgumentException(
          "expected a path on the machine that runs the command, since events are appended.");
    }
    return Path.of(path);
  }
}
