package dev.sluice.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ProjectTestBase;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import dev.sluice.project.ProjectOptions;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.store.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnershipTest extends ProjectTestBase {
  @Test
  void anotherProjectOrEnvironmentIsRefusedUntilItClaimsTheTable(@TempDir Path elsewhere) {
    Sales.land(Sales.in(project).file("sluice.conf", "environments.dev {}"), "a", "1 1 10");
    project.run();
    assertThat(project.run(ExitCode.INVALID, "--env", "dev").err())
        .contains("with no environment", "in the environment dev");
    project.file("sluice.conf", "name = shop").run();

    TestProject other =
        new TestProject(elsewhere)
            .file("sluice.conf", "name = other\nwarehouse = \"" + project.path("warehouse") + "\"");
    other
        .file("published/a_first.sql", "select 1 as n")
        .file("published/daily.sql", "select 2 as n");
    assertThat(other.run(ExitCode.INVALID).err())
        .contains("published/daily.sql", "belongs to the project", "sluice claim");
    other.sluice("query", "select * from published.a_first").expect(ExitCode.INVALID);
    other.sluice("rollback").expect(ExitCode.INVALID);
    other.sluice("maintain").expect(ExitCode.INVALID);

    assertThat(other.sluice("claim").expect(ExitCode.OK).out()).contains("Claimed 1 table");
    other.run();
    project.run(ExitCode.INVALID);
  }

  @Test
  void aCopiedWarehouseWorksOnceRelocatedAndLeavesTheOriginalAlone(@TempDir Path elsewhere)
      throws IOException {
    Sales.land(Sales.in(project), "a", "1 2 10", "1 1 5");
    project
        .file("published/ids.sql", "{{ config(materialized='view') }} select id from staged.sales")
        .run();
    Sales.land(project, "b", "2 2 20");
    project.file("published/daily.conf", "materialized = view");
    project
        .file("warehouse/staged/sales/metadata/torn.avro", "Obj")
        .file("warehouse/staged/sales/metadata/9.metadata.json", "{")
        .run();
    Path folder = elsewhere.resolve("a copy, 100% [new]");
    FileUtils.copyDirectory(project.path("").toFile(), folder.toFile());
    TestProject copy = new TestProject(folder);
    assertThat(copy.run(ExitCode.INVALID).err()).contains("copied or moved", "sluice relocate");

    copy.sluice("relocate").expect(ExitCode.OK);
    assertThat(copy.sluice("relocate").out()).contains("has not moved");
    assertThat(copy.run().status("published.daily")).isEqualTo("unchanged");
    copy.sluice("rollback").expect(ExitCode.OK);
    Sales.in(copy).run();
    copy.sluice("maintain", "--keep", "0s", "--keep-runs", "0", "--orphans-after", "0s")
        .expect(ExitCode.OK);
    project.sluice("check").expect(ExitCode.OK);
    project.sluice("rollback").expect(ExitCode.OK);
    assertThat(Sales.daily(project)).isEqualTo("2 10");

    FileUtils.deleteDirectory(project.path("warehouse").toFile());
    assertThat(Sales.daily(copy)).isEqualTo("2 30");
    assertThat(copy.query("select count(*) from published.ids")).containsExactly("2");
  }

  @Test
  void oldMetadataFilesGoAndThePastStays(@TempDir Path elsewhere) throws IOException {
    project.file("published/n.sql", "select 1 as n").run();
    project.file("published/n.sql", "select 2 as n").run();
    commitTimes(project, 102);
    List<String> originals = metadataFiles(project);
    assertThat(originals).hasSize(101).noneMatch(name -> name.startsWith("00000"));

    FileUtils.copyDirectory(project.path("").toFile(), elsewhere.toFile());
    TestProject copy = new TestProject(elsewhere);
    copy.sluice("relocate").expect(ExitCode.OK);
    copy.sluice("rollback").expect(ExitCode.OK);
    assertThat(copy.query("select n from published.n")).containsExactly("1");
    assertThat(metadataFiles(copy)).hasSize(101).isNotEqualTo(originals);
    assertThat(metadataFiles(project)).isEqualTo(originals);
  }

  private static void commitTimes(TestProject owner, int times) throws IOException {
    try (Workspace workspace = new Workspace(ProjectOptions.of(owner.path("")))) {
      Warehouse warehouse = workspace.warehouse();
      for (int i = 0; i < times; i++) {
        warehouse
            .revisions(warehouse.find(new TableName(Zone.PUBLISHED, "n")).orElseThrow())
            .expireRawFiles(i + 1);
      }
    }
  }

  private static List<String> metadataFiles(TestProject owner) {
    return Stream.of(owner.path("warehouse/published/n/metadata").toFile().list())
        .filter(name -> name.endsWith(".metadata.json"))
        .sorted()
        .toList();
  }

  @Test
  void aRemovedJobKeepsItsTable() {
    Sales.land(Sales.in(project), "a", "1 1 10");
    project.run();
    project.delete("published/daily.sql").delete("published/daily.conf").run();
    project.sluice("maintain").expect(ExitCode.OK);
    assertThat(project.sluice("plan").out())
        .containsPattern("published.daily +keep +its job was removed")
        .contains("0 of 1 job.");
    assertThat(Sales.daily(project)).isEqualTo("1 10");
  }

  @Test
  void aHistoryTakesNewPartitionsAndRefusesAKeyThatItBreaks() {
    String merged =
        "{{ config(materialized='incremental', strategy='merge', key=['%s'], partition_by=[%s]) }}"
            + " %s";
    String rows = "select * from values (1, 'a', 'x'), (2, 'b', 'x') t(id, v, g)";
    project.file("published/m.sql", merged.formatted("id", "'v', 'g'", rows)).run();
    project.file(
        "published/m.sql",
        merged.formatted("id", "'g', 'v'", "select 2 as id, 'c' as v, 'y' as g"));
    assertThat(project.run().partitions("published.m")).containsExactly("g=x/v=b", "g=y/v=c");
    assertThat(project.query("select * from published.m order by id"))
        .containsExactly("1,a,x", "2,c,y");
    project.sluice("rollback").expect(ExitCode.OK);

    project.file(
        "published/m.sql", merged.formatted("g", "", "select 3 as id, 'c' as v, 'x' as g"));
    assertThat(project.run(ExitCode.STOPPED).message("published.m"))
        .contains("the table's rows hold duplicates of the key (g)");
    project.file(
        "published/m.sql", merged.formatted("n", "", "select *, id as n from (" + rows + ")"));
    assertThat(project.run(ExitCode.STOPPED).message("published.m"))
        .contains("the column n is new");
    assertThat(project.query("select * from published.m order by id"))
        .containsExactly("1,a,x", "2,b,x");
  }

  @Test
  void anExistingHistorySeedsASnapshot() {
    String old =
        "select id, tier, timestamp(f) as valid_from, timestamp(t) as valid_to from values (1, 'a',"
            + " '2020-01-01', '%s'), (1, 'b', '2021-01-01', null), (2, 'b', '2020-01-01', null)"
            + " v(id, tier, f, t)";
    project
        .file("published/tiers.sql", "select * from values (1, 'b'), (2, 'c') t(id, tier)")
        .file("published/tiers.conf", "materialized = snapshot\nkey = [id]\nseed = staged.old")
        .file("staged/old.sql", old.formatted("2022-01-01"));
    assertThat(project.run(ExitCode.STOPPED).message("published.tiers"))
        .contains("{1} has versions that overlap");

    project.file("staged/old.sql", old.formatted("2021-01-01")).run("--now", "2024-01-01");
    project
        .delete("staged/old.sql")
        .file("published/tiers.conf", "materialized = snapshot\nkey = [id]\npartition-by = [tier]")
        .run();
    assertThat(
            project.query(
                "select id, tier, year(valid_from), year(valid_to) from published.tiers order by 1,"
                    + " 3"))
        .containsExactly("1,a,2020,2021", "1,b,2021,", "2,b,2020,2024", "2,c,2024,");

    project.file("published/tiers.conf", "materialized = snapshot\nkey = [tier]");
    assertThat(project.run(ExitCode.STOPPED).message("published.tiers"))
        .contains("{b} has versions that overlap");
  }

  @Test
  void twoWarehousesMayShareACatalogButTwoCatalogsNoWarehouse(@TempDir Path elsewhere) {
    String catalog =
        "catalog { type = jdbc, uri = \"jdbc:sqlite:" + elsewhere.resolve("shared.db") + "\" }";
    project.file("sluice.conf", catalog).file("published/one.sql", "select 1 as n").run();
    TestProject other = new TestProject(elsewhere).file("published/two.sql", "select 2 as n");
    other.run();
    assertThat(other.file("sluice.conf", catalog).run(ExitCode.INVALID).err())
        .contains("holds the tables of the embedded catalog");

    other.append("sluice.conf", "warehouse = second").run();
    assertThat(other.sluice("rollback").expect(ExitCode.OK).out())
        .contains("published.two")
        .doesNotContain("published.one");
    assertThat(project.file("sluice.conf", "").run(ExitCode.INVALID).err())
        .contains("holds the tables of another catalog");
  }
}
