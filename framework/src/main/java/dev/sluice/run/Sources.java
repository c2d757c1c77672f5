package dev.sluice.run;

import dev.sluice.plan.RawFile;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.read.ExtractionFailed;
import dev.sluice.read.Formats;
import dev.sluice.read.Locations;
import dev.sluice.read.SourceFiles;
import dev.sluice.transform.SourceTable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The raw data of a project's sources. */
final class Sources {
  private final Configuration hadoop;
  private final Extractions extractions;
  private final Map<Listing, StructType> columns = new ConcurrentHashMap<>();

  private record Listing(TableName source, List<RawFile> files) {}

  Sources(Configuration hadoop, Extractions extractions) {
    this.extractions = extractions;
    this.hadoop = hadoop;
  }

  /** The source's data files in path order. Changes nothing. */
  List<RawFile> list(Source source) {
    return isExtracted(source) ? extractions.list(source) : SourceFiles.list(source, hadoop);
  }

  /** Deletes those of a source's files that are still as they were listed. */
  void delete(Source source, Collection<RawFile> files) {
    try {
      if (isExtracted(source)) {
        extractions.landing(source).settle();
      }
      for (RawFile file : files) {
        if (current(file).equals(Optional.of(file))) {
          Path path = new Path(file.location());
          if (!path.getFileSystem(hadoop).delete(path, false) && current(file).isPresent()) {
            throw new IOException(file.path() + " is still there");
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot delete files of " + source.name() + ": " + e.getMessage(), e);
    }
  }

  /** A file as it is now, unless it is gone. */
  Optional<RawFile> current(RawFile file) {
    Path path = new Path(file.location());
    try {
      FileStatus status = path.getFileSystem(hadoop).getFileStatus(path);
      long modified = status.getModificationTime();
      // An object store may list milliseconds, and gives whole seconds when asked for one file.
      if (Locations.isObjectStore(path) && modified / 1000 == file.modified() / 1000) {
        modified = file.modified();
      }
      return Optional.of(new RawFile(file.path(), file.location(), status.getLen(), modified));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot look at " + file.location() + ": " + e.getMessage(), e);
    }
  }

  /**
   * Deletes a source's extractions that ceased to count before a time, and returns their number.
   */
  int tidy(Source source, Instant before, boolean dryRun) {
    try {
      return isExtracted(source) ? extractions.landing(source).tidy(before, dryRun) : 0;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot tidy " + source.name() + ": " + e.getMessage(), e);
    }
  }

  /** Whether the source's news is only known once {@link #extract} has run. */
  boolean isExtracted(Source source) {
    return source.format() instanceof Source.Extracted;
  }

  /**
   * Lands what is new in a source that is not files. Later calls for it only repeat the outcome.
   *
   * @throws ExtractionFailed if the source cannot be read
   */
  void extract(Source source, Supplier<SparkSession> spark) {
    if (isExtracted(source)) {
      extractions.extract(source, spark);
    }
  }

  /** Like {@link #extract}, but a rebuild does not need the source once anything has landed. */
  void extractForRebuild(Source source, Supplier<SparkSession> spark) {
    try {
      extract(source, spark);
    } catch (ExtractionFailed e) {
      if (list(source).isEmpty()) {
        throw e;
      }
    }
  }

  /** The warning for a job that is rebuilt although its source could not be read. */
  Optional<String> staleness(Source source) {
    return extractions
        .failure(source)
        .map(cause -> "it was rebuilt from the raw zone alone, since " + cause);
  }

  /**
   * The columns that an SQL job sees: those of all files, of their folders, and {@code _file}.
   *
   * @throws UnreadableInput if a file does not show its columns
   */
  StructType columns(SparkSession spark, Source source, List<RawFile> files) {
    return columns.computeIfAbsent(
        new Listing(source.name(), files),
        absent -> SourceTable.columns(spark, Formats.of(source), files));
  }

  /**
   * The files' records, lazily. A bad record or file fails its task with {@link UnreadableInput}.
   */
  Dataset<Row> rows(SparkSession spark, Source source, List<RawFile> files, StructType columns) {
    return SourceTable.rows(spark, Formats.of(source), files, columns);
  }
}
