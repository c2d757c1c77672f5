package dev.sluice.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Outcome;
import dev.sluice.cli.ExitCode;
import dev.sluice.read.PostgresServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JdbcExportIT extends Interruptions {
  private static final String FAULTY =
      "options { socketFactory = dev.sluice.export.FaultySockets, sslmode = disable,"
          + " prepareThreshold = 0 }";
  private static PostgresServer postgres;

  @BeforeAll
  static void start() throws Exception {
    // Spark tries each task twice.
    System.setProperty("spark.master", "local[2,2]");
    postgres = new PostgresServer();
    postgres.execute("create role analyst; create role \"odd\"\"; role\"; create role leaver");
  }

  @AfterAll
  static void stop() throws Exception {
    postgres.close();
  }

  @BeforeEach
  void emptyTheDatabase() throws SQLException {
    postgres.execute(
        "drop schema if exists mart cascade; create schema mart; grant usage on schema mart to"
            + " public");
  }

  @Test
  void onlyChangedPartitionsAreReplacedAndRolesMayRead() throws Exception {
    exporting(export("grant-select = [analyst, leaver]"));
    orders("a", "1@1", "2@2");
    orders("b", "3@3");
    assertThat(exported(project.run())).isEqualTo("written 3 [01, 02, 03]");
    List<String> untouched = rows("select xmin from mart.orders where id = 1");
    assertThat(rows("set role analyst", "select count(*) from mart.orders")).containsExactly("3");

    orders("b", "4@2");
    assertThat(exported(project.run())).isEqualTo("written 2 [02, 03]");
    assertThat(readerFinds()).containsExactlyInAnyOrder("1@1", "2@2", "4@2");
    assertThat(rows("select xmin from mart.orders where id = 1")).isEqualTo(untouched);
    assertThat(rows("select count(distinct xmin::text) from mart.orders where day = '2024-03-02'"))
        .containsExactly("1");

    postgres.execute("drop owned by leaver; drop role leaver");
    exporting(export("grant-select = [\"odd\\\"; role\"]"));
    assertThat(exported(project.run())).isEqualTo("unchanged 0 []");
    assertThat(rows("set role \"odd\"\"; role\"", "select count(*) from mart.orders"))
        .containsExactly("3");
    assertThatThrownBy(() -> rows("set role analyst", "select * from mart.orders"))
        .hasMessageContaining("permission denied");
  }

  @Test
  void valuesAndNamesArriveAsTheyAre() throws Exception {
    String query =
        """
        select at, timestamp_ntz'2024-03-31 02:30:00.000001' as local, 12345678901234567890.12 as amount, double('NaN') as ratio,
          true as flag, X'00ff' as bytes, date'1500-01-01' as old, struct(1 as a) as nested, int(null) as nothing, text as `a"; b?`
        from values %s as t(at, text)
        """;
    project
        .file("sluice.conf", "time-zone = Europe/Stockholm")
        .file(
            "published/t.conf",
            "partition-by = [at, \"a\\\"; b?\"]\nexports = [" + export("") + "]")
        .file(
            "published/t.sql",
            query.formatted("(timestamp'2024-10-27 00:30:00Z', ''), (null, null)"))
        .run();
    project
        .file("published/t.sql", query.formatted("(timestamp'2024-10-27 01:30:00Z', '\\'; --')"))
        .run();

    assertThat(rows("set time zone 'UTC'", "select o::text from mart.orders o"))
        .containsExactly(
            "(\"2024-10-27 01:30:00+00\",\"2024-03-31"
                + " 02:30:00.000001\",12345678901234567890.12,NaN,t,\"\\\\x00ff\",1500-01-01,\"{\"\"a\"\":1}\",,\"';"
                + " --\")");
  }

  @Test
  void anAddedColumnKeepsViewsAndAnyOtherChangeCreatesTheTableAgain() throws Exception {
    exporting(export("grant-select = analyst"));
    orders("a", "1@1");
    project.run();
    postgres.execute("create view mart.ids as select id from mart.orders");

    exporting(COLUMNS + ", {name = twice, sql = \"id * 2\"}", export("grant-select = analyst"));
    project.run();
    assertThat(rows("select twice from mart.orders join mart.ids using (id)")).containsExactly("2");

    exporting(export("grant-select = analyst"));
    assertThat(project.run(ExitCode.FAILED).message(JOB)).contains("other objects depend on it");
    postgres.execute("drop view mart.ids");
    project.run();
    assertThat(rows("set role analyst", "select o::text from mart.orders o"))
        .containsExactly("(1,2024-03-01)");
  }

  @Test
  void whatOthersWroteIsNeverDeleted() throws Exception {
    project.file("sluice.conf", "environments.dev.namespace = dev");
    exporting(export(""));
    orders("a", "1@1");
    postgres.execute("create table mart.orders (id int)");
    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("already has a table orders that no export wrote");
    postgres.execute("drop table mart.orders");
    project.run();
    assertThat(project.run(ExitCode.FAILED, "--env", "dev").message(JOB))
        .contains("holds the export of staged.orders");

    postgres.execute("insert into mart.orders values (9, '2024-03-01')");
    orders("a", "2@1");
    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("has 2 rows where the export left 1 row");
    assertThat(readerFinds()).containsExactlyInAnyOrder("1@1", "9@1");
    postgres.execute("truncate mart.orders");
    assertThat(exported(project.run())).isEqualTo("written 1 [01]");

    postgres.execute("update mart.sluice_exports set manifest = '{\"format\": 2}'");
    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("written by a newer Sluice, in format 2");
  }

  @Test
  void aWrongCountOrAnUnknownRoleRollsEverythingBack() throws Exception {
    exporting(export(""));
    orders("a", "1@1");
    project.run();
    postgres.execute(
        """
        create function mart.lose() returns trigger language plpgsql as 'begin return null; end';
        create trigger lose before insert on mart.orders for each row when (new.id = 3) execute function mart.lose()
        """);
    orders("a", "2@1", "3@1");
    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("came to 1 row, where the table has 2 rows");

    postgres.execute("drop trigger lose on mart.orders");
    exporting(export("grant-select = nobody_at_all"));
    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("role \"nobody_at_all\" does not exist");
    assertThat(readerFinds()).containsExactly("1@1");
    checkClean();

    exporting(export("password = wr0ng-Secret"));
    Outcome refused = project.run(ExitCode.FAILED);
    assertThat(refused.out() + refused.err())
        .contains("authentication failed")
        .doesNotContain("wr0ng-Secret");
  }

  @Test
  void aTaskThatIsRepeatedAfterItsCommitAddsNothingTwice() throws Exception {
    exporting(export(FAULTY));
    orders("a", "1@1", "2@2");
    FaultySockets.LOST_COMMITS.set(1);
    project.run();

    assertThat(FaultySockets.LOST_COMMITS).hasValue(0);
    assertThat(readerFinds()).containsExactlyInAnyOrder("1@1", "2@2");
  }

  @Test
  void theNextRunMendsAKillAtAnyStep() throws Exception {
    exporting(export(FAULTY));
    FaultySockets.readsAreSteps = false;
    assertThat(killFirstExport(this::emptyTheDatabase)).isGreaterThan(10);
    assertThat(killLaterExport()).isGreaterThan(10);
  }

  @Test
  void racingRunsLeaveTheNewestRows() throws Exception {
    exporting(export(FAULTY));
    FaultySockets.readsAreSteps = true;
    assertThat(raceEverywhere()).isGreaterThan(15);
  }

  @Override
  List<String> readerFinds() throws SQLException {
    return rows("select 1 from pg_tables where tablename = 'orders'").isEmpty()
        ? List.of()
        : rows("select id || '@' || extract(day from day) from mart.orders");
  }

  @Override
  void checkKilled(List<String> before, List<String> after) throws SQLException {
    assertThat(readerFinds().stream().sorted().toList())
        .isIn(before.stream().sorted().toList(), after.stream().sorted().toList());
  }

  @Override
  boolean isBlocked() throws SQLException {
    return !rows("select 1 from pg_locks where not granted").isEmpty();
  }

  @Override
  void checkClean() throws SQLException {
    assertThat(rows("select tablename from pg_tables where schemaname = 'mart'"))
        .containsExactlyInAnyOrder("orders", "sluice_exports");
  }

  private static String export(String more) {
    return "{type = jdbc, url = \"%s\", user = shop, password = %s, table = mart.orders\n%s}"
        .formatted(postgres.url(), PostgresServer.PASSWORD, more);
  }

  /** The first column of what the last statement returns. */
  private static List<String> rows(String... statements) throws SQLException {
    try (Connection connection = postgres.connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
      List<String> values = new ArrayList<>();
      for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }
}
