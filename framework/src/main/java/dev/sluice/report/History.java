package dev.sluice.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.project.Settings;
import dev.sluice.project.Spelling;
import dev.sluice.project.StoredFormat;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.Measurement;
import dev.sluice.read.Locations;
import dev.sluice.read.WholeFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The tables under {@code sluice.} that record every run. Each command adds small JSON-lines files
 * of its own, so recording needs no Spark, no commit and no lock.
 */
public final class History {
  /** Each table's columns. */
  public static final Map<String, String> TABLES =
      Map.of(
          "runs",
              "run_id string, command string, status string, started timestamp, now timestamp,"
                  + " seconds double, environment string",
          "jobs",
              "run_id string, command string, started timestamp, job string, status string, message"
                  + " string, seconds double, read bigint, carried bigint, rejected bigint,"
                  + " filtered bigint, duplicates bigint, written bigint, partitions array<string>,"
                  + " start_seconds double",
          "checks",
              "run_id string, command string, started timestamp, job string, name string, status"
                  + " string, failing bigint, message string",
          "metrics",
              "run_id string, started timestamp, job string, metric string, partition string, value"
                  + " double, committed boolean, anomaly boolean");

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int FILES_LOOKED_BACK = 1000;

  private final String folder;
  private final Configuration hadoop;

  public History(Settings settings, Configuration hadoop) {
    this.folder = Locations.qualified(settings.warehouse()) + "/" + settings.database(Zone.SLUICE);
    this.hadoop = hadoop;
  }

  /** Records a run or a check that has ended. */
  public void record(
      RunReport run, String command, Instant started, Instant now, Optional<String> environment)
      throws IOException {
    Supplier<ObjectNode> row = () -> row(run.runId(), started).put("command", command);
    List<ObjectNode> jobs = new ArrayList<>();
    List<ObjectNode> checks = new ArrayList<>();
    for (JobReport job : run.jobs()) {
      ObjectNode entry =
          row.get()
              .put("job", job.name().toString())
              .put("status", Spelling.of(job.status()))
              .put("message", job.message())
              .put("seconds", JsonReport.seconds(job.time()))
              .put(
                  "start_seconds",
                  JsonReport.seconds(run.starts().getOrDefault(job.name(), Duration.ZERO)));
      job.rows().byName().forEach(entry::put);
      job.partitions().forEach(entry.putArray("partitions")::add);
      jobs.add(entry);
      job.checks()
          .forEach(check ->
              checks.add(JsonReport.describe(check, row.get().put("job", job.name().toString()))));
    }
    add("jobs/" + command, started, run.runId(), jobs);
    add("checks", started, run.runId(), checks);
    add(
        "runs",
        started,
        run.runId(),
        List.of(
            row.get()
                .put("status", Spelling.of(run.status()))
                .put("now", now.toString())
                .put("seconds", JsonReport.seconds(run.time()))
                .put("environment", environment.orElse(null))));
  }

  /** Records what was measured of one job's write, and whether that was then committed. */
  public void record(
      String runId, Instant started, TableName job, List<Measurement> values, boolean committed)
      throws IOException {
    add(
        metrics(job, committed),
        started,
        runId,
        values.stream()
            .map(value ->
                row(runId, started)
                    .put("job", job.toString())
                    .put("metric", value.metric())
                    .put("partition", value.partition().isEmpty() ? null : value.partition())
                    .put("value", value.value())
                    .put("committed", committed)
                    .put("anomaly", value.anomaly()))
            .toList());
  }

  /** The values of a job's recent committed writes, oldest first. */
  public List<Measurement> baseline(TableName job) {
    return recent(metrics(job, true)).parallelStream()
        .flatMap(this::rows)
        .filter(row -> row.path("value").isNumber())
        .map(row ->
            Measurement.of(
                row.path("metric").asText(),
                row.path("partition").asText(""),
                row.path("value").asDouble()))
        .toList();
  }

  /** Those of the tables that were blocked or failed when the command last reached them. */
  public Set<TableName> troubled(String command, Collection<TableName> tables) {
    Map<String, TableName> open = new HashMap<>();
    tables.forEach(table -> open.put(table.toString(), table));
    Set<TableName> troubled = new HashSet<>();
    List<Path> files = recent("jobs/" + command);
    for (int i = files.size() - 1; i >= 0 && !open.isEmpty(); i--) {
      rows(files.get(i))
          .filter(row -> !row.path("status").asText().equals("skipped"))
          .forEach(row -> {
            TableName table = open.remove(row.path("job").asText());
            if (table != null && row.path("status").asText().matches("blocked|failed")) {
              troubled.add(table);
            }
          });
    }
    return troubled;
  }

