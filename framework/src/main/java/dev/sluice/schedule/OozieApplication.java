package dev.sluice.schedule;

import dev.sluice.plan.Fingerprint;
import dev.sluice.project.Schedule;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The files of an Oozie application: a workflow, its coordinator, and their properties. */
public final class OozieApplication {
  static final String STATUS_SCRIPT = "sluice-status.sh";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private OozieApplication() {}

  /** The files' texts by their names. */
  public static Map<String, String> files(Pipeline pipeline) {
    Map<String, String> files = new TreeMap<>();
    files.put("workflow.xml", new OozieWorkflow(pipeline).document());
    files.put(STATUS_SCRIPT, Pipeline.resource(STATUS_SCRIPT));
    files.put("job.properties", properties(pipeline));
    pipeline
        .schedule()
        .timetable()
        .ifPresent(times -> files.put("coordinator.xml", coordinator(pipeline, times)));
    return files;
  }

  /** Oozie's names start with a letter, and hold 39 characters at most. */
  static String name(String wanted, int room) {
    String plain = wanted.replaceAll("[^A-Za-z0-9_-]", "_");
    return plain.length() <= room
        ? plain
        : plain.substring(0, room - 7) + "_" + Fingerprint.of(List.of(wanted)).substring(0, 6);
  }

  private static String coordinator(Pipeline pipeline, Schedule.Timetable times) {
    // Oozie takes Java's older names of zones, in which an offset follows "GMT".
    String zone =
        pipeline.zone().normalized() instanceof ZoneOffset offset
            ? offset.getTotalSeconds() == 0 ? "UTC" : "GMT" + offset.getId()
            : pipeline.zone().getId();
    Xml coordinator =
        new Xml(
            "coordinator-app",
            "xmlns",
            "uri:oozie:coordinator:0.5",
            "name",
            name("sluice-" + pipeline.id(), 39),
            "frequency",
            frequency(pipeline, times),
            "start",
            TIME.format(times.start().atStartOfDay(pipeline.zone())),
            "end",
            "9999-12-31T00:00Z",
            "timezone",
            zone);
    coordinator
        .child("controls")
        .with("concurrency", "1")
        .with("execution", pipeline.schedule().catchup() ? "FIFO" : "LAST_ONLY");
    coordinator
        .child("action")
        .child("workflow")
        .with("app-path", "${application}")
        .child("configuration")
        .child("property")
        .with("name", "date")
        .with(
            "value",
            "${coord:formatTime(coord:dateTzOffset(coord:nominalTime(), '"
                + zone
                + "'), 'yyyy-MM-dd')}");
    return coordinator.document();
  }

  /** Oozie reads a cron line in UTC, whatever the coordinator's zone is. */
  private static String frequency(Pipeline pipeline, Schedule.Timetable times) {
    ZoneOffset offset = times.start().atStartOfDay(pipeline.zone()).getOffset();
    return times
        .cron()
        .shifted(-offset.getTotalSeconds() / 60)
        .orElseThrow(() ->
            pipeline.mistake(
                "Oozie counts in UTC, where no one cron line names these times of "
                    + pipeline.zone()
                    + ". Choose times that fall on the same day in both."))
        .toString();
  }

  /** The id is the only text of the project's here, and it needs no escaping. */
  private static String properties(Pipeline pipeline) {
    return """
    # Written by sluice generate oozie. Set the first two for your cluster.
    nameNode=hdfs://localhost:8020
    resourceManager=localhost:8032
    application=${nameNode}/user/${user.name}/sluice/%s
    oozie.use.system.libpath=true
    oozie.%s.application.path=${application}
    """
        .formatted(pipeline.id(), pipeline.schedule().timetable().isPresent() ? "coord" : "wf");
  }
}
