package dev.sluice.notify;

import static dev.sluice.notify.Examples.BLOCKED;
import static dev.sluice.notify.Examples.ROW_VALUE;
import static dev.sluice.notify.Examples.check;
import static dev.sluice.notify.Examples.job;
import static dev.sluice.notify.Examples.run;
import static dev.sluice.notify.Examples.written;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.project.MetricFolders;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.report.JobReport.Status;
import dev.sluice.report.RunReport;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricFilesTest {
  private static final Instant START = Instant.parse("2024-03-01T05:00:00Z");
  private static final String LABELS = "{project=\"shop\",environment=\"prod\",command=\"run\"";

  private final Configuration hadoop = new Configuration();
  @TempDir private Path folder;

  /** The local disk under a scheme that is treated as an object store. */
  public static final class Bucket extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("bucket:///");
    }
  }

  @Test
  void eventsUseTheCommonSchema() throws IOException {
    write(run(written("staged.a", List.of(), Map.of("sum(amount)", 12.5))));

    List<JsonNode> events = events();
    assertThat(events.stream().map(event -> event.at("/event/dataset").asText()))
        .containsExactly("sluice.run", "sluice.job", "sluice.metric");
    assertThat(events.get(1))
        .isEqualTo(
            new ObjectMapper()
                .readTree(
                    """
                    {"@timestamp": "2024-03-01T05:00:02.500Z", "message": "staged.a written",
                     "ecs": {"version": "8.11.0"}, "log": {"level": "info"},
                     "event": {"kind": "event", "module": "sluice", "dataset": "sluice.job",
                       "action": "run", "category": ["database"], "type": ["info"],
                       "outcome": "success", "duration": 1500000000, "id": "r1-1"},
                     "service": {"type": "sluice", "name": "shop", "environment": "prod"},
                     "sluice": {"run_id": "r1", "table": "staged.a", "status": "written",
                       "warnings": [], "rows": {"read": 5, "carried": 0, "rejected": 0,
                         "filtered": 0, "duplicates": 2, "written": 3}}}
                    """));
    assertThat(events.get(2).at("/sluice/metric"))
        .hasToString("{\"name\":\"sum(amount)\",\"value\":12.5}");
  }

  @Test
  void eventsTellTroubleWithoutRows() throws IOException {
    write(
        run(
            BLOCKED.jobs().get(0),
            BLOCKED.jobs().get(1),
            job("published.x", Status.FAILED, "no customer " + ROW_VALUE)));

    assertThat(
            events().stream()
                .map(event ->
                    Stream.of("/sluice/status", "/event/outcome", "/log/level")
                        .map(field -> event.at(field).asText())
                        .collect(joining(" "))))
        .containsExactly(
            "failed failure error",
            "blocked failure error",
            "fail failure error",
            "skipped unknown warn",
            "failed failure error");
    assertThat(lines("")).noneMatch(line -> line.contains(ROW_VALUE));
  }

  @Test
  void prometheusGetsRunsJobsChecksAndMetrics() throws IOException {
    write(run(BLOCKED.jobs().get(0), written("staged.a", List.of(), Map.of("raw_bytes", 3e10))));

    String calls = LABELS + ",table=\"staged.calls\"";
    assertThat(lines(".prom"))
        .contains(
            "# TYPE sluice_run_status gauge",
            "sluice_run_status" + LABELS + ",status=\"blocked\"} 1",
            "sluice_run_status" + LABELS + ",status=\"ok\"} 0",
            "sluice_run_end_timestamp_seconds" + LABELS + "} 1709269202.5",
            "sluice_job_status" + calls + ",status=\"blocked\"} 1",
            "sluice_check_status" + calls + ",check=\"unique(number)\",status=\"fail\"} 1",
            "sluice_check_failing_rows" + calls + ",check=\"unique(number)\"} 2",
            "sluice_job_duration_seconds" + LABELS + ",table=\"staged.a\"} 1.5",
            "sluice_job_rows" + LABELS + ",table=\"staged.a\",kind=\"written\"} 3",
            "sluice_table_metric"
                + LABELS
                + ",table=\"staged.a\",metric=\"raw_bytes\"} 30000000000");
  }

  @Test
  void oddNamesAndNumbersStayValid() throws IOException {
    CheckResult twice = check("a\"} 1\nb\\", CheckResult.Status.WARN);
    write(
        run(
            job("staged.a", Status.WRITTEN, "", twice, twice),
            written(
                "staged.b", List.of(), Map.of("x", Double.NaN, "y", Double.NEGATIVE_INFINITY))));

    assertThat(lines(".prom"))
        .filteredOn(line -> line.matches("sluice_(check_failing|table).*"))
        .map(line -> line.substring(line.lastIndexOf(',')))
        .containsExactly(
            ",check=\"a\\\"} 1\\nb\\\\\"} 2", ",metric=\"x\"} NaN", ",metric=\"y\"} -Inf");
    assertThat(events()).noneMatch(event -> event.at("/sluice/metric").has("value"));
  }

  @Test
  void aRunKeepsWhatItDidNotSelectOrMeasure() throws IOException {
    write(run(written("staged.a", List.of(), Map.of("x", 7.0))));
    write(run(job("staged.a", Status.UNCHANGED, "")));
    write(run(job("staged.b", Status.FAILED, "")));

    assertThat(lines(".prom"))
        .filteredOn(line -> line.matches("sluice_(job_status.* 1|table_metric.*)"))
        .map(line -> line.substring(line.indexOf("table=")))
        .containsExactly(
            "table=\"staged.a\",status=\"unchanged\"} 1",
            "table=\"staged.a\",metric=\"x\"} 7",
            "table=\"staged.b\",status=\"failed\"} 1");
  }

  @Test
  void projectsWithLikeNamesShareAFolder() throws IOException {
    for (String project : List.of("../a b", "../a/b")) {
      MetricFiles.write(
          both(folder.toString()), project, Optional.empty(), "run", START, run(), hadoop);
    }

    assertThat(files(".prom")).hasSize(2);
    assertThat(files(".jsonl")).hasSize(2);
  }

  @Test
  void aReaderSeesOnlyWholeFilesWhileRunsWriteAtOnce() throws IOException {
    List<JobReport> jobs = List.of(written("staged.a", List.of(), Map.of("x", 1.0)));
    write(new RunReport("first", jobs, Duration.ZERO));
    List<String> whole = lines(".prom");
    CompletableFuture<?> writers =
        CompletableFuture.allOf(
            IntStream.range(0, 4)
                .mapToObj(writer ->
                    CompletableFuture.runAsync(
                        () ->
                            IntStream.range(0, 25)
                                .forEach(i ->
                                    write(new RunReport(writer + "-" + i, jobs, Duration.ZERO))),
                        task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new));
    do {
      assertThat(lines(".prom")).isEqualTo(whole);
    } while (!writers.isDone());
    writers.join();

    assertThat(events()).hasSize(101 * 3);
    assertThat(files(".tmp")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"file://%s", "viewfs://mounts/out", "bucket://%s"})
  void otherFileSystemsReplaceFilesToo(String location) throws IOException {
    hadoop.set("fs.viewfs.mounttable.mounts.link./out", folder.toUri().toString());
    hadoop.set("fs.bucket.impl", Bucket.class.getName());
    assertThat(write(location.formatted(folder), BLOCKED)).isEmpty();
    assertThat(write(location.formatted(folder), run())).isEmpty();

    assertThat(lines(".prom")).contains("sluice_run_status" + LABELS + ",status=\"ok\"} 1");
    assertThat(files(".tmp")).isEmpty();
  }

  @Test
  void aFolderThatCannotBeWrittenIsReportedWithoutItsPassword() throws IOException {
    assertThat(write(Files.createFile(folder.resolve("taken")).toString(), BLOCKED))
        .hasSize(2)
        .allMatch(message -> message.contains("cannot write to " + folder.resolve("taken")));
    assertThat(write("nowhere://me:SECRET@store/out", BLOCKED).get(0))
        .isEqualTo(
            "metrics.events: cannot write to nowhere://store/out: No FileSystem for scheme"
                + " \"nowhere\"");
  }

  private void write(RunReport report) {
    assertThat(write(folder.toString(), report)).isEmpty();
  }

  private List<String> write(String location, RunReport report) {
    return MetricFiles.write(
        both(location), "shop", Optional.of("prod"), "run", START, report, hadoop);
  }

  private static MetricFolders both(String location) {
    return new MetricFolders(Optional.of(location), Optional.of(location));
  }

  private List<JsonNode> events() throws IOException {
    return new ObjectMapper()
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(String.join("\n", lines(".jsonl")))
        .readAll();
  }

  private List<String> lines(String suffix) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : files(suffix)) {
      lines.addAll(Files.readAllLines(file));
    }
    return lines;
  }

  private List<Path> files(String suffix) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
