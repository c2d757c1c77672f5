package dev.sluice.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Source;
import dev.sluice.project.StoredFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * What has been extracted from one source. Files in {@code data/} never change, and count only once
 * a manifest in {@code log/} names their folder. The last manifest by name is the state. Each is
 * whole in itself, so of two runs that race either may win, with no lock on any file system.
 */
public final class Landing {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int MANIFESTS_KEPT = 10;
  private static final String CONSUMED = "_CONSUMED";

  private final Path home;
  private final Configuration hadoop;
  private final FileSystem fileSystem;
  private final Supplier<Set<String>> consumedPaths;
  private final Manifest manifest;
  private final Map<String, List<RawFile>> byFolder;
  private final Map<String, Set<String>> committed = new HashMap<>();

  /**
   * Rows that were landed together.
   *
   * @param name the folder that jobs know its files under
   * @param folder where its files lie, below {@code data/}
   * @param version the same for the same rows
   * @param cursor the highest position of the source's cursor in it
   * @param lacksCursor it has rows whose cursor is NULL
   */
  record Part(
      String name,
      String folder,
      int files,
      String version,
      @Nullable BigDecimal cursor,
      boolean lacksCursor) {}

  /**
   * The parts that count.
   *
   * @param definition a fingerprint of what was asked of the source
   */
  record Manifest(int format, long number, String definition, List<Part> parts) {}

  /**
   * Looks at the landing as it is now.
   *
   * @param consumedPaths the source's files that any table has taken in
   */
  public Landing(Source source, Configuration hadoop, Supplier<Set<String>> consumedPaths)
      throws IOException {
    this.home = new Path(Locations.qualified(source.path().text()));
    this.hadoop = hadoop;
    this.fileSystem = home.getFileSystem(hadoop);
    this.consumedPaths = consumedPaths;
    List<RawFile> log = log();
    this.manifest =
        log.isEmpty()
            ? new Manifest(StoredFormat.VERSION, 0, "", List.of())
            : read(log.get(log.size() - 1));
    this.byFolder =
        SourceFiles.under(new Path(home, "data"), hadoop).stream()
            .collect(
                Collectors.groupingBy(
                    file -> file.path().substring(0, Math.max(0, file.path().lastIndexOf('/')))));
  }

  /** The files that count and still exist, in path order. */
  public List<RawFile> files() {
    return manifest.parts.stream()
        .flatMap(part -> files(part).stream())
        .sorted(Comparator.comparing(RawFile::path))
        .toList();
  }

  /** Notes for good that a table has taken in the last part, if one has. Tables may be dropped. */
  public boolean settle() throws IOException {
    if (manifest.parts.isEmpty()) {
      return true;
    }
    Part last = manifest.parts.get(manifest.parts.size() - 1);
    Path marker = new Path(location(last.folder), CONSUMED);
    if (!isIntact(last) || fileSystem.exists(marker)) {
      return true;
    }
    if (files(last).stream().map(RawFile::path).noneMatch(consumedPaths.get()::contains)) {
      return false;
    }
    fileSystem.create(marker).close();
    return true;
  }

  /**
   * Deletes the folders that were replaced or abandoned before a time, and returns their number. A
   * job may still be reading those of a manifest that was replaced since.
   */
  public int tidy(Instant before, boolean dryRun) throws IOException {
    List<RawFile> log = log();
    Set<String> named = new HashSet<>();
    for (int i = 0; i < log.size(); i++) {
      if (i == log.size() - 1 || log.get(i + 1).modified() >= before.toEpochMilli()) {
        read(log.get(i)).parts.forEach(part -> named.add(top(part.folder)));
      }
    }
    Map<String, Long> written = new TreeMap<>();
    byFolder.forEach((folder, files) ->
        files.forEach(file -> written.merge(top(folder), file.modified(), Math::max)));
    written
        .entrySet()
        .removeIf(folder ->
            folder.getKey().isEmpty()
                || named.contains(folder.getKey())
                || folder.getValue() >= before.toEpochMilli());
    for (String folder : dryRun ? Set.<String>of() : written.keySet()) {
      discard(folder);
    }
    return written.size();
  }

  Manifest manifest() {
    return manifest;
  }

  /** Whether none of the part's files has expired. */
  boolean isIntact(Part part) {
    return files(part).size() == part.files;
  }

