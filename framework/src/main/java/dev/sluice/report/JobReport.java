package dev.sluice.report;

import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.quality.Measurement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one job did.
 *
 * @param message why it was written, blocked or skipped, or how it failed
 * @param partitions those replaced or removed
 * @param metrics what was measured besides rows and time, by name, such as {@code sum(amount)}
 */
public record JobReport(
    TableName name,
    Status status,
    String message,
    RowCounts rows,
    List<String> partitions,
    List<CheckResult> checks,
    List<String> warnings,
    Map<String, Double> metrics,
    Duration time,
    List<ExportReport> exports) {

  /** How a job ended. */
  public enum Status {
    WRITTEN,
    UNCHANGED,
    BLOCKED,
    FAILED,
    SKIPPED
  }

  public static JobReport of(TableName name, Status status, String message) {
    return new JobReport(
        name,
        status,
        message,
        RowCounts.NONE,
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        Duration.ZERO,
        List.of());
  }

  /** Of rows that were only judged: blocked for the given reason if a check says so. */
  public static JobReport ofChecks(TableName name, List<CheckResult> results, String whyBlocked) {
    return (results.stream().anyMatch(CheckResult::blocks)
            ? of(name, Status.BLOCKED, whyBlocked)
            : of(name, Status.UNCHANGED, ""))
        .judged(results);
  }

  public JobReport judged(List<CheckResult> results) {
    return new JobReport(
        name, status, message, rows, partitions, results, warnings, metrics, time, exports);
  }

  /** With the metrics of the table, or of its last partition that was written. */
  public JobReport measured(List<Measurement> values) {
    Map<String, Double> last = new TreeMap<>();
    values.stream()
        .sorted(Comparator.comparing(Measurement::partition))
        .forEach(value -> last.put(value.metric(), value.value()));
    return new JobReport(
        name, status, message, rows, partitions, checks, warnings, last, time, exports);
  }

  public JobReport warned(List<String> news) {
    return new JobReport(
        name, status, message, rows, partitions, checks, news, metrics, time, exports);
  }

  public JobReport taking(Duration taken) {
    return new JobReport(
        name, status, message, rows, partitions, checks, warnings, metrics, taken, exports);
  }

  /** With the job's exports. One that failed fails the job, although its table is committed. */
  public JobReport exported(List<ExportReport> results) {
    List<String> failures =
        results.stream()
            .filter(export -> export.status() == Status.FAILED)
            .map(export -> "the export to " + export.target() + " failed: " + export.message())
            .toList();
    boolean fails = succeeded() && !failures.isEmpty();
    List<String> all = new ArrayList<>(warnings);
    results.forEach(export -> all.addAll(export.warnings()));
    all.addAll(fails ? List.of() : failures);
    return new JobReport(
        name,
        fails ? Status.FAILED : status,
        fails ? "the table is up to date, but " + String.join("\n", failures) : message,
        rows,
        partitions,
        checks,
        List.copyOf(all),
        metrics,
        time,
        results);
  }

  /** Whether the jobs that read this one may run. */
  public boolean succeeded() {
    return status == Status.WRITTEN || status == Status.UNCHANGED;
  }
}
