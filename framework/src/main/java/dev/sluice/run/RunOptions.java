package dev.sluice.run;

import dev.sluice.plan.Days;
import dev.sluice.plan.RunClock;
import dev.sluice.plan.Selection;
import dev.sluice.project.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What the command line says about a run.
 *
 * @param backfill the days of {@code --from} and {@code --to}
 * @param jars where Java jobs lie, besides the class path
 */
public record RunOptions(
    Selection selection,
    RunClock clock,
    Optional<Days> backfill,
    int threads,
    boolean fullRefresh,
    Missing missing,
    List<Path> jars) {
  /** What the user has decided about raw files that are gone. */
  public enum Missing {
    UNDECIDED,
    KEEP,
    FORGET
  }

  public RunOptions with(Selection jobs, boolean refresh) {
    return new RunOptions(jobs, clock, backfill, threads, refresh, missing, jars);
  }

  /** What retention has left of a job's input is given up only for a job that the user names. */
  boolean givesUpExpired(TableName job) {
    return missing == Missing.FORGET && selection.names(job);
  }

  RunOptions with(Missing decision) {
    return new RunOptions(selection, clock, backfill, threads, fullRefresh, decision, jars);
  }
}