  /**
   * Writes rows to a new folder that does not count yet, and returns its name. Their session must
   * use {@link DirectCommit}.
   */
  String write(DataFrameWriter<Row> rows) throws IOException {
    String folder = UUID.randomUUID().toString();
    boolean written = false;
    try {
      rows.parquet(location(folder).toString());
      written = true;
      return folder;
    } finally {
      if (!written) {
        discard(folder);
      }
    }
  }

  Dataset<Row> read(SparkSession spark, String folder) {
    // Spark would take brackets in the warehouse's path for a pattern.
    return spark
        .read()
        .option("__globPaths__", "false")
        .parquet(
            written(folder).stream()
                .map(file -> location(folder) + "/" + file)
                .toArray(String[]::new));
  }

  /** The paths of the files that were written, below their folder. */
  List<String> written(String folder) {
    return committed(folder).stream().sorted().toList();
  }

  void discard(String folder) throws IOException {
    fileSystem.delete(location(folder), true);
  }

  /** Lands a full copy in place of all that counts, unless that holds the same rows. */
  void replaceAll(Dataset<Row> rows) throws IOException {
    String folder = write(rows.write());
    Dataset<Row> landed = read(rows.sparkSession(), folder);
    String version = RowDigest.version(landed, landed.agg(RowDigest.sum()).first().get(0));
    if (manifest.parts.size() == 1
        && manifest.parts.get(0).version.equals(version)
        && isIntact(manifest.parts.get(0))) {
      discard(folder);
    } else {
      commit(
          "",
          List.of(
              new Part(
                  name(manifest.number + 1),
                  folder,
                  written(folder).size(),
                  version,
                  null,
                  false)));
    }
  }

  /** Makes these parts, and no others, count. */
  void commit(String definition, List<Part> parts) throws IOException {
    for (Part part : parts) {
      if (!manifest.parts.contains(part)
          && SourceFiles.under(location(part.folder), hadoop).size() < part.files) {
        throw new IOException(
            "files that had just landed in " + location(part.folder) + " were deleted");
      }
    }
    Manifest next = new Manifest(StoredFormat.VERSION, manifest.number + 1, definition, parts);
    WholeFile.replace(
        home + "/log",
        String.format(Locale.ROOT, "%012d-%s.json", next.number, UUID.randomUUID()),
        JSON.writeValueAsString(next),
        hadoop);
    List<RawFile> log = log();
    for (RawFile old : log.subList(0, Math.max(0, log.size() - MANIFESTS_KEPT))) {
      fileSystem.delete(new Path(old.location()), false);
    }
  }

  /** The name of a numbered part, which sorts as its number does. */
  static String name(long number) {
    return String.format(Locale.ROOT, "%08d", number);
  }

  private List<RawFile> files(Part part) {
    List<RawFile> found = byFolder.getOrDefault(part.folder, List.of());
    String folder = top(part.folder);
    return found.stream()
        // Only a task that died or ran twice leaves a file too many, so the list is seldom needed.
        .filter(file ->
            found.size() <= part.files
                || committed(folder).contains(file.path().substring(folder.length() + 1)))
        .map(file ->
            new RawFile(
                part.name + file.path().substring(part.folder.length()),
                file.location(),
                file.size(),
                file.modified()))
        .toList();
  }

  private Set<String> committed(String folder) {
    return committed.computeIfAbsent(
        folder,
        absent -> {
          try {
            return DirectCommit.committed(location(folder), fileSystem);
          } catch (IOException e) {
            throw new UncheckedIOException(
                "cannot read what landed in " + location(folder) + ": " + e.getMessage(), e);
          }
        });
  }

  private Manifest read(RawFile file) throws IOException {
    try (InputStream in = fileSystem.open(new Path(file.location()))) {
      JsonNode stored = JSON.readTree(in);
      StoredFormat.require(stored.path(StoredFormat.KEY).asInt(), file.location());
      return JSON.treeToValue(stored, Manifest.class);
    }
  }

  private static String top(String folder) {
    return folder.split("/", -1)[0];
  }

  private List<RawFile> log() throws IOException {
    return SourceFiles.under(new Path(home, "log"), hadoop);
  }

  private Path location(String folder) {
    return new Path(home, "data/" + folder);
  }
}
