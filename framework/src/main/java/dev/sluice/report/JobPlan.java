package dev.sluice.report;

import dev.sluice.project.TableName;
import java.util.List;

/**
 * What a run would do with one job.
 *
 * @param columns each column's name and type
 */
public record JobPlan(TableName name, Action action, String reason, List<String> columns) {
  /** CHECK means that no row changes, but checks are judged. KEEP is for a table without a job. */
  public enum Action {
    WRITE,
    CHECK,
    NOTHING,
    BLOCK,
    SKIP,
    KEEP
  }
}
