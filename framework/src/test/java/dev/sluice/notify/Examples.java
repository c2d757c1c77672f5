package dev.sluice.notify;

import dev.sluice.project.Alert;
import dev.sluice.project.Destination;
import dev.sluice.project.Origin;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.report.JobReport.Status;
import dev.sluice.report.RowCounts;
import dev.sluice.report.RunReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reports and alerts for the tests of this package. */
final class Examples {
  static final String ROW_VALUE = "0700000001";
  static final Invocation SHOP = new Invocation("shop", Optional.of("prod"), "run");

  /** A gate that stopped one job, and with it another. */
  static final RunReport BLOCKED =
      run(
          job(
              "staged.calls",
              Status.BLOCKED,
              "nothing was written.",
              check("unique(number)", CheckResult.Status.FAIL)),
          job("published.daily", Status.SKIPPED, "it depends on staged.calls, which was blocked"));

  static final String BLOCKED_TEXT =
      """
      Sluice shop (prod) run: 1 blocked, 1 skipped
      Blocked: staged.calls
      Skipped: published.daily
      Run: r1

      staged.calls blocked: nothing was written.
        unique(number): expected no repeats; 2 of 5 rows differ\
      """;

  private Examples() {}

  static TableName table(String name) {
    return TableName.parse(name).orElseThrow();
  }

  static RunReport run(JobReport... jobs) {
    return new RunReport("r1", List.of(jobs), Duration.ofMillis(2500));
  }

  static JobReport job(String name, Status status, String message, CheckResult... checks) {
    return new JobReport(
        table(name),
        status,
        message,
        RowCounts.NONE,
        List.of(),
        List.of(checks),
        List.of(),
        Map.of(),
        Duration.ZERO,
        List.of());
  }

  static JobReport written(String name, List<String> warnings, Map<String, Double> metrics) {
    return new JobReport(
        table(name),
        Status.WRITTEN,
        "",
        new RowCounts(5, 0, 0, 0, 2, 3),
        List.of(),
        List.of(),
        warnings,
        metrics,
        Duration.ofMillis(1500),
        List.of());
  }

  static CheckResult check(String name, CheckResult.Status status) {
    return new CheckResult(
        name,
        "",
        status,
        2,
        "expected no repeats; 2 of 5 rows differ",
        List.of(List.of("number"), List.of(ROW_VALUE)));
  }

  static Notice notice(RunReport report) {
    return new Notice(SHOP, report, Set.of());
  }

  /** Listens for everything, with two retries. */
  static Alert alert(Destination destination) {
    return alert(destination, Set.of(Alert.Event.values()), false, Duration.ofSeconds(60));
  }

  static Alert alert(
      Destination destination, Set<Alert.Event> on, boolean includeRows, Duration timeout) {
    return new Alert(new Origin("sluice.conf", 3), destination, on, includeRows, timeout, 2);
  }
}