  /** Takes the values of a write that was rolled back out of the baseline. */
  public void withdraw(TableName job, String runId) throws IOException {
    for (Path file : files(metrics(job, true))) {
      if (runId(file).equals(runId)) {
        WholeFile.replace(
            folder + "/" + metrics(job, false),
            file.getName(),
            rows(file)
                .map(row -> ((ObjectNode) row).put("committed", false) + "\n")
                .collect(joining()),
            hadoop);
        file.getFileSystem(hadoop).delete(file, false);
      }
    }
  }

  /** The last rows of {@code runs}. */
  public List<JsonNode> runs(int limit) {
    List<Path> files = files("runs");
    return files.stream().skip(Math.max(0, files.size() - limit)).flatMap(this::rows).toList();
  }

  public Set<String> runIds() {
    return files("runs").stream().map(History::runId).collect(toSet());
  }

  public Optional<JsonNode> run(String runId) {
    return files("runs").stream()
        .filter(file -> runId(file).equals(runId))
        .flatMap(this::rows)
        .findFirst();
  }

  /** When a run ended, if it was recorded. */
  public Optional<Instant> end(String runId) {
    // Both values lose their microseconds when they are recorded.
    return run(runId)
        .map(run ->
            Instant.parse(run.path("started").asText())
                .plusMillis(Math.round(run.path("seconds").asDouble() * 1000) + 1));
  }

  /** The rows of {@code jobs} that belong to a recorded run. */
  public List<JsonNode> jobs(JsonNode run) {
    return rowsOf(run, "jobs/" + run.path("command").asText());
  }

  /** Likewise, those of {@code checks}. */
  public List<JsonNode> checks(JsonNode run) {
    return rowsOf(run, "checks");
  }

  /** The rows of {@code metrics} for a job's last writes, committed or not, oldest first. */
  public List<JsonNode> metrics(TableName job, int writes) {
    List<Path> files =
        Stream.of(true, false)
            .flatMap(committed -> files(metrics(job, committed)).stream())
            .sorted(Comparator.comparing(Path::getName))
            .toList();
    return files.subList(Math.max(0, files.size() - writes), files.size()).parallelStream()
        .flatMap(this::rows)
        .toList();
  }

  private List<JsonNode> rowsOf(JsonNode run, String below) {
    Path file =
        new Path(
            folder
                + "/"
                + below
                + "/"
                + name(Instant.parse(run.path("started").asText()), run.path("run_id").asText()));
    try {
      return file.getFileSystem(hadoop).exists(file) ? rows(file).toList() : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the history in " + file, e);
    }
  }

  /** One of the tables. */
  public Dataset<Row> read(SparkSession spark, String table) {
    StructType columns = StructType.fromDDL(requireNonNull(TABLES.get(table)));
    // Spark would not notice a newer format.
    runs(1);
    return list(table).isEmpty()
        ? spark.createDataFrame(List.<Row>of(), columns)
        : spark
            .read()
            .schema(columns)
            .option("recursiveFileLookup", true)
            .option("mode", "FAILFAST")
            .json((folder + "/" + table).replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0"));
  }

  private static String metrics(TableName job, boolean committed) {
    return "metrics/" + job + (committed ? "/committed" : "/other");
  }

  private static ObjectNode row(String runId, Instant started) {
    return JSON.createObjectNode()
        .put(StoredFormat.KEY, StoredFormat.VERSION)
        .put("run_id", runId)
        .put("started", started.truncatedTo(ChronoUnit.MILLIS).toString());
  }

  /** Names sort by time, also within one second. */
  private static String name(Instant started, String runId) {
    return started.toEpochMilli() + "-" + runId + ".jsonl";
  }

  private static String runId(Path file) {
    return file.getName().replaceAll("^\\d+-|\\.jsonl$", "");
  }

  private void add(String below, Instant started, String runId, List<ObjectNode> rows)
      throws IOException {
    if (!rows.isEmpty()) {
      WholeFile.replace(
          folder + "/" + below,
          name(started, runId),
          rows.stream().map(row -> row + "\n").collect(joining()),
          hadoop);
    }
  }

  private List<Path> files(String below) {
    return list(below).stream().filter(file -> file.getName().endsWith(".jsonl")).sorted().toList();
  }

  private List<Path> recent(String below) {
    List<Path> files = files(below);
    return files.subList(Math.max(0, files.size() - FILES_LOOKED_BACK), files.size());
  }

  private List<Path> list(String below) {
    Path path = new Path(folder + "/" + below);
    try {
      return Arrays.stream(path.getFileSystem(hadoop).listStatus(path))
          .map(FileStatus::getPath)
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot list the history in " + path, e);
    }
  }

  private Stream<JsonNode> rows(Path file) {
    try (InputStream in = file.getFileSystem(hadoop).open(file)) {
      List<JsonNode> rows = JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll();
      rows.forEach(row -> StoredFormat.require(row.path(StoredFormat.KEY).asInt(), file));
      return rows.stream();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the history in " + file, e);
    }
  }
}
