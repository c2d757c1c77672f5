package dev.sluice.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FaultyDisk;
import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import dev.sluice.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real processes that die without any chance to clean up, and tasks that Spark runs again. */
class CrashIT extends ProjectTestBase {
  private static final String COMMIT_SENT = "closed .*staged/sales/metadata/.*metadata.json";

  @BeforeEach
  void build() {
    Sales.in(project)
        .file("sluice.conf", "spark { spark.master = \"local[2,4]\" }")
        .append(
            "staged/sales.conf",
            "max-rejects = 1\nexports = [ { type = files, path = out, format = json } ]");
    Sales.land(project, "a", "1 1 10", "2 2 20");
    project.run();
  }

  @Test
  void aRunThatIsKilledAtAnyBoundaryIsFinishedByTheNext() throws Exception {
    Map<String, Boolean> committedBy = new LinkedHashMap<>();
    committedBy.put("closed .*staged/sales/data/.*", false);
    committedBy.put("create .*sluice-ledger.*", false);
    committedBy.put(COMMIT_SENT, false);
    committedBy.put(COMMIT_SENT + " then .*", true);
    committedBy.put("closed .*/out/.*json", true);
    committedBy.put("create .*published/daily/data/.*", true);
    int amount = 10;
    for (Map.Entry<String, Boolean> boundary : committedBy.entrySet()) {
      String before = Sales.staged(project);
      String totals = Sales.daily(project);
      Sales.land(project, "b" + ++amount, "1 3 " + amount);
      String after = "1 3 " + amount + "; 2 2 20";

      kill(boundary.getKey(), "run");
      assertThat(Sales.staged(project))
          .as(boundary.getKey())
          .isEqualTo(boundary.getValue() ? after : before);
      assertThat(Sales.daily(project)).isEqualTo(totals);

      assertThat(project.run().rows("staged.sales"))
          .isEqualTo(boundary.getValue() ? "" : "read=1 carried=1 duplicates=1 written=1");
      assertThat(Sales.staged(project)).isEqualTo(after);
      assertThat(Sales.daily(project)).isEqualTo("2 20; 3 " + amount);
      assertThat(
              project
                  .spark()
                  .read()
                  .json(project.path("out").toString())
                  .sort("id")
                  .select("amount")
                  .as(Encoders.LONG())
                  .collectAsList())
          .containsExactly((long) amount, 20L);
    }
  }

  @Test
  void maintenanceThatIsKilledChangesNoRow() throws Exception {
    project.staging("sales", Sales.STAGED.replaceAll("(key|order-by) = .*", "")).run();
    Sales.land(project, "b", "3 2 30");
    project.run();
    String[] maintain = {"maintain", "--keep", "0s", "--keep-runs", "0", "--orphans-after", "0s"};
    for (String boundary :
        List.of(
            "closed .*staged/sales/data/.*",
            COMMIT_SENT + " then " + COMMIT_SENT + " then delete .*")) {
      kill(boundary, maintain);
      assertThat(Sales.staged(project)).isEqualTo("1 1 10; 2 2 20; 3 2 30");
      assertThat(project.run().status("published.daily")).isEqualTo("unchanged");
    }
    project.sluice(maintain).expect(ExitCode.OK);
    project.sluice("check").expect(ExitCode.OK);
  }

  @Test
  void tasksThatFailAndRunAgainChangeNoCount() {
    Sales.land(project, "b", "1 3 30", "3 3 'x'", "1 2 5");
    Set<Integer> failedStages = ConcurrentHashMap.newKeySet();
    Outcome outcome =
        FaultyDisk.during(
            project,
            call -> {
              TaskContext task = TaskContext.get();
              if (task != null
                  && task.attemptNumber() == 0
                  && call.matches("(closed|open) .*warehouse/.*parquet")) {
                failedStages.add(task.stageId());
                throw new IOException("the disk stutters");
              }
            },
            project::run);
    assertThat(failedStages).hasSizeGreaterThan(3);
    assertThat(outcome.rows("staged.sales"))
        .isEqualTo("read=3 carried=2 rejected=1 duplicates=2 written=2");
    assertThat(Sales.staged(project)).isEqualTo("1 3 30; 2 2 20");
    assertThat(project.query("select count(*) from rejects.staged_sales")).containsExactly("1");
  }

  private void kill(String boundary, String... words) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@../scripts/spark.jvm-options",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + Files.createDirectories(project.path("tmp")),
                "-D" + FaultyDisk.SETTING + "=" + FaultyDisk.class.getName(),
                "-Dfaulty.kill=" + boundary,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(words));
    command.addAll(List.of("-p", project.path("").toString()));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(boundary + "\n" + output).isEqualTo(FaultyDisk.KILLED);
  }
}
