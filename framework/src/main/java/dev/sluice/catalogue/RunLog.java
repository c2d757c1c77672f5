package dev.sluice.catalogue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.notify.PublicChecks;
import dev.sluice.notify.Redaction;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.History;
import dev.sluice.report.JobReport;
import dev.sluice.report.RowCounts;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The recent history, read once and without the values of rows. */
final class RunLog {
  private static final int MOST_RUNS = 2000;
  private static final int MOST_JOBS = 50_000;
  private static final int READ_TOGETHER = 50;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private static final Pattern ROLLED_BACK = Pattern.compile("before the run ([^\\s;]+)");

  private final ZoneId zone;
  private final List<Recorded> runs = new ArrayList<>();
  private final Map<String, List<Outcome>> outcomes = new HashMap<>();
  private final Set<Outcome> undone = new HashSet<>();

  /** What one command did with one job. */
  record Outcome(String run, String command, JsonNode row, JobReport report) {
    Instant started() {
      return Instant.parse(row.path("started").asText());
    }
  }

  private record Recorded(JsonNode row, List<Outcome> jobs) {}

  RunLog(
      History history,
      ZoneId zone,
      Map<TableName, String> lastWrites,
      Function<TableName, PublicChecks> gates) {
    this.zone = zone;
    List<JsonNode> rows = new ArrayList<>(history.runs(MOST_RUNS));
    Collections.reverse(rows);
    int jobs = 0;
    for (int i = 0; i < rows.size() && jobs < MOST_JOBS; i += READ_TOGETHER) {
      List<Recorded> some =
          rows.subList(i, Math.min(i + READ_TOGETHER, rows.size())).parallelStream()
              .map(row -> read(history, row, gates))
              .toList();
      runs.addAll(some);
      jobs += some.stream().mapToInt(run -> run.jobs().size()).sum();
    }
    runs.addAll(earlierWrites(history, lastWrites, gates));
    runs.stream()
        .flatMap(run -> run.jobs().stream())
        .forEach(job ->
            outcomes
                .computeIfAbsent(job.report().name().toString(), absent -> new ArrayList<>())
                .add(job));
    for (List<Outcome> own : outcomes.values()) {
      undone.addAll(rolledBack(own));
      own.removeIf(undone::contains);
    }
  }

  /**
   * The older runs whose writes are still live, the newest first. What else they did is left out,
   * since the runs that overtook it are not read.
   */
  private List<Recorded> earlierWrites(
      History history, Map<TableName, String> lastWrites, Function<TableName, PublicChecks> gates) {
    Set<String> missing = new HashSet<>(lastWrites.values());
    runs.forEach(run -> missing.remove(run.row().path("run_id").asText()));
    return missing.stream()
        .flatMap(id -> history.run(id).stream())
        .sorted(
            Comparator.comparing((JsonNode row) -> Instant.parse(row.path("started").asText()))
                .reversed())
        .map(row ->
            new Recorded(
                row,
                read(history, row, gates).jobs().stream()
                    .filter(job -> job.run().equals(lastWrites.get(job.report().name())))
                    .toList()))
        .toList();
  }

  /** Of a table's outcomes, newest first: the writes that were undone, and the checks of those. */
  private static List<Outcome> rolledBack(List<Outcome> own) {
    List<Outcome> found = new ArrayList<>();
    Set<String> awaited = new HashSet<>();
    for (Outcome outcome : own) {
      if (outcome.command().equals("rollback")) {
        ROLLED_BACK
            .matcher(outcome.report().message())
            .results()
            .forEach(run -> awaited.add(run.group(1)));
      } else if (awaited.remove(outcome.run())
          || (!awaited.isEmpty() && outcome.command().equals("check"))) {
        found.add(outcome);
      }
    }
    return found;
  }

  /** A job's or a source's outcomes, the newest first, without those that a rollback undid. */
  List<Outcome> of(TableName name) {
    return outcomes.getOrDefault(name.toString(), List.of());
  }

  /** The runs whose writes to a table were rolled back. */
  Set<String> undone(TableName name) {
    return undone.stream()
        .filter(outcome -> outcome.report().name().equals(name))
        .map(Outcome::run)
        .collect(Collectors.toSet());
  }

