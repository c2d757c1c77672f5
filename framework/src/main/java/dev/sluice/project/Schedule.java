package dev.sluice.project;

import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * When a scheduler runs the project, and how it starts Sluice.
 *
 * @param timetable nothing if runs are started by hand
 * @param project where the scheduler's tasks find the project, if not in its present folder
 * @param reports the folder of the tasks' reports, if not the default one
 * @param launcher the command that starts Sluice where there is no {@code spark-submit}
 * @param options more options for {@code sluice run}
 * @param readReport the command that prints a report which is not on a local disk
 */
public record Schedule(
    Origin origin,
    Optional<Timetable> timetable,
    int retries,
    Span retryDelay,
    boolean catchup,
    Split tasks,
    Optional<String> project,
    Optional<String> reports,
    List<String> launcher,
    Optional<Submission> submission,
    List<String> options,
    List<String> readReport) {
  private static final int MOST_RETRIES = 10;

  /** The times of the runs, in the project's zone. */
  public record Timetable(Cron cron, LocalDate start) {}

  /** What one task runs. */
  public enum Split {
    ONE,
    ZONE,
    JOB
  }

  /** Where the driver runs. */
  public enum DeployMode {
    CLIENT,
    CLUSTER
  }

  /** The arguments of {@code spark-submit}. */
  public record Submission(
      String jar, Optional<String> master, Optional<DeployMode> deployMode, List<String> options) {}

  static Schedule read(Section settings, ProjectHome home) {
    Section section =
        settings
            .section("schedule")
            .orElseGet(() ->
                new Section(
                    ConfigFactory.empty().root(),
                    settings.origin(),
                    home.folder(),
                    new Problems()));
    if (section.has("cron") || section.has("start")) {
      section.require("cron", "start");
    }
    Optional<LocalDate> start = section.parsed("start", Schedule::day);
    int retries = section.count("retries").orElse(1);
    if (retries > MOST_RETRIES) {
      section.problem("retries", "a task is retried " + MOST_RETRIES + " times at most.");
    }
    if (section.has("launcher") && section.has("spark-submit")) {
      section.problem("launcher", "set either \"launcher\" or \"spark-submit\".");
    }
    Schedule schedule =
        new Schedule(
            section.origin(),
            section
                .parsed("cron", Cron::parse)
                .flatMap(cron -> start.map(day -> new Timetable(cron, day))),
            retries,
            section.parsed("retry-delay", Span::parse).orElse(new Span(Duration.ofMinutes(5))),
            section.flag("catchup"),
            section.choice("tasks", Split.class).orElse(Split.ONE),
            section.text("project").map(home::locate),
            section.text("reports").map(home::locate),
            words(section, "launcher", "sluice"),
            section.section("spark-submit").map(submit -> submission(submit, home)),
            words(section, "options"),
            words(section, "read-report", "hadoop", "fs", "-cat"));
    section.rejectUnknownKeys();
    return schedule;
  }

  private static Submission submission(Section section, ProjectHome home) {
    section.require("jar");
    Submission submission =
        new Submission(
            home.locate(section.text("jar").orElse("")),
            section.text("master"),
            section.choice("deploy-mode", DeployMode.class),
            words(section, "options"));
    section.rejectUnknownKeys();
    return submission;
  }

  private static List<String> words(Section section, String key, String... otherwise) {
    List<String> words = Located.texts(section.list(key));
    return words.isEmpty() ? List.of(otherwise) : words;
  }

  private static LocalDate day(String text) {
    if (!text.matches("[1-9]\\d{3}-\\d\\d-\\d\\d")) {
      throw new IllegalArgumentException(
          "expected a date such as 2024-03-01, found \"" + text + "\"");
    }
    return LocalDate.parse(text);
  }
}
