package dev.sluice.testkit;

import static dev.sluice.servers.CallsProject.call;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigValueFactory;
import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import dev.sluice.plan.RunClock;
import dev.sluice.project.ProjectHome;
import dev.sluice.project.ProjectOptions;
import dev.sluice.project.Scenario;
import dev.sluice.read.HiveMetastore;
import dev.sluice.read.PostgresServer;
import dev.sluice.report.RunReport;
import dev.sluice.run.Workspace;
import dev.sluice.servers.CallsProject;
import dev.sluice.servers.FileServer;
import dev.sluice.servers.Hdfs;
import dev.sluice.servers.Minio;
import dev.sluice.servers.SparkDistribution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Raw files and warehouse on HDFS and S3, with a Hive metastore and a catalog on PostgreSQL. */
@Tag("cluster")
class StorageIT {
  private static Hdfs hdfs;
  private static Minio s3;
  private static HiveMetastore metastore;
  private static PostgresServer postgres;

  @TempDir private Path folder;

  enum Setup {
    HDFS_HIVE,
    HDFS_JDBC,
    S3_HIVE,
    S3_JDBC;

    FileServer files() {
      return name().startsWith("S3") ? s3 : hdfs;
    }

    Map<String, String> catalog() {
      return name().endsWith("HIVE")
          ? Map.of("type", "hive", "uri", metastore.uri())
          : Map.of(
              "type", "jdbc",
              "uri", postgres.url(),
              "jdbc.user", "sluice",
              "jdbc.password", PostgresServer.PASSWORD,
              "jdbc.schema-version", "V1");
    }

    /** A namespace, and the folder of its files. */
    String home(String test) {
      return (name() + "_" + test.replace('-', '_')).toLowerCase(Locale.ROOT);
    }

    /** All projects share one Spark application, so each has the settings of both servers. */
    String conf(String test) {
      return hdfs.conf()
          + s3.conf()
          + "namespace = %s\nwarehouse = \"%s\"\ncatalog = %s\n"
              .formatted(
                  home(test),
                  files().uri(home(test) + "/warehouse"),
                  ConfigValueFactory.fromMap(catalog()).render());
    }
  }

