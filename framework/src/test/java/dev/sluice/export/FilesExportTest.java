package dev.sluice.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.cli.ExitCode;
import dev.sluice.store.OtherTool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class FilesExportTest extends ExportTestBase {
  private static final String JSON = "{type = files, path = out, format = json}";

  @Test
  void onlyChangedPartitionsAreWrittenAndNothingOfOthersIsDeleted() throws IOException {
    exporting(JSON);
    project.file("out/notes.txt", "mine");
    orders("a", "1@1", "2@2");
    orders("b", "3@3", "4@4");
    assertThat(exported(project.run())).isEqualTo("written 4 [01, 02, 03, 04]");
    List<Path> first = files(project.path("out/day=2024-03-01"));
    project.file("out/day=2024-03-04/mine.txt", "mine");
    Path copy = Files.copy(first.get(0), project.path("out").resolve(first.get(0).getFileName()));

    orders("b", "5@2");
    Outcome run = project.run();

    assertThat(exported(run)).isEqualTo("written 2 [02, 03, 04]");
    assertThat(found("out")).containsExactlyInAnyOrder("1@1", "2@2", "5@2", "day=2024-03-04");
    assertThat(files(project.path("out/day=2024-03-01"))).isEqualTo(first);
    assertThat(files(project.path("out")))
        .contains(copy, project.path("out/notes.txt"), project.path("out/day=2024-03-04/mine.txt"));
    assertThat(run.err())
        .contains("holds files that the export did not write: day=2024-03-04/mine.txt, notes.txt");
    assertThat(exported(project.run())).isEqualTo("unchanged 0 []");

    Files.delete(first.get(0));
    assertThat(project.sluice("run").out()).contains("exported 1 row to " + project.path("out"));
    assertThat(found("out")).contains("1@1");
  }

  @Test
  void itFollowsRollbackAndRetentionButNotCompaction() throws IOException {
    exporting(JSON);
    project.append("staged/orders.conf", "checks = [{check = range, column = id, max = 9}]");
    orders("a", "1@1", "2@2");
    project.run();
    change(FilesExportTest::compact);
    assertThat(exported(project.run())).isEqualTo("unchanged 0 []");
    orders("b", "3@2", "4@3");
    assertThat(exported(project.run())).isEqualTo("written 3 [02, 03]");

    project.sluice("rollback").expect(ExitCode.OK);
    orders("b", "10@2");
    assertThat(exported(project.run(ExitCode.STOPPED))).isEqualTo("written 1 [02, 03]");
    assertThat(found("out")).containsExactlyInAnyOrder("1@1", "2@2");

    project.delete("data/orders/b.jsonl");
    project.append("staged/orders.conf", "retention = 1d");
    project.sluice("maintain", "--now", "2024-03-03T12:00:00Z").expect(ExitCode.OK);
    assertThat(exported(project.run())).isEqualTo("written 0 [01]");
    assertThat(found("out")).containsExactly("2@2");

    change(table -> {
      compact(table);
      compact(table);
      table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    });
    assertThat(exported(project.run())).isEqualTo("written 1 [02]");
    assertThat(found("out")).containsExactly("2@2");
  }

  @Test
  void undoingATablesFirstRunEmptiesItsExport() throws IOException {
    exporting(JSON);
    orders("a", "1@1");
    project.run();
    project.sluice("rollback").expect(ExitCode.OK);
    project.append("staged/orders.conf", "checks = [{check = range, column = id, min = 2}]");

    assertThat(exported(project.run(ExitCode.STOPPED))).isEqualTo("written 0 [01]");
    assertThat(found("out")).isEmpty();
  }

  @Test
  void everyFormatHoldsTheValuesAndCsvHoldsNoFormula() throws IOException {
    project
        .file("sluice.conf", "time-zone = Europe/Stockholm")
        .file(
            "published/t.sql",
            """
            select 'a/b: *%' as part, text as `=text`, -5 as n, timestamp'1500-01-01 10:00:00.000001Z' + interval 500 years as at,
              date'1500-01-01' as old, array(1, null) as list
            from values ('=1+1'), (' @x'), ('\\t-'), ('a,"b"\\nc '), (''), (null) as t(text)
            """)
        .file(
            "published/t.conf",
            """
            partition-by = [part]
            exports = [{type = files, path = csv, format = csv}, {type = files, path = json, format = json},
              {type = files, path = parquet}, {type = files, path = orc, format = orc}]
            """)
        .file(
            "published/nulls.sql",
            "{{ config(exports=[{'type': 'files', 'path': 'nulls', 'format': 'csv'}]) }} select"
                + " string(null) as x")
        .run();

    StringBuilder csv = new StringBuilder();
    for (Path file : files(project.path("csv/part=a%2Fb%3A %2A%25"))) {
      assertThat(Files.readString(file)).startsWith("'=text,n,at,old,list\r\n");
      csv.append(Files.readString(file).replace("'=text,n,at,old,list\r\n", ""));
    }
    assertThat(csv.toString().split(",-5,[^,]*\\.000001\\+01:00,1500-01-01,\"\\[1,null]\"\r\n", 0))
        .containsExactlyInAnyOrder("'=1+1", "' @x", "'\t'-", "\"a,\"\"b\"\"\nc \"", "\"\"", "");
    assertThat(files(project.path("nulls")).get(1)).content().isEqualTo("x\r\n\r\n");
    SparkSession spark = project.spark();
    for (String format : List.of("parquet", "orc", "json")) {
      assertThat(
              spark
                  .read()
                  .format(format)
                  .load(project.path(format).toString())
                  .selectExpr("concat_ws('|', part, n, old, coalesce(`=text`, 'NULL'))")
                  .as(Encoders.STRING())
                  .collectAsList())
          .hasSize(6)
          .contains(
              "a/b: *%|-5|1500-01-01|=1+1", "a/b: *%|-5|1500-01-01|", "a/b: *%|-5|1500-01-01|NULL");
    }
  }

  @Test
  void aPlaceHasOneOwnerAndAFailedExportStopsNoOtherJob() throws IOException {
    project.file("sluice.conf", "vars.out = out/orders\nenvironments.dev.namespace = dev");
    exporting("{type = files, path = ${vars.out}, format = json}");
    project.file("published/n.sql", "select count(*) as n from staged.orders");
    orders("a", "1@1");
    project.run("--select", JOB);
    List<Path> before = files(project.path("out"));

    for (String place : List.of("out/orders", "out", "out/orders/below")) {
      Outcome run = project.run(ExitCode.FAILED, "--env", "dev", "--var", "out=" + place);
      assertThat(run.message(JOB))
          .startsWith("the table is up to date, but the export to ")
          .contains("out/orders holds the export of staged.orders of the warehouse");
      assertThat(run.status("published.n")).isIn("written", "unchanged");
    }
    assertThat(files(project.path("out"))).isEqualTo(before);

    Files.writeString(manifest("out/orders"), "{\"format\": 2}");
    assertThat(project.run(ExitCode.FAILED, "--select", JOB).message(JOB))
        .endsWith("was written by a newer Sluice, in format 2. Upgrade Sluice to use it.");
  }

  @Test
  void fixturesAndOtherEnvironmentsWriteNoExportAndNeedNoSecret() {
    project.file("sluice.conf", "environments.prod {}");
    exporting(
        JSON + ", {type = jdbc, environments = [prod], url = ${SLUICE_UNSET_URL}, table = t}");
    project
        .json("fixtures/one/input/orders/a.jsonl", "{'id':1,'day':'2024-03-01'}")
        .file("fixtures/one/expected/staged.orders.csv", "id\n1\n")
        .sluice("test", "--env", "prod")
        .expect(ExitCode.OK);
    assertThat(project.path("out")).doesNotExist();

    orders("a", "1@1");
    assertThat(project.run().job(JOB).get("exports")).hasSize(1);
    assertThat(project.run(ExitCode.INVALID, "--env", "prod").err()).contains("SLUICE_UNSET_URL");
  }

  @Test
  void mistakesAreReportedTogetherBeforeAnythingIsWritten() {
    exporting(
        """
        {type = files, path = out, fromat = json}
        {type = files, path = out/in, environments = prod}
        {type = files, path = out/in}
        {type = files, path = data}
        {type = files, path = warehouse/staged/x}
        {type = hive, table = orders}
        {type = file}
        {type = files, path = "s3a://b/x", permissions = 640}
        """);
    orders("a", "1@1");
    project
        .file("published/v.sql", "select 1 as x")
        .file("published/v.conf", "materialized = view, exports = [{type = files, path = v}]");

    assertThat(project.run(ExitCode.INVALID).err())
        .contains(
            "orders.conf:5: unknown key \"fromat\". Did you mean \"format\"?",
            "orders.conf:6: unknown environment \"prod\".",
            "orders.conf:7: the export at staged/orders.conf:5 writes to ",
            "orders.conf:8: the export's path overlaps that of raw.orders",
            "orders.conf:9: the export's path overlaps the warehouse's zones",
            "orders.conf:10: invalid table: expected DATABASE.TABLE",
            "orders.conf:11: unknown type \"file\". Did you mean \"files\"?",
            "orders.conf:12: invalid permissions: expected three octal digits",
            "v.conf:1: only a job that stores its rows can export them.");
    assertThat(project.path("out")).doesNotExist();
    assertThat(project.dataFiles()).isEmpty();
  }

  @Test
  void aRunThatIsRefusedLeavesTheOwnersPermissionsAlone() throws IOException {
    project
        .file(
            "sluice.conf",
            "zones.staged.permissions = 750\nenvironments.dev.zones.staged.permissions = 700")
        .file("staged/n.sql", "select 1 as n")
        .run();

    assertThat(project.run(ExitCode.INVALID, "--env", "dev").err()).contains("sluice claim");
    assertThat(mode(project.path("warehouse/staged"))).isEqualTo("rwxr-x---");
  }

  @Test
  void emptyTextIsNotPassedOffAsNull() {
    project
        .file("published/t.sql", "select '' as part, 1 as n")
        .file("published/t.conf", "partition-by = [part], exports = [{type = files, path = out}]");
    assertThat(project.run(ExitCode.FAILED).message("published.t"))
        .contains("no folder's name can tell the partition \"part=\" from NULL.");
  }

  @Test
  void aZoneAndItsExportsGetItsPermissionsAndFollowAChange() throws IOException {
    exporting(JSON);
    orders("a", "1@1");
    for (String permissions : List.of("750 rwxr-x--- rw-r-----", "700 rwx------ rw-------")) {
      String[] expected = permissions.split(" ", -1);
      project.file("sluice.conf", "zones.staged.permissions = " + expected[0]).run();
      for (String folder : List.of("warehouse/staged", "out/day=2024-03-01")) {
        assertThat(mode(project.path(folder))).isEqualTo(expected[1]);
        assertThat(files(project.path(folder)))
            .isNotEmpty()
            .allSatisfy(file -> assertThat(mode(file)).isEqualTo(expected[2]));
      }
      assertThat(List.of(mode(project.path("out")), mode(project.path("warehouse/rejects"))))
          .containsOnly(expected[1]);
    }
    project.file("sluice.conf", "zones.staged.group = no-such-group");
    assertThat(project.run(ExitCode.FAILED).err()).contains("there is no group \"no-such-group\".");
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private void change(Consumer<Table> change) throws IOException {
    OtherTool.change(project.path("warehouse"), JOB, change);
  }

  /** Replaces every file by a copy. */
  private static void compact(Table table) {
    org.apache.iceberg.RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    try (var tasks = table.newScan().planFiles()) {
      for (var task : tasks) {
        DataFile file = task.file();
        Path from = Path.of(file.location().substring("file:".length()));
        Path copy = Files.copy(from, from.resolveSibling(UUID.randomUUID() + ".parquet"));
        rewrite
            .deleteFile(file)
            .addFile(DataFiles.builder(table.spec()).copy(file).withPath("file:" + copy).build());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rewrite.commit();
  }
}
