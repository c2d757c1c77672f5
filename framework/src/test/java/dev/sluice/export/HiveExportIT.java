package dev.sluice.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.ExitCode;
import dev.sluice.read.HiveMetastore;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Exported tables are read through Hive's own SerDes, by a session that knows nothing of Sluice.
 */
class HiveExportIT extends ExportTestBase {
  private static HiveMetastore metastore;
  private static SparkSession reader;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    metastore = new HiveMetastore(folder);
    reader =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.warehouse.dir", folder.resolve("tables").toString())
            .config("spark.hadoop.hive.metastore.uris", metastore.uri())
            .config("spark.hadoop.hive.exec.scratchdir", folder.resolve("scratch").toString())
            .config("spark.sql.hive.convertMetastoreParquet", "false")
            .config("spark.sql.hive.convertMetastoreOrc", "false")
            .enableHiveSupport()
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    reader.stop();
    metastore.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void theTableFollowsItsPartitionsAndColumns(String format) {
    String table = "mart_" + format + ".orders";

    String export =
        "{type = hive, table = %s, format = %s, uri = \"%s\"}"
            .formatted(table, format, metastore.uri());
    exporting(export);
    orders("a", "1@1", "2@2");
    orders("b", "3@3");
    assertThat(exported(project.run())).isEqualTo("written 3 [01, 02, 03]");

    project.json("data/orders/b.jsonl", "{'id':4,'day':'2024-03-02'}", "{'id':5,'day':null}");
    assertThat(exported(project.run())).isEqualTo("written 3 [02, 03, day=null]");
    assertThat(rows("select * from " + table))
        .containsExactlyInAnyOrder("1,2024-03-01", "2,2024-03-02", "4,2024-03-02", "5,null");
    assertThat(rows("show partitions " + table))
        .containsExactly("day=2024-03-01", "day=2024-03-02", "day=__HIVE_DEFAULT_PARTITION__");
    assertThat(exported(project.run())).isEqualTo("unchanged 0 []");

    exporting(
        COLUMNS
            + ", {name = Price, sql = \"cast(id / 4 as decimal(9,2))\"}, {name = at, sql ="
            + " \"timestamp'2024-03-01 10:00:00Z'\"}, {name = tags, sql = \"array('a')\"}",
        export);
    project.run();
    assertThat(
            rows(
                "select price, unix_seconds(at), tags[0] from "
                    + table
                    + " where day = date'2024-03-01'"))
        .containsExactly("0.25,1709287200,a");
  }

  /** These are the states in which a kill between the files and the metastore leaves the table. */
  @Test
  void aMetastoreThatLagsBehindIsCaughtUpWithoutWritingRows() {
    exporting(export("lagging.orders"));
    orders("a", "1@1", "2@2");
    project.run();
    for (String lag :
        List.of(
            "alter table lagging.orders drop partition (day = '2024-03-01')",
            "alter table lagging.orders add partition (day = '2024-03-09')",
            "drop table lagging.orders")) {
      reader.sql(lag);
      assertThat(exported(project.run())).isEqualTo("unchanged 0 []");
      assertThat(rows("show partitions lagging.orders"))
          .containsExactly("day=2024-03-01", "day=2024-03-02");
      assertThat(rows("select id from lagging.orders")).containsExactlyInAnyOrder("1", "2");
    }
  }

  @Test
  void oddPartitionsAndNoPartitionsAreBothReadable() {
    project
        .file("published/odd.sql", "select 1 as n, 'a/b: %=é' as `Part`, 1.50 as rate")
        .file(
            "published/odd.conf",
            "partition-by = [Part, rate], exports = [" + export("odd.parts") + "]")
        .file("published/flat.sql", "select 2 as n")
        .file("published/flat.conf", "exports = [" + export("odd.flat") + "]")
        .run();
    assertThat(rows("select * from odd.parts, odd.flat")).containsExactly("1,a/b: %=é,1.50,2");
  }

  @Test
  void whatIsNotItsOwnIsRefused() {
    project.file("sluice.conf", "environments.dev.namespace = dev");
    reader.sql("create table default.taken (id int) stored as textfile");
    exporting(export("default.taken"));
    orders("a", "1@1");
    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("already has a table default.taken that no export wrote");

    exporting(export("own.orders"));
    project.run();
    assertThat(project.run(ExitCode.FAILED, "--env", "dev").message(JOB))
        .contains("own.orders holds the export of staged.orders");

    project.file("own.orders/day=2024-03-01/000000_0", "");
    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("day=2024-03-01/000000_0. Hive would count them as rows");

    reader.sql("alter table own.orders set tblproperties ('sluice.export.format' = '2')");
    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("written by a newer Sluice, in format 2");

    exporting(COLUMNS + ", {name = \"a b\", sql = \"1\"}", export("own.orders"));
    assertThat(project.run(ExitCode.INVALID).err())
        .contains("a Hive table cannot hold the column \"a b\"");
  }

  private static String export(String table) {
    return "{type = hive, uri = \"%s\", table = %s, path = %s}"
        .formatted(metastore.uri(), table, table);
  }

  private static List<String> rows(String query) {
    return reader.newSession().sql(query).collectAsList().stream()
        .map(row -> row.mkString(","))
        .toList();
  }
}
