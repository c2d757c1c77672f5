package dev.sluice.run;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.TableName;
import dev.sluice.store.Commit;
import dev.sluice.store.Past;
import dev.sluice.store.StoredTable;
import dev.sluice.store.StoredView;
import dev.sluice.store.ViewVersion;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The tables and views as they were when a run ended. */
record Moment(String runId, Instant end) {
  /**
   * Finds a run in the history or, if it was killed, in the tables that it wrote.
   *
   * @throws InvalidProjectException if there is no such run
   */
  static Moment after(Workspace workspace, String runId) {
    return workspace
        .history()
        .end(runId)
        .or(() ->
            Chronicle.commits(workspace).values().stream()
                .flatMap(List::stream)
                .filter(commit -> commit.cause().runId().equals(runId))
                .map(Commit::time)
                .max(Comparator.naturalOrder()))
        .map(end -> new Moment(runId, end))
        .orElseThrow(() ->
            new InvalidProjectException(
                "There is no run \"" + runId + "\". sluice history lists them."));
  }

  /** What the run itself wrote counts, whatever the clocks of other writers said. */
  Optional<StoredTable> of(StoredTable table) {
    Past past = table.past();
    return past.at(
        past.commits().stream()
            .filter(commit -> commit.cause().runId().equals(runId))
            .map(Commit::version)
            .findFirst()
            .or(() -> past.versionAt(end))
            .orElseThrow(() -> expired(table.name())));
  }

  /** The view's SQL at the time, if it existed. */
  Optional<String> of(TableName name, StoredView view) {
    Optional<String> sql =
        view.past().versions().stream()
            .filter(version -> version.time() <= end.toEpochMilli())
            .map(ViewVersion::sql)
            .findFirst();
    if (sql.isEmpty() && !view.past().complete()) {
      throw expired(name);
    }
    return sql;
  }

  private InvalidProjectException expired(TableName name) {
    return new InvalidProjectException(
        "The version that " + name + " had after the run " + runId + " has expired.");
  }
}
