package dev.sluice.run;

import dev.sluice.plan.RunClock;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import dev.sluice.project.Sql;
import dev.sluice.transform.Queries;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The {@code query} command: one SELECT over what is committed. */
public final class LiveQuery {
  private LiveQuery() {}

  /**
   * The query's rows, not yet computed.
   *
   * @throws InvalidProjectException if the SQL is wrong
   */
  public static Dataset<Row> of(
      Workspace workspace, String sql, RunClock clock, Optional<String> asOfRun) {
    if (!workspace.project().generalProblems().isEmpty()) {
      throw new InvalidProjectException(workspace.project().generalProblems());
    }
    try {
      return Queries.pinned(
          new LiveTables(
                  workspace,
                  workspace.sources()::list,
                  asOfRun.map(run -> Moment.after(workspace, run)))
              .query(new Sql(sql, new Origin("query", 0))),
          clock);
    } catch (Mistake e) {
      throw new InvalidProjectException(List.of(e.problem()));
    }
  }
}
