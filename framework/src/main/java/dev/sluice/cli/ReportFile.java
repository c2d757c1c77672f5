package dev.sluice.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.ProjectHome;
import dev.sluice.read.HadoopSettings;
import dev.sluice.read.Locations;
import dev.sluice.read.WholeFile;
import dev.sluice.report.JsonReport;
import dev.sluice.report.RunReport;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.slf4j.LoggerFactory;

/**
 * The file of {@code run --report}. It is deleted when the run starts and written whole when it
 * ends, however it ends, so its absence means that the driver died.
 */
final class ReportFile {
  private static final String OPTION = "--report";

  private final Optional<String> location;
  private final Instant started = Instant.now();
  private Supplier<Configuration> hadoop = () -> HadoopSettings.of(Map.of());
  private ObjectNode content = JsonNodeFactory.instance.objectNode();

  /** It looks at the words itself, because a wrong command line gets a report too. */
  ReportFile(List<String> words) {
    this.location =
        IntStream.range(0, words.contains("run") ? words.size() : 0)
            .mapToObj(i ->
                i > 0 && words.get(i - 1).equals(OPTION)
                    ? OPTION + "=" + words.get(i)
                    : words.get(i))
            .filter(word -> word.matches(OPTION + "[=:](?!--).+"))
            .map(word -> ProjectHome.of(Path.of("")).locate(word.substring(OPTION.length() + 1)))
            .findFirst();
  }

  /**
   * Deletes an earlier run's report, with the project's way to its file system.
   *
   * @throws InvalidProjectException if the place is a folder
   */
  void begin(Configuration configuration) throws IOException {
    hadoop = () -> configuration;
    if (location.isPresent()) {
      org.apache.hadoop.fs.Path file = file();
      FileSystem fileSystem = file.getFileSystem(configuration);
      if (fileSystem.exists(file) && fileSystem.getFileStatus(file).isDirectory()) {
        throw new InvalidProjectException(
            OPTION + " takes a file, and " + location.get() + " is a folder.");
      }
      fileSystem.delete(file, false);
    }
  }

  RunReport ran(RunReport report, LocalDate date) {
    content = JsonReport.tree(report).put("date", date.toString());
    return report;
  }

  /** The run ended with no result of its own. */
  ExitCode stopped(ExitCode code, String message) {
    content
        .put("status", code == ExitCode.INVALID ? "invalid" : "failed")
        .put("message", message)
        .withArray("jobs");
    return code;
  }

  /** Writes the report. A run that went well fails if nobody can learn that. */
  ExitCode finish(ExitCode code, PrintStream err) {
    if (location.isEmpty() || content.isEmpty()) {
      return code;
    }
    content
        .put("exit_code", code.number())
        .put("started_at", started.toString())
        .put("finished_at", Instant.now().toString());
    try {
      WholeFile.replace(
          String.valueOf(file().getParent()),
          file().getName(),
          content.toPrettyString() + "\n",
          hadoop.get());
      return code;
    } catch (IOException | RuntimeException | LinkageError e) {
      LoggerFactory.getLogger(ReportFile.class).error("The report could not be written", e);
      err.println("sluice failed: the report could not be written: " + Failures.describe(e));
      return code == ExitCode.OK ? ExitCode.FAILED : code;
    }
  }

  private org.apache.hadoop.fs.Path file() {
    return new org.apache.hadoop.fs.Path(Locations.qualified(location.orElseThrow()));
  }
}
