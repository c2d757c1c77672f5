package dev.sluice.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RollbackTest extends ProjectTestBase {
  private String first;

  @BeforeEach
  void build() {
    Sales.land(Sales.in(project), "a", "1 1 10", "2 2 20", "2 1 5");
    first = project.run().runId();
  }

  @Test
  void restoresRowsColumnsAndConsumedFiles() {
    Sales.land(project, "b", "1 3 30");
    project.staging(
        "sales",
        Sales.STAGED
            .replace("columns = [", "columns = [ { name = note, optional = true },")
            .replace("partition-by = [day]", ""));
    String second = project.run().runId();
    assertThat(Sales.staged(project, "--as-of", first)).isEqualTo("1 1 10; 2 2 20");

    assertThat(project.sluice("rollback").expect(ExitCode.OK).out())
        .contains("staged.sales", "published.daily", "before the run " + second);
    assertThat(project.query("select * from staged.sales order by id"))
        .containsExactly("1,2024-03-01,10", "2,2024-03-02,20");
    assertThat(Sales.daily(project)).isEqualTo("1 10; 2 20");
    assertThat(Sales.daily(project, "--as-of", second)).isEqualTo("2 20; 3 30");
    assertThat(
            project.query(
                "select distinct committed from sluice.metrics where run_id = '" + second + "'"))
        .containsExactly("false");

    Sales.in(project).delete("data/sales/b.json");
    assertThat(project.run().status("published.daily")).isEqualTo("unchanged");
    project.sluice("check").expect(ExitCode.OK);
    Sales.land(project, "a", "1 1 10", "2 1 5");
    project.run();
    assertThat(Sales.daily(project)).isEqualTo("1 15");
  }

  @Test
  void neverGoesOverALaterWriteAndUndoesAFirstRun() {
    Sales.land(project, "b", "3 3 30");
    String second = project.run("--select", "staged.sales").runId();
    assertThat(project.sluice("rollback", first).expect(ExitCode.INVALID).err())
        .contains("staged.sales cannot be rolled back", second);
    assertThat(Sales.daily(project)).isEqualTo("1 10; 2 20");

    // Neither a new check nor a compaction is a later write.
    project
        .append("staged/sales.conf", "checks += { check = not-null, column = id }")
        .run("--select", "staged.sales");
    project.sluice("maintain").expect(ExitCode.OK);
    project.sluice("rollback", second).expect(ExitCode.OK);
    project.sluice("rollback").expect(ExitCode.OK);
    assertThat(project.sluice("query", "select * from staged.sales").expect(ExitCode.INVALID).err())
        .contains("not been built");
    assertThat(project.sluice("rollback").expect(ExitCode.INVALID).err())
        .contains("No run has written");
    assertThat(project.run().rows("staged.sales")).isEqualTo("read=4 duplicates=1 written=3");
    assertThat(Sales.daily(project)).isEqualTo("1 10; 2 20; 3 30");
  }

  @Test
  void restoresViewsAndRejects() {
    project.file(
        "published/big.sql",
        "{{ config(materialized='view') }} select id from staged.sales where amount > 10");
    String viewed = project.run().runId();
    project.file(
        "published/big.sql",
        "{{ config(materialized='view') }} select amount from staged.sales where id = 1");
    project
        .file("published/daily.conf", "materialized = view")
        .append("staged/sales.conf", "max-rejects = 1");
    Sales.land(project, "b", "3 3 'x'");
    project.run();
    assertThat(project.query("select * from published.big", "--as-of", viewed))
        .containsExactly("2");
    assertThat(project.sluice("query", "select * from published.big", "--as-of", first).err())
        .contains("had not been built");

    project.sluice("rollback").expect(ExitCode.OK);
    assertThat(project.query("select * from published.big")).containsExactly("2");
    assertThat(project.query("select count(*) from rejects.staged_sales")).containsExactly("0");
    assertThat(project.sluice("history", "published.daily").out())
        .contains(first, "it has not been built yet");

    project.file("published/big.sql", "select 7 as n").run("--select", "big");
    project.sluice("rollback").expect(ExitCode.OK);
    assertThat(project.query("select * from published.big")).containsExactly("2");
  }

  @Test
  void historySaysWhatChangedAndWhy() throws IOException {
    Sales.land(project, "b", "3 3 30");
    String second = project.run().runId();
    project.sluice("rollback").expect(ExitCode.OK);

    assertThat(project.sluice("history").out().lines().skip(1))
        .satisfiesExactly(
            line -> assertThat(line).contains("rollback"),
            line -> assertThat(line).contains(second, "staged.sales, published.daily"),
            line -> assertThat(line).contains(first));
    assertThat(project.sluice("history", second).out())
        .contains("1 new file (b.json)", "day=2024-03-03");
    assertThat(project.sluice("history", "sales").out())
        .containsPattern(second + ".*write \\(rolled back\\) +3 +1 +0 .*b.json");
    assertThat(project.sluice("history", "staged.sale").expect(ExitCode.INVALID).err())
        .contains("\"staged.sales\"");
    project
        .sluice("query", "select 1", "--as-of", "20240101-000000-abcdef")
        .expect(ExitCode.INVALID);

    // A run that was killed has its commits and no record.
    FileUtils.deleteDirectory(project.path("warehouse/sluice/runs").toFile());
    assertThat(project.sluice("history", "--limit", "1").out())
        .contains(second, "unfinished")
        .doesNotContain(first);
    assertThat(Sales.daily(project, "--as-of", first)).isEqualTo("1 10; 2 20");
  }
}
