package dev.sluice.project;

import java.util.Optional;

/**
 * Where metrics are written. Each folder is an absolute path, or a URI of any Hadoop file system.
 *
 * @param events takes JSON lines with the names of the Elastic Common Schema
 * @param prometheus takes Prometheus text
 */
public record MetricFolders(Optional<String> events, Optional<String> prometheus) {
  public static final MetricFolders NONE = new MetricFolders(Optional.empty(), Optional.empty());

  /** Reads the {@code metrics} block of a project. */
  static MetricFolders read(Section section, ProjectHome home) {
    MetricFolders folders =
        new MetricFolders(
            section.parsed("events", path -> locate(home, path)),
            section.parsed("prometheus", path -> locate(home, path)));
    section.rejectUnknownKeys();
    return folders;
  }

  private static String locate(ProjectHome home, String path) {
    if (path.isBlank() || path.matches(".*\\.(prom|jsonl?|ndjson)")) {
      throw new IllegalArgumentException(
          "expected a folder. Sluice names the files, so that runs do not overwrite each other.");
    }
    return home.locate(path);
  }
}
