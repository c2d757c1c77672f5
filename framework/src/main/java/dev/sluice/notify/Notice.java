package dev.sluice.notify;

import static java.util.stream.Collectors.joining;

import dev.sluice.project.Alert.Event;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import dev.sluice.report.TextReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;

/** What one alert says about a run. */
record Notice(Invocation invocation, RunReport report, Set<TableName> troubledBefore) {
  private static final int TABLES_NAMED = 10;

  /** Short enough that no one line crowds out the rest, even with every character escaped. */
  private static final int LONGEST_LINE = 500;

  private static final String CUT = "\n… and more, which the command's output has.";

  /** What happened, the gravest first. */
  List<Event> events() {
    return Arrays.stream(Event.values()).filter(event -> !jobs(event).isEmpty()).toList();
  }

  /** One line, such as {@code Sluice shop (prod) run: 1 blocked, 2 skipped}. */
  String title() {
    return "Sluice "
        + shortened(invocation.label(), 100)
        + ": "
        + groups().entrySet().stream()
            .map(group -> group.getValue().size() + " " + group.getKey())
            .collect(joining(", "));
  }

  /**
   * The title, the tables concerned and then the details, in as many whole lines as fit.
   *
   * @param limit the most characters, counted after escaping
   */
  String text(int limit, UnaryOperator<String> escape) {
    StringBuilder text = new StringBuilder(escape.apply(title()));
    for (String line : lines()) {
      String next = "\n" + escape.apply(shortened(line, LONGEST_LINE));
      if (text.length() + next.length() + CUT.length() > limit) {
        return text + CUT;
      }
      text.append(next);
    }
    return text.toString();
  }

  /** The text for services that set no limit of their own. */
  String text() {
    return text(100_000, UnaryOperator.identity());
  }

  private List<String> lines() {
    List<String> lines = new ArrayList<>();
    groups()
        .forEach((word, jobs) ->
            lines.add(
                StringUtils.capitalize(word)
                    + ": "
                    + TextReport.some(
                        jobs.stream().map(job -> job.name().toString()).toList(), TABLES_NAMED)));
    lines.add("Run: " + report.runId());
    events().stream()
        .flatMap(event -> jobs(event).stream())
        .distinct()
        .map(TextReport::messages)
        .filter(messages -> !messages.isEmpty())
        .forEach(messages -> {
          lines.add("");
          lines.addAll(messages);
        });
    return lines;
  }

  private Map<String, List<JobReport>> groups() {
    Map<String, List<JobReport>> groups = new LinkedHashMap<>();
    events()
        .forEach(
            event -> groups.put(event == Event.WARN ? "warned" : Spelling.of(event), jobs(event)));
    groups.put("skipped", jobs(job -> job.status() == JobReport.Status.SKIPPED));
    groups.values().removeIf(List::isEmpty);
    return groups;
  }

  private List<JobReport> jobs(Event event) {
    return jobs(job ->
        switch (event) {
          case FAILED -> job.status() == JobReport.Status.FAILED;
          case BLOCKED -> job.status() == JobReport.Status.BLOCKED;
          case WARN -> warns(job);
          case RECOVERED -> job.succeeded() && troubledBefore.contains(job.name());
        });
  }

  private List<JobReport> jobs(Predicate<JobReport> condition) {
    return report.jobs().stream().filter(condition).toList();
  }

  static boolean warns(JobReport job) {
    return !job.warnings().isEmpty()
        || job.checks().stream().anyMatch(check -> check.status() == CheckResult.Status.WARN);
  }

  /** Counts code points, since a service may refuse half of a surrogate pair. */
  private static String shortened(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
  }
}
