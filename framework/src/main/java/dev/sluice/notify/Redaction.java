package dev.sluice.notify;

import static java.util.stream.Collectors.joining;

import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes the values of rows out of a report. An error can quote a row anywhere in its text, so
 * nothing is searched for and cut: only what is known to be free of values is kept.
 */
public final class Redaction {
  /** The parts of a staging job's reasons that name files, declared fields and counts. */
  private static final Pattern REASON =
      Pattern.compile(
          "  (\\S.*? (cannot be read(?=: )|lacks the field .*?(?= \\(it has |\\. If that is))"
              + "|[\\d,]+ of [\\d,]+ rows? rejected, and max-rejects allows .*(?=\\.$)"
              + "|There are \\d+ more like that)");

  /** Words in an error's text, and what is said in its place. The first that is found counts. */
  private static final List<Map.Entry<String, String>> ERRORS =
      List.of(
          Map.entry("overflow", "a number overflowed its type"),
          Map.entry("cannot be represented as decimal", "a number overflowed its type"),
          Map.entry("cannot be cast to", "a value cannot be cast to its type"),
          Map.entry("division by zero", "a division by zero"),
          Map.entry("could not be parsed", "a date or time cannot be parsed"),
          Map.entry("out of bounds", "an index is out of bounds"),
          Map.entry("duplicate map key", "a map has a key twice"),
          Map.entry("more than one row returned", "a scalar subquery returned several rows"),
          Map.entry("outofmemoryerror", "memory ran out"),
          Map.entry("no space left", "a disk is full"),
          Map.entry("permission denied", "access was denied"),
          Map.entry("accessdenied", "access was denied"),
          Map.entry("connection refused", "a connection was refused"),
          Map.entry("timed out", "an operation timed out"),
          Map.entry("nosuchfile", "a file is missing"),
          Map.entry("no such file", "a file is missing"),
          Map.entry("does not exist", "something that it reads does not exist"),
          Map.entry("classnotfound", "a class is missing"),
          Map.entry("noclassdeffound", "a class is missing"),
          Map.entry("rows do not add up", "its row counts do not add up"),
          Map.entry("times in a row", "other writers kept committing first"));

  private Redaction() {}

  static RunReport of(RunReport run) {
    return new RunReport(run.runId(), run.jobs().stream().map(Redaction::of).toList(), run.time());
  }

  public static JobReport of(JobReport job) {
    return new JobReport(
        job.name(),
        job.status(),
        switch (job.status()) {
          case FAILED -> error(job.message());
          case BLOCKED -> reasons(job.message());
          case WRITTEN, UNCHANGED, SKIPPED -> job.message();
        },
        job.rows(),
        job.partitions(),
        job.checks().stream().map(Redaction::of).toList(),
        job.warnings(),
        job.metrics(),
        job.time(),
        List.of());
  }

  private static CheckResult of(CheckResult check) {
    return new CheckResult(
        check.name(),
        check.fingerprint(),
        check.status(),
        check.failing(),
        check.status() == CheckResult.Status.ERROR
            ? "the check could not run: " + error(check.message())
            : check.message(),
        List.of());
  }

  /** Examples of rejects come last and are indented further; a cell in one may span lines. */
  private static String reasons(String message) {
    return Stream.concat(
            message.lines().limit(1),
            message
                .lines()
                .skip(1)
                .takeWhile(line -> !line.startsWith("   "))
                .map(REASON::matcher)
                .filter(Matcher::lookingAt)
                .map(reason -> reason.group() + "."))
        .collect(joining("\n"));
  }

  private static String error(String message) {
    String text = message.toLowerCase(Locale.ROOT);
    return ERRORS.stream()
            .filter(error -> text.contains(error.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse("an error stopped it")
        + ". The error's text may quote rows, so only the command's output has it.";
  }
}
