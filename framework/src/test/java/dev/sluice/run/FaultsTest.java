package dev.sluice.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FaultyDisk;
import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultsTest extends ProjectTestBase {
  private static final String AFTER = "1 3 30; 2 2 20";

  @BeforeEach
  void land() {
    Sales.land(Sales.in(project), "a", "1 1 10", "2 2 20");
  }

  @Test
  void aDiskThatFailsOrIsFullLeavesWholeVersions() {
    project.run();
    Sales.land(project, "b", "1 3 30");
    for (String call :
        List.of(
            "list .*/data/sales",
            "open .*b.json",
            "write .*sales/data/.*",
            "write .*ledger.*",
            "write .*/snap-.*",
            "write .*sales.*metadata.json")) {
      Outcome outcome =
          FaultyDisk.during(
              project,
              made -> {
                if (made.matches(call)) {
                  throw new IOException("No space left on device");
                }
              },
              () -> project.sluice("run"));
      assertThat(outcome.code()).as(call).isNotEqualTo(ExitCode.OK);
      assertThat(outcome.err()).as(call).contains("No space left on device");
      assertThat(Sales.staged(project)).as(call).isEqualTo("1 1 10; 2 2 20");
    }
    assertThat(project.run().rows("staged.sales"))
        .isEqualTo("read=1 carried=1 duplicates=1 written=1");
    assertThat(Sales.staged(project)).isEqualTo(AFTER);
  }

  @Test
  void firstRunsThatStartTogetherOnASlowDiskAllSucceed() {
    project.append("staged/sales.conf", "max-rejects = 1");
    Sales.land(project, "b", "1 3 30", "3 3 'x'");
    List<Outcome> outcomes =
        FaultyDisk.during(
            project,
            call -> LockSupport.parkNanos(call.startsWith("create") ? 20_000_000 : 0),
            () ->
                Stream.generate(() ->
                        CompletableFuture.supplyAsync(
                            project::run, task -> new Thread(task).start()))
                    .limit(3)
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList());
    assertThat(outcomes).map(outcome -> outcome.status("staged.sales")).containsOnlyOnce("written");
    assertThat(Sales.staged(project)).isEqualTo(AFTER);
    assertThat(project.query("select count(*) from rejects.staged_sales")).containsExactly("1");
  }

  @Test
  void theLoserOfARaceDoesNotTakeTheWinnersFilesForMissing() {
    project.append(
        "raw/sales.conf", "on-missing = remove\nchecks = [{ check = not-null, column = id }]");
    Runnable winner =
        () -> {
          Sales.land(project, "b", "1 3 30");
          project.run();
        };
    Outcome loser =
        FaultyDisk.during(project, FaultyDisk.once("create .*ledger.*", winner), project::run);
    assertThat(loser.status("staged.sales")).isEqualTo("unchanged");
    assertThat(Sales.staged(project)).isEqualTo(AFTER);
  }

  @Test
  void aFileThatChangesWhileItIsReadIsReadAgain() {
    FaultyDisk.during(
        project,
        FaultyDisk.once(
            "create .*sales/data/.*", () -> Sales.land(project, "a", "1 3 30", "2 2 20")),
        project::run);
    assertThat(Sales.staged(project)).isEqualTo(AFTER);
    assertThat(project.run().status("staged.sales")).isEqualTo("unchanged");

    Sales.land(project, "b", "3 3 1");
    Outcome restless =
        FaultyDisk.during(
            project,
            whenRead(() -> Sales.land(project, "b", "3 3 2")),
            () -> project.run(ExitCode.STOPPED));
    assertThat(restless.message("staged.sales")).contains("b.json changed while being read");
    assertThat(Sales.staged(project)).isEqualTo(AFTER);

    Outcome growing =
        FaultyDisk.during(
            project, whenRead(() -> project.append("data/sales/b.json", "")), project::run);
    assertThat(growing.err()).contains("the next run reads that again");
    assertThat(project.run().message("staged.sales")).contains("1 changed file (b.json)");
  }

  private static FaultyDisk.Hook whenRead(Runnable change) {
    return call -> {
      if (call.matches("open .*b.json")) {
        change.run();
      }
    };
  }
}
