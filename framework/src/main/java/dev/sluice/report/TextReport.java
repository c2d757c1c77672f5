package dev.sluice.report;

import static java.util.stream.Collectors.joining;

import dev.sluice.project.Spelling;
import dev.sluice.quality.CheckResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A run's report for people. */
public final class TextReport {
  private static final int PARTITIONS_NAMED = 3;

  private TextReport() {}

  /** One line for each job, and one for the run. */
  public static List<String> summary(RunReport run) {
    List<String> lines =
        new ArrayList<>(
            TextTable.lines(
                run.jobs().stream()
                    .map(job ->
                        List.of(job.name().toString(), Spelling.of(job.status()), facts(job)))
                    .toList()));
    for (int i = run.jobs().size() - 1; i >= 0; i--) {
      JobReport job = run.jobs().get(i);
      lines.addAll(
          i + 1,
          job.exports().stream()
              .filter(export -> export.status() == JobReport.Status.WRITTEN)
              .map(export ->
                  "  "
                      + TextTable.printable(
                          "exported " + count(export.rows(), "row") + " to " + export.target()))
              .toList());
      if (job.status() == JobReport.Status.WRITTEN && job.message().contains("\n")) {
        lines.add(i + 1, "  " + TextTable.printable(job.message().replace("\n", "; ")));
      }
    }
    String counts =
        Arrays.stream(JobReport.Status.values())
            .filter(status -> run.count(status) > 0)
            .map(status -> run.count(status) + " " + Spelling.of(status))
            .collect(joining(", "));
    lines.add(
        "Run "
            + run.runId()
            + ": "
            + (counts.isEmpty() ? "no jobs" : counts)
            + " in "
            + seconds(run.time()));
    return lines;
  }

  /** One line for each check and monitor of what is live, and one for them all. */
  public static List<String> inspection(RunReport run) {
    List<List<String>> rows =
        run.jobs().stream()
            .flatMap(job ->
                job.checks().stream()
                    .map(check ->
                        List.of(
                            job.name().toString(),
                            Spelling.of(check.status()),
                            check.name(),
                            check.message())))
            .toList();
    List<String> lines = new ArrayList<>(TextTable.lines(rows));
    long troubled = run.jobs().stream().filter(job -> !job.succeeded()).count();
    lines.add(
        count(rows.size(), "check")
            + " in "
            + seconds(run.time())
            + ": "
            + (troubled == 0
                ? "all is well"
                : troubled + " of " + count(run.jobs().size(), "table") + " in trouble"));
    return lines;
  }

  /** One line for each table that a rollback or maintenance changed, or would. */
  public static List<String> changes(RunReport run) {
    List<List<String>> rows =
        run.jobs().stream()
            .filter(job -> !job.message().isEmpty())
            .map(job ->
                List.of(
                    job.name().toString(),
                    job.succeeded() ? job.message() : Spelling.of(job.status())))
            .toList();
    return rows.isEmpty() ? List.of("There is nothing to do.") : TextTable.lines(rows);
  }

  /** What a user must know about a job besides its summary; nothing if all went well. */
  public static List<String> messages(JobReport job) {
    List<String> lines = new ArrayList<>();
    job.warnings().forEach(warning -> lines.add(job.name() + " warning: " + warning));
    if (job.status() == JobReport.Status.BLOCKED || job.status() == JobReport.Status.FAILED) {
      lines.addAll(
          (job.name() + " " + Spelling.of(job.status()) + ": " + job.message()).lines().toList());
    }
    for (CheckResult check : job.checks()) {
      if (check.status() != CheckResult.Status.PASS) {
        lines.add(
            (check.blocks() ? "  " : job.name() + " warning: ")
                + check.name()
                + ": "
                + check.message());
        TextTable.lines(check.sample()).forEach(row -> lines.add("    " + row));
      }
    }
    return lines.stream().map(TextTable::printable).toList();
  }

  /** A number with its noun, such as "1 file" or "3,000 files". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /** The first few names, and how many more there are. */
  public static String some(Collection<String> names, int most) {
    return names.stream().limit(most).collect(joining(", "))
        + (names.size() > most
            ? String.format(Locale.ROOT, " and %,d more", names.size() - most)
            : "");
  }

  /** Such as "4 files (a, b, c and 1 more)". */
  public static String listed(Collection<String> names, String noun, int most) {
    return count(names.size(), noun) + " (" + some(names, most) + ")";
  }

  private static String facts(JobReport job) {
    if (job.status() == JobReport.Status.SKIPPED) {
      return job.message();
    }
    List<String> facts = new ArrayList<>();
    RowCounts rows = job.rows();
    boolean written = job.status() == JobReport.Status.WRITTEN;
    String sources =
        Stream.of(
                part(rows.read(), "read"),
                part(rows.carried(), "carried"),
                part(rows.rejected(), "rejected"),
                part(rows.filtered(), "filtered"),
                part(rows.duplicates(), rows.duplicates() == 1 ? "duplicate" : "duplicates"))
            .flatMap(Optional::stream)
            .collect(joining(", "));
    if (written) {
      facts.add(count(rows.written(), "row") + (sources.isEmpty() ? "" : " (" + sources + ")"));
    } else if (!sources.isEmpty()) {
      facts.add(sources);
    }
    if (!job.partitions().isEmpty()) {
      facts.add(
          job.partitions().size() > PARTITIONS_NAMED
              ? count(job.partitions().size(), "partition")
              : String.join(", ", job.partitions()));
    }
    if (!job.checks().isEmpty()) {
      long passed =
          job.checks().stream().filter(check -> check.status() == CheckResult.Status.PASS).count();
      facts.add(
          (passed == job.checks().size() ? "" : passed + " of ")
              + count(job.checks().size(), "check")
              + " passed");
    }
    if (job.status() != JobReport.Status.UNCHANGED) {
      facts.add(seconds(job.time()));
    }
    return String.join("; ", facts);
  }

  private static Optional<String> part(long rows, String word) {
    return rows == 0
        ? Optional.empty()
        : Optional.of(String.format(Locale.ROOT, "%,d %s", rows, word));
  }

  private static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }
}
