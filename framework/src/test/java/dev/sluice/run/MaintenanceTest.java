package dev.sluice.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FaultyDisk;
import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import dev.sluice.store.OtherTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends ProjectTestBase {
  private static final String MARCH_4 = "2024-03-04T12:00:00Z";

  private static final String MERGED =
      "{{ config(materialized='incremental', strategy='merge', key=['%s']) }} %s";

  private Outcome maintain(String... options) {
    return project
        .sluice(Stream.concat(Stream.of("maintain"), Stream.of(options)).toArray(String[]::new))
        .expect(ExitCode.OK);
  }

  @Test
  void compactsAndExpiresWithoutARebuild() {
    Sales.in(project).staging("sales", Sales.STAGED.replaceAll("(key|order-by) = .*", ""));
    List<String> runs = new ArrayList<>();
    for (int i = 1; i <= 3; i++) {
      Sales.land(project, "f" + i, i + " 1 10");
      runs.add(project.run().runId());
    }
    List<Path> files = project.dataFiles();
    assertThat(maintain("--dry-run", "--keep", "0s", "--keep-runs", "1").out())
        .contains("would compact 3 small files; would expire 1 snapshot");
    assertThat(project.dataFiles()).isEqualTo(files);

    assertThat(maintain("--now", "2100-01-01").out())
        .contains("compacted 3 small files")
        .doesNotContain("expired");
    assertThat(maintain("--keep-runs", "0").out()).contains("nothing to do");
    assertThat(maintain("--keep", "0s", "--keep-runs", "1").out()).contains("expired 1 snapshot");
    assertThat(project.sluice("query", "select * from staged.sales", "--as-of", runs.get(0)).err())
        .contains("has expired");
    assertThat(Sales.daily(project, "--as-of", runs.get(1))).isEqualTo("1 20");
    assertThat(project.run().status("published.daily")).isEqualTo("unchanged");

    Sales.land(project, "f2", "2 2 7");
    assertThat(project.run().rows("staged.sales")).isEqualTo("read=1 carried=2 written=3");
    maintain("--keep", "0s", "--keep-runs", "0");
    assertThat(Sales.daily(project)).isEqualTo("1 20; 2 7");
    assertThat(project.dataFiles()).hasSize(4);
    assertThat(project.path("warehouse/staged/sales/metadata").toFile().list())
        .filteredOn(name -> name.contains("ledger"))
        .hasSize(1);
    assertThat(project.sluice("rollback").expect(ExitCode.INVALID).err()).contains("has expired");
  }

  @Test
  void deletesOldOrphansAndNeverLetsARunningJobCommitWhatItDeleted() throws IOException {
    Sales.land(Sales.in(project), "a", "1 2 10", "1 1 5");
    project.run();
    project
        .file("warehouse/staged/sales/data/old.parquet", "x")
        .file("warehouse/staged/sales/notes.txt", "x");
    Path young = Files.writeString(project.path("warehouse/staged/sales/data/young.parquet"), "x");
    assertThat(maintain("--now", "2100-01-01").out()).contains("deleted 1 orphan file");
    assertThat(young).exists();
    assertThat(project.path("warehouse/staged/sales/notes.txt")).exists();

    Sales.land(project, "b", "2 3 30");
    FaultyDisk.during(
        project,
        FaultyDisk.once(
            "create .*sluice-ledger.*",
            () -> maintain("--orphans-after", "0s", "--select", "sales")),
        project::run);
    assertThat(young).doesNotExist();
    Sales.land(project, "a", "1 1 5");
    project.run();
    assertThat(Sales.daily(project)).isEqualTo("1 5; 3 30");
    project.sluice("check").expect(ExitCode.OK);
  }

  @Test
  void expiredDaysStayAwayAndWhatWasDerivedFromThemStays() {
    Sales.land(
        Sales.in(project).append("staged/sales.conf", "retention = 2d"), "a", "1 1 10", "2 2 20");
    project.run("--select", "staged.sales");
    assertThat(maintain("--now", MARCH_4).err())
        .contains("until they have been read by published.daily");
    project.run();
    Sales.land(project, "b", "3 3 30");
    project.run();
    assertThat(maintain("--now", MARCH_4).out()).contains("removed 1 partition (day=2024-03-01)");
    assertThat(project.run().status("published.daily")).isEqualTo("unchanged");
    project.sluice("check", "--now", MARCH_4).expect(ExitCode.OK);

    project.sluice("rollback").expect(ExitCode.OK);
    assertThat(Sales.staged(project)).isEqualTo("2 2 20");
    Sales.land(project, "late", "4 1 40");
    assertThat(project.run().rows("staged.sales")).isEqualTo("read=2 filtered=1 written=1");
    project.run("--full-refresh");
    assertThat(Sales.staged(project)).isEqualTo("2 2 20; 3 3 30");
    assertThat(Sales.daily(project)).isEqualTo("1 10; 2 20; 3 30");

    project.file("published/daily.sql", Sales.DAILY.replace("sum(amount)", "sum(amount) + 1"));
    assertThat(project.run(ExitCode.STOPPED).message("published.daily"))
        .contains("day=2024-03-01", "--keep-missing");
    project.run("--keep-missing");
    assertThat(Sales.daily(project)).isEqualTo("1 10; 2 21; 3 31");
    project.append("raw/sales.conf", "retention = 1d");
    maintain("--now", MARCH_4);
    Sales.in(project)
        .file("published/daily.sql", Sales.DAILY.replace("sum(amount)", "sum(amount) + 1"));

    project.run("--full-refresh", "--forget-missing");
    assertThat(Sales.daily(project)).isEqualTo("1 10; 2 21; 3 31");
    project.run("--full-refresh", "--forget-missing", "--select", "daily");
    assertThat(Sales.daily(project)).isEqualTo("2 21; 3 31");
  }

  @Test
  void aTotalOverExpiredDaysWaitsForAChoice() {
    Sales.land(
        Sales.in(project).append("staged/sales.conf", "retention = 2d"), "a", "1 1 10", "2 2 20");
    project
        .file("published/total.sql", "select sum(amount) as total from staged.sales")
        .file(
            "published/monthly.sql",
            "{{ config(partition_by=['month']) }} select trunc(day, 'MM') as month, count(*) as n"
                + " from staged.sales group by 1")
        .file(
            "published/recent.sql",
            "{{ config(on_missing='remove') }} select sum(amount) as total from staged.sales")
        .file(
            "published/window.sql",
            "{{ config(materialized='incremental', strategy='overwrite', lookback=5,"
                + " partition_by=['day']) }} "
                + Sales.DAILY)
        .file(
            "published/sums.sql",
            MERGED.formatted(
                "month",
                "select trunc(day, 'MM') as month, sum(amount) as n from staged.sales group by 1"))
        .file("published/days.sql", MERGED.formatted("day", Sales.DAILY))
        .file(
            "published/history.sql",
            "{{ config(materialized='snapshot', key=['id']) }} select id from staged.sales")
        .run("--now", MARCH_4);
    maintain("--now", MARCH_4);
    assertThat(project.sluice("rollback").expect(ExitCode.INVALID).err())
        .contains("day=2024-03-01 of staged.sales");
    Sales.land(project, "b", "3 3 30");

    Outcome blocked = project.run(ExitCode.STOPPED, "--now", MARCH_4);
    assertThat(blocked.message("published.total"))
        .contains("2024-03-01 of staged.sales", "--forget-missing");
    assertThat(blocked.message("published.monthly")).contains("month=2024-03-01");
    assertThat(blocked.message("published.sums")).contains("could replace an aggregate");
    assertThat(blocked.status("published.days")).isEqualTo("written");
    assertThat(blocked.message("published.history")).contains("on-delete = ignore");
    assertThat(
            project.query(
                "select * from published.total, published.recent, (select sum(total) from"
                    + " published.window)"))
        .containsExactly("30,50,60");

    project.run("--forget-missing", "--select", "total");
    Sales.land(project, "c", "4 3 1");
    project.run("--select", "+total");
    assertThat(project.query("select * from published.total")).containsExactly("51");
  }

  @Test
  void rawFilesGoOnlyOnceEveryReaderHasThem() {
    Sales.land(Sales.in(project), "a", "1 1 10");
    project.run();
    assertThat(maintain().out()).contains("nothing to do");

    project
        .append("raw/sales.conf", "retention = 30d\non-missing = remove")
        .file("staged/ids.conf", "from = raw.sales\ncolumns = [{ name = id }]");
    assertThat(maintain().err()).contains("until staged.ids has read them");
    project.run();
    project.file("raw/other.conf", "path = data\nformat = json");
    assertThat(maintain().err()).contains("also those of raw.other");
    project
        .delete("raw/other.conf")
        .file("published/all.sql", MERGED.formatted("id", "select id from raw.sales"));
    assertThat(maintain().err()).contains("published.all reads them all");
    project.delete("published/all.sql").file("sluice.conf", "environments.dev.namespace = dev");
    assertThat(maintain().err()).contains("several environments");
    assertThat(project.path("data/sales/a.json")).exists();

    project.append("raw/sales.conf", "environments.dev.retention = null");
    Sales.land(project, "b", "2 2 20");
    assertThat(maintain().out()).contains("deleted 1 file (a.json)");
    assertThat(project.sluice("rollback").expect(ExitCode.INVALID).err())
        .contains("a.json", "exist nowhere else");
    project.run();
    assertThat(Sales.staged(project)).isEqualTo("1 1 10; 2 2 20");

    project
        .delete("staged/ids.conf")
        .delete("raw/sales.conf")
        .file("raw/shop.conf", "path = data/sales\nformat = json\non-missing = remove");
    project.file("staged/sales.conf", "from = raw.shop\n" + Sales.STAGED).run(ExitCode.STOPPED);
    project.run("--keep-missing");
    assertThat(Sales.staged(project)).isEqualTo("1 1 10; 2 2 20");
  }

  @Test
  void rejectsExpireAndAFileThatRetentionDeletedIsNoRewrite() {
    Sales.in(project)
        .append("raw/sales.conf", "retention = 30d")
        .append("staged/sales.conf", "max-rejects = 1\nrejects-retention = 7d");
    Sales.land(project, "a", "1 1 10", "2 1 'x'");
    project.run();
    assertThat(maintain().out()).contains("deleted 1 file").doesNotContain("reject");
    assertThat(maintain("--now", "2100-01-01").out()).contains("removed 1 reject");
    assertThat(project.query("select count(*) from rejects.staged_sales")).containsExactly("0");
    Sales.land(project, "b", "3 1 1");
    project.run();
    assertThat(Sales.daily(project)).isEqualTo("1 11");
  }

  @Test
  void aMonthExpiresAsAWholeAndNotByTheDaysOfAnotherColumn() {
    Sales.land(
        Sales.in(project).append("staged/sales.conf", "retention = 2d"), "a", "1 1 10", "2 3 20");
    project.delete("published/daily.sql").delete("published/daily.conf").run();
    maintain("--now", MARCH_4);
    project.append(
        "staged/sales.conf",
        "columns += { name = m, sql = \"trunc(day, 'MM')\" }\npartition-by = [m]");
    assertThat(project.run(ExitCode.STOPPED).message("staged.sales"))
        .contains("no longer partitions it");

    project.run("--full-refresh", "--select", "sales");
    assertThat(maintain("--now", "2024-04-02").out()).doesNotContain("removed");
    assertThat(Sales.staged(project)).isEqualTo("1 1 10; 2 3 20");
    assertThat(maintain("--now", "2024-04-03").out())
        .contains("removed 1 partition (m=2024-03-01)");
  }

  @Test
  void aCompactionNeverCommitsFilesThatWereTakenForOrphans() {
    Sales.in(project).staging("sales", Sales.STAGED.replaceAll("(key|order-by) = .*", ""));
    for (String sale : List.of("1 1 10", "2 1 20")) {
      Sales.land(project, sale, sale);
      project.run();
    }
    // The other maintenance reaches the orphans only if it has nothing to compact, so this does its
    // part.
    Runnable other = () -> OtherTool.deleteOrphans(project, "staged.sales");
    FaultyDisk.during(
        project,
        FaultyDisk.once("create .*sales/metadata/.*", other),
        () -> maintain("--select", "sales"));
    assertThat(Sales.staged(project)).isEqualTo("1 1 10; 2 1 20");
  }
}
