package dev.sluice.run;

import dev.sluice.plan.RunClock;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Problems;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.Profile;
import dev.sluice.quality.Profiler;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The {@code profile} command: statistics of what is live. */
public final class Profiling {
  private Profiling() {}

  /**
   * The source or job of that name. The zone may be left out where that is unambiguous.
   *
   * @throws InvalidProjectException if there is none, or the project's settings are wrong
   */
  public static TableName table(Workspace workspace, String text) {
    TableName name = TableName.among(workspace.project().names(), text, "table");
    Problems problems = Problems.of(workspace.project().generalProblems());
    problems.addAll(workspace.project().problems().getOrDefault(name, List.of()));
    problems.throwIfAny();
    return name;
  }

  /**
   * Reads the table, view or source, and describes it.
   *
   * @throws InvalidProjectException if there is nothing to read
   */
  public static Profile of(Workspace workspace, TableName name, RunClock clock) {
    if (name.zone() == Zone.RAW
        && workspace.sources().list(workspace.project().source(name)).isEmpty()) {
      throw new InvalidProjectException(name + " has no data file.");
    }
    Dataset<Row> rows =
        LiveQuery.of(
            workspace,
            "select * from " + name.zone() + ".`" + name.name() + "`",
            clock,
            Optional.empty());
    return Engine.within(rows.sparkSession(), () -> Profiler.of(rows));
  }
}
