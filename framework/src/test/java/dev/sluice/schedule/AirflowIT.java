package dev.sluice.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigValueFactory;
import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import dev.sluice.read.HiveMetastore;
import dev.sluice.read.PostgresServer;
import dev.sluice.servers.Hdfs;
import dev.sluice.servers.Programs;
import dev.sluice.servers.SparkDistribution;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs generated DAGs with {@code airflow dags test}. Each task starts Sluice in a process. */
@Tag("cluster")
class AirflowIT extends ProjectTestBase {
  private static final String ODD = "it's \"é\" \\n $(touch x) `y` {{ ds }} @id@ 😀";
  private static Path home;

  @BeforeAll
  static void createTheDatabase(@TempDir Path folder) throws Exception {
    home = folder;
    assertThat(airflow("db", "migrate")).as(log()).isZero();
  }

  @Test
  void twoDatesAreBackfilledAndABlockedGateIsNotRetried() throws Exception {
    Path launcher =
        Files.write(
            project.path("java.options"),
            List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    project
        .file(
            "staged/days.sql",
            """
            {{ config(materialized='incremental', strategy='append') }}
            select date'{{ run_date }}' as day, '{{ var("note") | length }}' as note
            """)
        .file(
            "staged/days.conf",
            "checks = [{check = rule, name = early, sql = \"day < date'2024-03-03'\"}]")
        .file(
            "published/latest.sql",
            "select date'{{ run_date }}' as run_day, max(day) as day from staged.days");
    generate(
        "backfill",
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "@" + Path.of("../scripts/spark.jvm-options").toAbsolutePath(),
        "@" + launcher,
        dev.sluice.cli.Main.class.getName());

    // Half past midnight in Stockholm.
    assertThat(airflow("dags", "test", "backfill", "2024-02-29T23:30:00+00:00")).as(log()).isZero();
    assertThat(airflow("dags", "test", "backfill", "2024-03-02")).as(log()).isZero();
    assertThat(project.query("select day from staged.days order by day", "--var", "note=x"))
        .containsExactly("2024-03-01", "2024-03-02");
    assertThat(project.query("select * from published.latest", "--var", "note=x"))
        .containsExactly("2024-03-02,2024-03-02");

    assertThat(airflow("dags", "test", "backfill", "2024-03-03")).as(log()).isNotZero();
    assertThat(log()).contains("The run's status is blocked.", "early: ");
    assertThat(tasks("backfill"))
        .containsExactly(
            "staged.days success 1", "published.latest success 1",
            "staged.days success 1", "published.latest success 1",
            "staged.days failed 1", "published.latest upstream_failed 0");
  }

  @Test
  void anExitCodeOfZeroWithoutAReportIsRetriedAndFails() throws Exception {
    project.file("staged/a.sql", "select 1 as n");
    generate(
        "dead", "sh", "-c", "printf '%s\\n' \"$@\" >> \"$0\"", project.path("words").toString());

    assertThat(airflow("dags", "test", "dead", "2024-03-01")).as(log()).isNotZero();
    assertThat(log()).contains("the driver died", "The exit code was 0.");
    assertThat(tasks("dead")).containsExactly("staged.a failed 2");
    assertThat(Files.readAllLines(project.path("words")))
        .containsSequence("--var", "note=" + ODD, "--select", "staged.a", "--date", "2024-03-01");
  }

  @Test
  void aDriverOnAClusterWritesEveryExportAndItsReportIsReadFromHdfs(@TempDir Path machine)
      throws Exception {
    try (Hdfs hdfs = new Hdfs(machine);
        HiveMetastore metastore = new HiveMetastore(machine);
        PostgresServer postgres = new PostgresServer();
        SparkDistribution spark = new SparkDistribution(machine)) {
      spark.defaults(
          Map.of(
              "spark.ui.enabled", "false",
              "spark.cores.max", "1",
              "spark.hadoop.dfs.replication", "1",
              "spark.serializer", "org.apache.spark.serializer.KryoSerializer"));
      project
          .file(
              "sluice.conf",
              """
              name = cluster
              catalog { type = hive, uri = "%s" }
              schedule.spark-submit { jar = sluice.jar, master = "%s", deploy-mode = cluster }
              schedule { retries = 0, read-report = [spark-class, org.apache.hadoop.fs.FsShell, -cat] }
              """
                  .formatted(metastore.uri(), spark.startCluster()))
          .file("published/t.sql", "select date'{{ run_date }}' as day, 7 as n")
          .file(
              "published/t.conf",
              """
              partition-by = [day]
              exports = [{type = files, path = out, format = csv}, {type = hive, table = mart.t, format = orc, path = hive}
                {type = jdbc, url = "%s", user = shop, password = %s, table = t}]
              """
                  .formatted(postgres.url(), PostgresServer.PASSWORD));
      Files.writeString(machine.resolve("conf/core-site.xml"), "<configuration/>");
      hdfs.upload(project.path(""), "app");
      hdfs.write("app/sluice.jar", Files.readAllBytes(Path.of("target/sluice.jar")));
      Outcome.of(
              "generate",
              "airflow",
              "-p",
              hdfs.uri("app"),
              "--out",
              home.resolve("dags").toString())
          .expect(ExitCode.OK);

      assertThat(airflow(spark.environment(), "dags", "test", "cluster", "2024-03-01"))
          .as(log())
          .isZero();
      String file = hdfs.list("app/out").get(1);
      assertThat(file).startsWith("day=2024-03-01/");
      assertThat(hdfs.read("app/out/" + file)).isEqualTo("n\r\n7\r\n");
      assertThat(hdfs.list("app/hive").get(1)).startsWith("day=2024-03-01/").endsWith(".orc");
      try (Connection connection = postgres.connect();
          ResultSet rows =
              connection.createStatement().executeQuery("select string_agg(t::text, ' ') from t")) {
        assertThat(rows.next() ? rows.getString(1) : "").isEqualTo("(2024-03-01,7)");
      }
    }
  }

  private void generate(String name, String... launcher) {
    project
        .file(
            "sluice.conf",
            """
            name = %s
            time-zone = Europe/Stockholm
            schedule { cron = "30 0 * * *", start = 2024-03-01, catchup = true, tasks = job, retries = 1, retry-delay = 1s }
            schedule.launcher = %s
            """
                .formatted(name, ConfigValueFactory.fromIterable(List.of(launcher)).render()))
        .sluice(
            "generate", "airflow", "--out", home.resolve("dags").toString(), "--var", "note=" + ODD)
        .expect(ExitCode.OK);
  }

  /** Each task's state and tries, as Airflow's database has them. */
  private static List<String> tasks(String dag) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + home.resolve("airflow.db"));
        PreparedStatement query =
            connection.prepareStatement(
                """
                select task_id || ' ' || t.state || ' ' || try_number from task_instance t
                join dag_run r using (dag_id, run_id) where dag_id = ? order by logical_date, task_id desc
                """)) {
      query.setString(1, dag);
      List<String> tasks = new ArrayList<>();
      for (ResultSet rows = query.executeQuery(); rows.next(); ) {
        tasks.add(rows.getString(1));
      }
      return tasks;
    }
  }

  private static int airflow(String... arguments) throws Exception {
    return airflow(Map.of(), arguments);
  }

  private static int airflow(Map<String, String> environment, String... arguments)
      throws Exception {
    Path programs = Programs.installed("SLUICE_TEST_AIRFLOW").resolve("bin");
    ProcessBuilder airflow = new ProcessBuilder(programs.resolve("airflow").toString());
    airflow.command().addAll(List.of(arguments));
    airflow.environment().putAll(environment);
    airflow
        .environment()
        .merge("PATH", programs.toString(), (rest, own) -> own + File.pathSeparator + rest);
    airflow
        .environment()
        .putAll(
            Map.of(
                "AIRFLOW_HOME", home.toString(),
                "AIRFLOW__CORE__LOAD_EXAMPLES", "False",
                "SCARF_ANALYTICS", "false",
                "DO_NOT_TRACK", "1",
                "SLUICE_LOG", home.resolve("sluice.log").toString()));
    try (Programs running = new Programs()) {
      Process process =
          running.start(
              airflow
                  .directory(home.toFile())
                  .redirectErrorStream(true)
                  .redirectOutput(home.resolve("log").toFile()));
      Programs.await("airflow to end", () -> !process.isAlive());
      return process.exitValue();
    }
  }

  private static String log() throws IOException {
    return Files.readString(home.resolve("log"));
  }
}
