package dev.sluice.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.cli.ExitCode;
import dev.sluice.servers.Programs;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Interrupts an export at each of its steps in turn. Every new generation of the data keeps one
 * partition, changes one, empties one and adds one.
 */
abstract class Interruptions extends ExportTestBase {
  private int generation;

  /** What a reader of the export finds, as ID@DAY. */
  abstract List<String> readerFinds() throws Exception;

  /** Checks what a reader may find after a kill, given the rows before and after the change. */
  abstract void checkKilled(List<String> before, List<String> after) throws Exception;

  /** Checks that an export which is up to date has left nothing lying around. */
  abstract void checkClean() throws Exception;

  /** Whether a run waits for a lock that another holds. */
  abstract boolean isBlocked() throws Exception;

  /** Kills a first export at every step, and returns their number. */
  int killFirstExport(AutoCloseable removeExport) throws Exception {
    List<String> rows = nextGeneration();
    return killEverywhere(() -> {
      removeExport.close();
      return rows;
    });
  }

  /** Kills the export of a change at every step, and returns their number. */
  int killLaterExport() throws Exception {
    return killEverywhere(this::nextGeneration);
  }

  private int killEverywhere(Callable<List<String>> change) throws Exception {
    for (int step = 0; ; step++) {
      List<String> after = change.call();
      List<String> before = readerFinds();
      boolean killed = Faults.killedAt(step, () -> project.sluice("run"));
      checkKilled(before, after);
      project.run();
      assertThat(readerFinds())
          .as("after a kill at step %d", step)
          .containsExactlyInAnyOrderElementsOf(after);
      checkClean();
      if (!killed) {
        return step;
      }
    }
  }

  /**
   * At every step of a run, a second one overtakes it with newer data. It gets as far as it can
   * without the first, which may hold a lock.
   */
  int raceEverywhere() throws Exception {
    for (int step = 0; ; step++) {
      AtomicReference<List<String>> newest = new AtomicReference<>(nextGeneration());
      FutureTask<Outcome> second =
          new FutureTask<>(() -> {
            newest.set(nextGeneration());
            return project.sluice("run");
          });
      boolean raced = Faults.at(step, () -> startAndWait(second), () -> project.run());
      if (raced) {
        second.get().expect(ExitCode.OK);
      }
      assertThat(readerFinds())
          .as("after a race at step %d", step)
          .containsExactlyInAnyOrderElementsOf(newest.get());
      assertThat(exported(project.run())).isEqualTo("unchanged 0 []");
      checkClean();
      if (!raced) {
        return step;
      }
    }
  }

  private void startAndWait(Runnable run) {
    // A thread that a task starts must not pass for that task.
    Thread thread = new Thread(null, run, "second run", 0, false);
    thread.start();
    try {
      Programs.await(
          "the second run to end or to be blocked",
          () -> {
            thread.join(100);
            return !thread.isAlive() || isBlocked();
          });
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private List<String> nextGeneration() {
    if (generation++ == 0) {
      orders("same", "0@1");
    }
    String changed = generation + "@2";
    String moving = generation + "@" + (3 + generation % 3);
    orders("changing", changed, moving);
    return List.of("0@1", changed, moving);
  }
}
