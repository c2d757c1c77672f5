package dev.sluice.notify;

import dev.sluice.project.MetricFolders;
import dev.sluice.read.WholeFile;
import dev.sluice.report.RunReport;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * Writes a run's metrics for dashboards. No file is appended to or merged, so any number of runs
 * may write at once.
 */
public final class MetricFiles {
  private MetricFiles() {}

  /**
   * Writes to each folder that is set. It never throws.
   *
   * @param command {@code run} or {@code check}
   * @param start when the command began, by the machine's clock
   * @return a message for each folder that could not be written
   */
  public static List<String> write(
      MetricFolders folders,
      String project,
      Optional<String> environment,
      String command,
      Instant start,
      RunReport report,
      Configuration hadoop) {
    Invocation invocation = new Invocation(project, environment, command);
    return Stream.of(
            folders
                .events()
                .flatMap(folder ->
                    failure(
                        "events",
                        folder,
                        () -> new EcsEvents(invocation, start, Redaction.of(report)).files(),
                        hadoop)),
            folders
                .prometheus()
                .flatMap(folder ->
                    failure(
                        "prometheus",
                        folder,
                        () -> PrometheusText.files(invocation, start, report),
                        hadoop)))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> failure(
      String key, String folder, Supplier<Map<String, String>> files, Configuration hadoop) {
    try {
      for (Map.Entry<String, String> file : files.get().entrySet()) {
        WholeFile.replace(folder, file.getKey(), file.getValue(), hadoop);
      }
      return Optional.empty();
    } catch (IOException | RuntimeException | LinkageError e) {
      // A URI may hold a password before its host.
      return Optional.of(
          ("metrics." + key + ": cannot write to " + folder + ": " + Failures.describe(e))
              .replaceAll("://[^\\s:@]+:\\S+?@", "://"));
    }
  }
}
