package dev.sluice.schedule;

import dev.sluice.project.Schedule;
import dev.sluice.project.Spelling;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.launcher.JavaModuleOptions;

/** One Python file with a DAG for Airflow 3. It needs no provider, and no shell sees its words. */
public final class AirflowDag {
  private static final Pattern SLOT = Pattern.compile("@(\\w+)@");

  private AirflowDag() {}

  /** The file's text by its name. */
  public static Map<String, String> files(Pipeline pipeline) {
    Schedule schedule = pipeline.schedule();
    if (schedule.submission().filter(AirflowDag::isRemote).isPresent()
        && pipeline.reportsLocally()) {
      throw pipeline.mistake(
          "in cluster mode the driver runs on another machine, so \"reports\" must be on HDFS or"
              + " S3.");
    }
    Map<String, String> slots =
        Map.ofEntries(
            Map.entry("id", text(pipeline.id())),
            Map.entry("title", text(pipeline.title())),
            Map.entry("zone", zone(pipeline.zone())),
            Map.entry("command", list(command(pipeline))),
            Map.entry("reports", text(pipeline.reports())),
            Map.entry("read_report", list(schedule.readReport())),
            Map.entry(
                "schedule",
                schedule
                    .timetable()
                    .map(times ->
                        "CronTriggerTimetable("
                            + text(times.cron().toString())
                            + ", timezone=ZONE)")
                    .orElse("None")),
            Map.entry(
                "start",
                schedule
                    .timetable()
                    .map(times -> "pendulum.parse(" + text(times.start().toString()) + ", tz=ZONE)")
                    .orElse("None")),
            Map.entry(
                "catchup",
                schedule.catchup() && schedule.timetable().isPresent() ? "True" : "False"),
            Map.entry("retries", String.valueOf(schedule.retries())),
            Map.entry("retry_delay", String.valueOf(schedule.retryDelay().duration().toSeconds())),
            Map.entry(
                "tasks",
                pipeline.tasks().stream().map(AirflowDag::task).collect(Collectors.joining("\n"))));
    return Map.of(
        "sluice_" + pipeline.id().replace('-', '_') + ".py",
        SLOT.matcher(Pipeline.resource("airflow_dag.py.in"))
            .replaceAll(slot ->
                Matcher.quoteReplacement(Objects.requireNonNull(slots.get(slot.group(1))))));
  }

  private static List<String> command(Pipeline pipeline) {
    List<String> words = new ArrayList<>();
    pipeline
        .schedule()
        .submission()
        .ifPresentOrElse(
            submission -> {
              words.add("spark-submit");
              submission.master().ifPresent(master -> words.addAll(List.of("--master", master)));
              submission
                  .deployMode()
                  .ifPresent(mode -> words.addAll(List.of("--deploy-mode", Spelling.of(mode))));
              if (isRemote(submission) && submission.master().orElse("").startsWith("spark:")) {
                // A standalone worker starts the driver without the options that Java 17 needs.
                words.addAll(
                    List.of("--driver-java-options", JavaModuleOptions.defaultModuleOptions()));
              }
              words.addAll(List.of("--class", Pipeline.MAIN_CLASS));
              words.addAll(pipeline.sparkOptions());
              words.add(submission.jar());
            },
            () -> words.addAll(pipeline.schedule().launcher()));
    words.addAll(List.of("run", "--project", pipeline.location()));
    words.addAll(pipeline.options());
    return words;
  }

  private static boolean isRemote(Schedule.Submission submission) {
    return submission.deployMode().equals(Optional.of(Schedule.DeployMode.CLUSTER));
  }

  private static String task(Task task) {
    return "    ("
        + text(task.name())
        + ", "
        + list(task.selection())
        + ", "
        + list(task.after())
        + "),";
  }

  /** Pendulum knows a zone by its name, or by its offset in seconds. */
  private static String zone(ZoneId zone) {
    return zone.normalized() instanceof ZoneOffset offset
        ? offset.getTotalSeconds() == 0
            ? "pendulum.UTC"
            : "pendulum.fixed_timezone(" + offset.getTotalSeconds() + ")"
        : "pendulum.timezone(" + text(zone.getId()) + ")";
  }

  private static String list(List<String> words) {
    return words.stream().map(AirflowDag::text).collect(Collectors.joining(", ", "[", "]"));
  }

  /** A Python literal in printable ASCII. */
  private static String text(String value) {
    return value
        .codePoints()
        .mapToObj(c ->
            c == '"' || c == '\\'
                ? "\\" + (char) c
                : c >= ' ' && c <= '~'
                    ? Character.toString(c)
                    : String.format(Locale.ROOT, "\\U%08x", c))
        .collect(Collectors.joining("", "\"", "\""));
  }
}
