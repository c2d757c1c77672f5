package dev.sluice.run;

import dev.sluice.plan.RawFile;
import dev.sluice.project.Settings;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.read.DirectCommit;
import dev.sluice.read.ExtractionFailed;
import dev.sluice.read.Extractor;
import dev.sluice.read.Landing;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/** Lands the sources that are no files, each at most once in a command. */
final class Extractions {
  /** Landed files are read back exactly, and values reach the driver as {@code java.time}'s. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.ansi.enabled", "false",
          "spark.sql.sources.commitProtocolClass", DirectCommit.class.getName(),
          "spark.sql.datetime.java8API.enabled", "true",
          "spark.sql.parquet.compression.codec", "zstd",
          "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS",
          "spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");

  private final Settings settings;
  private final Configuration hadoop;
  private final Function<Source, Set<String>> consumedPaths;
  private final Map<TableName, Attempt> attempts = new ConcurrentHashMap<>();

  /** Takes a way to learn which of a source's files any table has taken in. */
  Extractions(
      Settings settings, Configuration hadoop, Function<Source, Set<String>> consumedPaths) {
    this.settings = settings;
    this.hadoop = hadoop;
    this.consumedPaths = consumedPaths;
  }

  /** Waits for the source's one extraction, and fails as that did. */
  void extract(Source source, Supplier<SparkSession> spark) {
    attempts.computeIfAbsent(source.name(), absent -> new Attempt(source)).run(spark);
  }

  /** Why the source's extraction failed, if it did. */
  Optional<String> failure(Source source) {
    return Optional.ofNullable(attempts.get(source.name())).flatMap(Attempt::failure);
  }

  List<RawFile> list(Source source) {
    try {
      return landing(source).files();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot list " + source.name() + ": " + e.getMessage(), e);
    }
  }

  /** Moves the cursors for good, as far as tables have taken in what was landed. */
  void settle() throws IOException {
    for (Attempt attempt : attempts.values()) {
      if (attempt.extractor.accumulates()) {
        landing(attempt.source).settle();
      }
    }
  }

  Landing landing(Source source) throws IOException {
    return new Landing(source, hadoop, () -> consumedPaths.apply(source));
  }

  private final class Attempt {
    private final Source source;
    private final Extractor extractor;
    private boolean done;
    private Optional<String> failure = Optional.empty();

    Attempt(Source source) {
      this.source = source;
      this.extractor = (Extractor) source.format();
    }

    synchronized Optional<String> failure() {
      return failure;
    }

    synchronized void run(Supplier<SparkSession> shared) {
      if (!done) {
        SparkSession spark = shared.get().cloneSession();
        SETTINGS.forEach(spark.conf()::set);
        failure = spark.withActive(() -> attempt(spark));
        done = true;
      }
      if (failure.isPresent()) {
        throw new ExtractionFailed(failure.get());
      }
    }

    private Optional<String> attempt(SparkSession spark) {
      try {
        extractor.extract(spark, settings, landing(source));
        return Optional.empty();
      } catch (Exception e) {
        return Optional.of(
            source.name() + " cannot be read: " + extractor.secrets().hide(Failures.describe(e)));
      }
    }
  }
}
