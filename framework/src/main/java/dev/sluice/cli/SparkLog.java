package dev.sluice.cli;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.logging.log4j.core.config.Configurator;

/** Sends Spark's log to a file, which is created only if there is something to say. */
final class SparkLog {
  private static final String CONFIGURATION = "dev/sluice/cli/log4j2.properties";

  private SparkLog() {}

  /** Redirects the log, and returns its file. */
  static Path redirect() throws URISyntaxException {
    Path file =
        Optional.ofNullable(System.getenv("SLUICE_LOG"))
            .map(Path::of)
            .orElseGet(() ->
                Path.of(
                    System.getProperty("java.io.tmpdir"),
                    "sluice-" + System.getProperty("user.name"),
                    System.currentTimeMillis() + "-" + ProcessHandle.current().pid() + ".log"));
    if ("cluster".equals(System.getProperty("spark.submit.deployMode"))) {
      // The cluster keeps a driver's own log, and would delete this file with the driver's folder.
      return file;
    }
    System.setProperty("sluice.log", file.toString());
    URI configuration =
        requireNonNull(SparkLog.class.getClassLoader().getResource(CONFIGURATION)).toURI();
    if (Boolean.getBoolean("SPARK_SUBMIT")) {
      // spark-submit has started logging already.
      Configurator.reconfigure(configuration);
    } else {
      System.setProperty("log4j2.configurationFile", configuration.toString());
    }
    return file;
  }
}
