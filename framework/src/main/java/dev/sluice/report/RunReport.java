package dev.sluice.report;

import dev.sluice.project.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a run did, job by job in the order of the graph.
 *
 * @param starts how long after the run each job started
 */
public record RunReport(
    String runId, List<JobReport> jobs, Duration time, Map<TableName, Duration> starts) {
  /** A report without the jobs' starts. */
  public RunReport(String runId, List<JobReport> jobs, Duration time) {
    this(runId, jobs, time, Map.of());
  }

  /** How a run ended. A failure outweighs stopped data. */
  public enum Status {
    OK,
    BLOCKED,
    FAILED
  }

  public Status status() {
    if (count(JobReport.Status.FAILED) > 0) {
      return Status.FAILED;
    }
    return count(JobReport.Status.BLOCKED) > 0 ? Status.BLOCKED : Status.OK;
  }

  long count(JobReport.Status status) {
    return jobs.stream().filter(job -> job.status() == status).count();
  }
}
