package dev.sluice.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.project.Spelling;
import dev.sluice.quality.CheckResult;
import java.time.Duration;

/** A run's report for programs. Its names are a contract. */
public final class JsonReport {
  private JsonReport() {}

  public static String of(RunReport run) {
    return tree(run).toPrettyString();
  }

  public static ObjectNode tree(RunReport run) {
    ObjectNode report =
        JsonNodeFactory.instance
            .objectNode()
            .put("run_id", run.runId())
            .put("status", Spelling.of(run.status()))
            .put("seconds", seconds(run.time()));
    ArrayNode jobs = report.putArray("jobs");
    for (JobReport job : run.jobs()) {
      ObjectNode entry =
          jobs.addObject()
              .put("name", job.name().toString())
              .put("status", Spelling.of(job.status()))
              .put("message", job.message())
              .put("seconds", seconds(job.time()));
      job.rows().byName().forEach(entry.putObject("rows")::put);
      job.partitions().forEach(entry.putArray("partitions")::add);
      job.warnings().forEach(entry.putArray("warnings")::add);
      ArrayNode checks = entry.putArray("checks");
      job.checks().forEach(check -> describe(check, checks.addObject()));
      for (ExportReport export : job.exports()) {
        ObjectNode copy =
            entry
                .withArray("exports")
                .addObject()
                .put("target", export.target())
                .put("status", Spelling.of(export.status()))
                .put("message", export.message())
                .put("rows", export.rows());
        export.partitions().forEach(copy.putArray("partitions")::add);
      }
    }
    return report;
  }

  static ObjectNode describe(CheckResult check, ObjectNode entry) {
    return entry
        .put("name", check.name())
        .put("status", Spelling.of(check.status()))
        .put("failing", check.failing())
        .put("message", check.message());
  }

  static double seconds(Duration time) {
    return time.toMillis() / 1000.0;
  }
}