  /**
   * The outcomes that still speak of a table's state. A run with nothing to do does not judge a
   * source, so one that was stopped counts as such only until a later run lets a reader of it pass.
   *
   * @param readers of a source, those that store a table
   */
  List<Outcome> current(TableName name, List<TableName> readers) {
    Instant passed =
        readers.stream()
            .flatMap(reader -> of(reader).stream())
            .filter(outcome -> outcome.command().equals("run") && outcome.report().succeeded())
            .map(Outcome::started)
            .max(Comparator.naturalOrder())
            .orElse(Instant.MIN);
    return of(name).stream()
        .filter(outcome ->
            outcome.report().succeeded()
                || !outcome.command().equals("run")
                || !outcome.started().isBefore(passed))
        .toList();
  }

  /** A time as the project's clocks show it. */
  String local(Instant time) {
    return TIME.format(time.atZone(zone));
  }

  /** When the run of any row of the history started. */
  String started(JsonNode row) {
    return local(Instant.parse(row.path("started").asText()));
  }

  /** The runs, the newest first, given the names of each table's anomaly checks. */
  ArrayNode json(Map<TableName, Set<String>> anomalyChecks) {
    ArrayNode all = Catalogue.JSON.createArrayNode();
    for (Recorded run : runs) {
      ArrayNode jobs =
          all.addObject()
              .put("id", run.row().path("run_id").asText())
              .put("command", run.row().path("command").asText())
              .put("status", run.row().path("status").asText())
              .put("time", started(run.row()))
              .put("seconds", run.row().path("seconds").asDouble())
              .putArray("jobs");
      run.jobs()
          .forEach(job ->
              describe(
                  job,
                  anomalyChecks.getOrDefault(job.report().name(), Set.of()),
                  jobs.addObject()));
    }
    return all;
  }

  /** Most jobs of most runs did nothing, so what is empty is left out. */
  private void describe(Outcome job, Set<String> anomalyChecks, ObjectNode entry) {
    JobReport report = job.report();
    entry
        .put("table", report.name().toString())
        .put("status", Spelling.of(report.status()))
        .put("start", job.row().path("start_seconds").asDouble())
        .put("seconds", job.row().path("seconds").asDouble());
    if (undone.contains(job)) {
      entry.put("undone", true);
    }
    if (!report.message().isEmpty()) {
      entry.put("message", report.message());
    }
    for (String count : RowCounts.NONE.byName().keySet()) {
      if (job.row().path(count).asLong() > 0) {
        entry.withObject("/rows").set(count, job.row().get(count));
      }
    }
    for (CheckResult check : report.checks()) {
      if (check.status() != CheckResult.Status.PASS) {
        entry
            .withArray("faults")
            .addObject()
            .put("name", check.name())
            .put("status", Spelling.of(check.status()))
            .put("message", check.message())
            .put("anomaly", MetricSeries.found(check) && anomalyChecks.contains(check.name()));
      }
    }
  }

  private static Recorded read(
      History history, JsonNode run, Function<TableName, PublicChecks> gates) {
    Map<String, List<CheckResult>> checks =
        history.checks(run).stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.path("job").asText(),
                    Collectors.mapping(RunLog::check, Collectors.toList())));
    return new Recorded(
        run,
        history.jobs(run).stream()
            .map(row ->
                new Outcome(
                    run.path("run_id").asText(),
                    run.path("command").asText(),
                    row,
                    report(row, checks.getOrDefault(row.path("job").asText(), List.of()), gates)))
            .toList());
  }

  private static JobReport report(
      JsonNode row, List<CheckResult> checks, Function<TableName, PublicChecks> gates) {
    TableName name = TableName.parse(row.path("job").asText()).orElseThrow();
    return Redaction.of(
        JobReport.of(name, JobReport.Status.valueOf(status(row)), row.path("message").asText())
            .judged(checks.stream().map(gates.apply(name)::recorded).toList()));
  }

  private static CheckResult check(JsonNode row) {
    return new CheckResult(
        row.path("name").asText(),
        "",
        CheckResult.Status.valueOf(status(row)),
        row.path("failing").asLong(),
        row.path("message").asText(),
        List.of());
  }

  private static String status(JsonNode row) {
    return row.path("status").asText().toUpperCase(Locale.ROOT);
  }
}
