package dev.sluice.catalogue;

import dev.sluice.project.Check;
import dev.sluice.project.Zone;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The state of a source or a table at this moment, and why. */
record Health(State state, String reason) {
  /** The gravest comes first. */
  enum State {
    FAILED,
    BLOCKED,
    STALE,
    WARNING,
    EMPTY,
    HEALTHY
  }

  /** Judges a table by its monitors and its outcomes, of which the newest comes first. */
  static Health of(Findings table, List<RunLog.Outcome> outcomes) {
    return Stream.of(
            outcomes.stream()
                .filter(outcome -> outcome.command().equals("run"))
                .limit(1)
                .flatMap(outcome -> ofRun(outcome.report()).stream()),
            table.monitors().stream().filter(CheckResult::blocks).map(Health::ofMonitor),
            table.checks().stream().flatMap(check -> ofCheck(check, outcomes).stream()),
            Stream.of(
                table.contents().isPresent()
                    ? new Health(State.HEALTHY, "")
                    : new Health(
                        State.EMPTY,
                        table.name().zone() == Zone.RAW
                            ? "it has no files"
                            : "it has not been built yet")))
        .flatMap(all -> all)
        .filter(health -> health.state != State.STALE || table.contents().isPresent())
        .min(Comparator.comparing(Health::state))
        .orElseThrow();
  }

  private static Optional<Health> ofRun(JobReport job) {
    return switch (job.status()) {
      case FAILED -> Optional.of(new Health(State.FAILED, job.message()));
      case BLOCKED ->
          Optional.of(
              new Health(
                  State.BLOCKED,
                  job.checks().stream()
                      .filter(CheckResult::blocks)
                      .map(Health::words)
                      .reduce((one, other) -> one + "\n" + other)
                      .orElse(job.message())));
      case SKIPPED -> Optional.of(new Health(State.STALE, job.message()));
      case WRITTEN, UNCHANGED -> Optional.empty();
    };
  }

  private static Health ofMonitor(CheckResult monitor) {
    State state =
        switch (monitor.name()) {
          case "integrity" -> State.FAILED;
          case "retention" -> State.WARNING;
          default -> monitor.status() == CheckResult.Status.ERROR ? State.FAILED : State.STALE;
        };
    return new Health(state, words(monitor));
  }

  /**
   * A run that was blocked judged rows that never became live, so its verdicts say nothing here.
   */
  private static Optional<Health> ofCheck(Check check, List<RunLog.Outcome> outcomes) {
    return outcomes.stream()
        .filter(outcome -> outcome.command().equals("check") || outcome.report().succeeded())
        .flatMap(outcome -> outcome.report().checks().stream())
        .filter(result -> result.name().equals(check.name()))
        .findFirst()
        .filter(result -> result.status() != CheckResult.Status.PASS)
        .map(result -> new Health(result.blocks() ? State.BLOCKED : State.WARNING, words(result)));
  }

  private static String words(CheckResult check) {
    return check.name() + ": " + check.message();
  }
}
