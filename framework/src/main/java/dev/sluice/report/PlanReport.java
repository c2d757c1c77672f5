package dev.sluice.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.project.Spelling;
import java.util.ArrayList;
import java.util.List;

/** A plan for people and for programs. */
public final class PlanReport {
  private PlanReport() {}

  public static List<String> text(List<JobPlan> jobs) {
    List<String> lines =
        new ArrayList<>(
            TextTable.lines(
                jobs.stream()
                    .map(job ->
                        List.of(
                            job.name().toString(),
                            Spelling.of(job.action()),
                            job.reason().replace("\n", "; ")))
                    .toList()));
    lines.add(
        "The project is valid. A run would write "
            + jobs.stream().filter(job -> job.action() == JobPlan.Action.WRITE).count()
            + " of "
            + TextReport.count(
                jobs.stream().filter(job -> job.action() != JobPlan.Action.KEEP).count(), "job")
            + ".");
    return lines;
  }

  public static String json(List<JobPlan> jobs) {
    ObjectNode report = JsonNodeFactory.instance.objectNode();
    ArrayNode entries = report.putArray("jobs");
    for (JobPlan job : jobs) {
      ObjectNode entry =
          entries
              .addObject()
              .put("name", job.name().toString())
              .put("action", Spelling.of(job.action()))
              .put("reason", job.reason());
      job.columns().forEach(entry.putArray("columns")::add);
    }
    return report.toPrettyString();
  }
}