  @BeforeAll
  static void start(@TempDir Path servers) throws Exception {
    hdfs = new Hdfs(servers);
    s3 = new Minio(servers);
    metastore = new HiveMetastore(servers, s3.settings());
    postgres = new PostgresServer();
    postgres.execute(
        CallsProject.fromManual("sql")
            .replace(" login;", " login password '" + PostgresServer.PASSWORD + "';"));
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable server : Arrays.asList(postgres, metastore, s3, hdfs)) {
      if (server != null) {
        server.close();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void theCallsScenariosHold(Setup setup) throws Exception {
    List<Scenario> scenarios =
        new Fixtures(ProjectOptions.of(CallsProject.EXAMPLE), List.of(), List.of(), false)
            .scenarios();
    assertThat(scenarios).hasSizeGreaterThanOrEqualTo(5);
    for (Scenario scenario : scenarios) {
      TestProject project = calls(setup, scenario.name());
      for (Scenario.Step step : scenario.steps()) {
        for (Path files : step.files().values()) {
          setup.files().upload(files, setup.home(scenario.name()) + "/calls");
        }
        assertThat(play(project, step)).as(scenario.name() + " " + step.name()).isEmpty();
      }
    }
  }

  @Test
  void racingRunsPublishWhatAPlainSparkSessionReads() throws Exception {
    List<String> expected = CallsProject.expected(folder.resolve("local"));
    Map<String, String> settings = new HashMap<>();
    s3.settings().forEach((key, value) -> settings.put("spark.hadoop." + key, value));
    settings.put("spark.hadoop.hive.metastore.uris", metastore.uri());
    List<String> queries = new ArrayList<>();
    for (Setup setup : Setup.values()) {
      setup.files().upload(CallsProject.EXAMPLE.resolve("data"), setup.home("race"));
      TestProject project =
          calls(setup, "race")
              .file(
                  "published/days.sql",
                  "{{ config(materialized='view') }} select distinct call_date from staged.calls");

      CompletableFuture<Outcome> other = CompletableFuture.supplyAsync(project::run);
      assertThat(List.of(project.run(), other.get()))
          .extracting(run -> run.status("staged.calls"))
          .containsExactlyInAnyOrder("written", "unchanged");
      assertThat(project.query("select count(*) > 0 from published.days")).containsExactly("true");
      assertThat(project.query("select status from sluice.runs")).containsExactly("ok", "ok");

      // A JDBC catalog keeps its tables under the name of the catalog that wrote them.
      String catalog = setup.name().endsWith("HIVE") ? "hive" : "sluice";
      String prefix = "spark.sql.catalog." + catalog;
      settings.put(prefix, "org.apache.iceberg.spark.SparkCatalog");
      settings.put(prefix + ".warehouse", hdfs.uri("unused"));
      setup.catalog().forEach((key, value) -> settings.put(prefix + "." + key, value));
      queries.add(
          CallsProject.SUMMARY.formatted(
              catalog + "." + setup.home("race") + "_published.daily_calls"));
    }

    settings.put("spark.sql.catalog.sluice.jdbc.user", "reader");
    try (SparkDistribution spark = new SparkDistribution(folder)) {
      assertThat(spark.sql(settings, String.join(";", queries)))
          .isNotEmpty()
          .isEqualTo(queries.stream().flatMap(query -> expected.stream()).toList());
    }
  }

  @Test
  void s3IsListedInBulkAndNothingIsRenamed() throws Exception {
    String data = Setup.S3_JDBC.home("requests") + "/calls/";
    for (int i = 0; i < 200; i++) {
      s3.write(
          data + "day=" + i / 10 + "/hour=" + i % 10 + "/calls.jsonl",
          call("2021-12-0" + (1 + i % 5), i, "incoming"));
    }
    s3.write(data + "_temporary/0/calls.jsonl", "not data");
    TestProject project = calls(Setup.S3_JDBC, "requests");
    s3.takeRequests();

    assertThat(project.run().rows("staged.calls")).isEqualTo("read=200 written=200");
    requests("first run");

    assertThat(project.run().status("staged.calls")).isEqualTo("unchanged");
    assertThat(requests("unchanged run"))
        .hasSizeLessThan(40)
        .filteredOn(request -> request.contains(data))
        .containsExactly("LIST " + data, "LIST " + data);

    s3.write(data + "day=20/hour=0/calls.jsonl", call("2021-12-06", 200, "incoming"));
    s3.takeRequests();
    assertThat(project.run().rows("staged.calls")).isEqualTo("read=1 written=1");
    assertThat(requests("one-file run"))
        .hasSizeLessThan(200)
        .filteredOn(request -> request.startsWith("GET " + data))
        .containsExactly("GET " + data + "day=20/hour=0/calls.jsonl");

    project.append("raw/calls.conf", "path = \"" + s3.uri(data + "day=*/hour=*/*.jsonl") + "\"");
    assertThat(project.run().status("staged.calls")).isEqualTo("unchanged");
    assertThat(requests("unchanged run with a glob"))
        .filteredOn(request -> request.contains(data))
        .hasSizeLessThanOrEqualTo(10);
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS_JDBC", "S3_HIVE"})
  void extractionsAndMetricsLandBesideTheTables(Setup setup) throws Exception {
    String home = setup.home("landing");
    s3.takeRequests();
    postgres.execute("create table " + home + " as select generate_series(1, 3) as id");
    TestProject project =
        new TestProject(folder)
            .file(
                "sluice.conf",
                setup.conf("landing")
                    + "metrics.prometheus = \""
                    + setup.files().uri(home + "/metrics")
                    + "\"")
            .file(
                "raw/t.conf",
                "format = jdbc, url = \"%s\", user = shop, password = \"%s\", table = %s, cursor = id"
                    .formatted(postgres.url(), PostgresServer.PASSWORD, home))
            .file(
                "staged/t.conf",
                "from = raw.t\ncolumns = [{name = id, type = int}]\nchecks = ["
                    // The state of this gate is longer than a short text column of a metastore.
                    + IntStream.range(0, 120)
                        .mapToObj(
                            i -> "{name = c" + i + ", check = row-count, max = " + (9 + i) + "}")
                        .collect(joining(","))
                    + "]");
    assertThat(project.run().rows("staged.t")).isEqualTo("read=3 written=3");

    // What an executor leaves when it dies between closing its file and reporting it.
    String raw = home + "/warehouse/" + home + "_raw/t/data";
    String landed =
        setup.files().list(raw).stream()
            .filter(file -> file.endsWith(".parquet"))
            .findFirst()
            .orElseThrow();
    setup.files().write(raw + "/" + landed.replace("part-", "part-9"), "half a file");
    postgres.execute("insert into " + home + " values (4)");

    Outcome second = project.run();
    assertThat(second.rows("staged.t")).isEqualTo("read=1 written=1");
    assertThat(second.err()).doesNotContain("could not");
    assertThat(setup.files().list(home + "/metrics"))
        .isNotEmpty()
        .allMatch(file -> file.endsWith(".prom"));
    requests("two extractions");
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS_HIVE", "S3_JDBC"})
  void aRunIsUndoneAndItsWarehouseMaintained(Setup setup) throws Exception {
    String home = setup.home("upkeep");
    TestProject project =
        new TestProject(folder)
            .file("sluice.conf", setup.conf("upkeep"))
            .staging("t", "columns = [{name = id, type = int}]")
            .append("raw/t.conf", "path = \"" + setup.files().uri(home + "/t") + "\"");
    for (int id = 1; id <= 3; id++) {
      setup.files().write(home + "/t/" + id + ".jsonl", "{\"id\": " + id + "}");
      project.run();
    }
    String data = home + "/warehouse/" + home + "_staged/t/data";
    setup.files().write(data + "/orphan.parquet", "half a file");

    project.sluice("rollback").expect(ExitCode.OK);
    assertThat(
            project
                .sluice("maintain", "--keep", "0s", "--keep-runs", "0", "--orphans-after", "0s")
                .expect(ExitCode.OK)
                .out())
        .contains("compacted 2 small files", "deleted 1 orphan file");

    assertThat(setup.files().list(data)).doesNotContain("orphan.parquet");
    assertThat(project.query("select id from staged.t order by id")).containsExactly("1", "2");
    assertThat(project.run().rows("staged.t")).isEqualTo("read=1 written=1");
    requests("rollback and maintain");
  }

  @Test
  void aCopiedWarehouseIsRefused() throws Exception {
    String home = Setup.HDFS_HIVE.home("copied");
    hdfs.write(home + "/calls/1.jsonl", call("2021-12-01", 1, "incoming"));
    TestProject project = calls(Setup.HDFS_HIVE, "copied");
    project.run();
    hdfs.write(home + "/calls/2.jsonl", call("2021-12-01", 2, "incoming"));
    List<String> before = hdfs.list(home);

    project.append("sluice.conf", "warehouse = \"" + hdfs.uri(home + "/warehouse2") + "\"");

    assertThat(project.run(ExitCode.INVALID).err())
        .contains(hdfs.uri(home + "/warehouse/"), "copied or moved");
    assertThat(hdfs.list(home)).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS_JDBC", "S3_JDBC"})
  void unsafeCatalogsAreRefusedBeforeAnythingIsWritten(Setup setup) throws Exception {
    String home = setup.home("unsafe");
    setup.files().write(home + "/calls/1.jsonl", call("2021-12-01", 1, "incoming"));
    TestProject project = calls(setup, "unsafe");
    Map.of(
            "{}", "the embedded catalog is safe only on a local disk",
            "{type = hadoop}", "can lose commits",
            "{catalog-impl = org.apache.iceberg.hadoop.HadoopCatalog}", "can lose commits",
            "{type = hive}", "a hive catalog needs a uri",
            "{type = hiv}", "Did you mean \"hive\"?")
        .forEach((catalog, message) -> {
          project.append("sluice.conf", "catalog = null\ncatalog = " + catalog);
          assertThat(project.run(ExitCode.INVALID).err()).contains(message);
        });
    assertThat(setup.files().list(home)).containsExactly("calls/1.jsonl");
  }

  @Test
  void aCatalogThatRefusesTheLoginDoesNotShowThePassword() throws Exception {
    TestProject project =
        calls(Setup.HDFS_JDBC, "login")
            .append("sluice.conf", "catalog.uri = \"" + postgres.url() + "?password=wr0ng-Pa55\"");

    Outcome run = project.run(ExitCode.FAILED);

    assertThat(run.err())
        .contains("the catalog cannot be reached", "password authentication failed");
    assertThat(run.err() + run.out() + Files.readString(Path.of("target/test.log")))
        .doesNotContain("wr0ng-Pa55");
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS_HIVE", "S3_JDBC"})
  void aProjectRunsWhereItLies(Setup setup) throws Exception {
    String home = setup.home("remote");
    CallsProject.in(
            folder.resolve("calls"),
            "data/calls",
            setup.conf("remote") + "warehouse = warehouse\ninclude \"../common/site\"")
        .file(
            "../common/site.conf", "macro-paths = [\"../common/company\"]\nfixtures = \"../tests\"")
        .file("../common/company/one.sql", "{% macro one() %}1{% endmacro %}")
        .file("../tests/one/input/calls/1.jsonl", call("2021-12-01", 1, "incoming"))
        .file("../tests/one/expected/published.n.csv", "n\n1\n")
        .file(
            "data/calls/1.jsonl",
            call("2021-12-01", 1, "incoming") + call("2021-12-01", 2, "incoming"))
        .file("published/n.sql", "select sum({{ company.one() }}) as n from staged.calls");
    setup.files().upload(folder, home);
    // Stands in for the site's core-site.xml: Hadoop keeps the client that the upload used.
    String address = setup.files().uri(home + "/calls");

    Outcome.of("run", "-p", address).expect(ExitCode.OK);

    assertThat(Outcome.of("run", "--json", "-p", address).status("published.n"))
        .isEqualTo("unchanged");
    assertThat(
            Outcome.of("query", "select n from published.n", "--format", "csv", "-p", address)
                .out()
                .lines())
        .containsExactly("n", "2");
    assertThat(setup.files().list(home + "/calls/warehouse"))
        .anyMatch(file -> file.endsWith(".parquet"));
    assertThat(Outcome.of("test", "-p", address).expect(ExitCode.OK).out()).contains("1 passed");
    assertThat(Outcome.of("test", "--update", "-p", address).expect(ExitCode.INVALID).err())
        .contains("cannot write to " + address);
    assertThat(Outcome.of("plan", "-p", address + "z").expect(ExitCode.INVALID).err())
        .contains(address + "z is not a Sluice project");
  }

  private TestProject calls(Setup setup, String test) throws IOException {
    return CallsProject.in(
        folder.resolve(setup.home(test)),
        setup.files().uri(setup.home(test) + "/calls"),
        setup.conf(test));
  }

  /** Does with a step what the test command does, outside its sandbox. */
  private static List<String> play(TestProject project, Scenario.Step step) throws IOException {
    Instant now = step.invocation().now().orElseGet(Instant::now);
    RunClock clock = new RunClock(now, ZoneOffset.UTC, LocalDate.ofInstant(now, ZoneOffset.UTC));
    try (Workspace workspace =
        new Workspace(
            new ProjectOptions(
                ProjectHome.of(project.path("")),
                Optional.empty(),
                step.invocation().variables(),
                zone -> clock.date(),
                Optional.empty()))) {
      StepRun run =
          new StepRun(workspace, step, clock, step.given().keySet(), List.of(), new ArrayList<>());
      RunReport report = run.run();
      run.compare();
      if (step.name().startsWith("3")) {
        run.rebuild(run.rerun(report), true);
      }
      return run.failures();
    }
  }

  /** The requests since the last look, of which none may be a rename. It prints their numbers. */
  private static List<String> requests(String what) {
    List<String> requests = s3.takeRequests();
    System.out.println(
        "S3 requests, "
            + what
            + ": "
            + requests.size()
            + " "
            + requests.stream()
                .collect(
                    groupingBy(request -> request.split(" ", 2)[0], TreeMap::new, counting())));

    assertThat(requests).noneMatch(request -> request.startsWith("COPY"));
    return requests;
  }
}
