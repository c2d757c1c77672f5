package dev.sluice.cluster;

import static dev.sluice.servers.CallsProject.call;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import dev.sluice.read.HiveMetastore;
import dev.sluice.read.PostgresServer;
import dev.sluice.servers.CallsProject;
import dev.sluice.servers.Hdfs;
import dev.sluice.servers.Minio;
import dev.sluice.servers.SparkDistribution;
import dev.sluice.servers.Zips;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar under spark-submit, on a standalone master with two workers. */
@Tag("cluster")
class ClusterIT {
  private static final String JAR = Path.of("target/sluice.jar").toAbsolutePath().toString();
  private static final String WHEREABOUTS =
      "class = " + Whereabouts.class.getName() + "\ninputs = [published.daily_calls]";

  /** The site's serializer and partitions hold; its time zone and locale do not. */
  private static final String AS_THE_SITE_SAYS = "executor KryoSerializer 3 UTC iä";

  @TempDir private static Path machine;
  private static Path driver;
  private static Path userJar;
  private static Hdfs hdfs;
  private static SparkDistribution spark;

  @TempDir private Path folder;

  @BeforeAll
  static void start() throws Exception {
    driver = Files.createDirectories(machine.resolve("driver"));
    userJar =
        Zips.of(
            Path.of("target/test-classes"),
            "dev/sluice/cluster/(Whereabouts|Hardships).*",
            machine.resolve("user.jar"));
    hdfs = new Hdfs(machine);
    spark = new SparkDistribution(machine);
    Map<String, String> site = new HashMap<>();
    hdfs.settings().forEach((key, value) -> site.put("spark.hadoop." + key, value));
    site.put("spark.master", spark.startCluster());
    site.put("spark.serializer", "org.apache.spark.serializer.KryoSerializer");
    site.put("spark.sql.shuffle.partitions", "3");
    site.put("spark.sql.session.timeZone", "Asia/Tokyo");
    site.put("spark.sql.ansi.enabled", "false");
    site.put("spark.ui.enabled", "false");
    site.put("spark.cores.max", "2");
    site.put("spark.executor.cores", "1");
    site.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    site.put("spark.shuffle.io.maxRetries", "0");
    site.put("spark.shuffle.readHostLocalDisk", "false");
    site.put("spark.standalone.submit.waitAppCompletion", "true");
    site.put("spark.plugins", Hardships.class.getName());
    site.put(Hardships.HIDDEN, driver + "/");
    spark.defaults(site);
  }

  @AfterAll
  static void stop() throws Exception {
    spark.close();
    hdfs.close();
  }

  @Test
  void aZipRunsInClientModeAndALostExecutorChangesNothing() throws Exception {
    TestProject local = CallsProject.in(folder.resolve("local"), "data", "");
    for (int file = 0; file < 4; file++) {
      // Half of each file repeats the one before, and each has a row to reject.
      local.file(
          "data/" + file + ".jsonl",
          IntStream.range(file * 5000, file * 5000 + 10_000)
              .mapToObj(i -> call("2021-12-0" + (1 + i % 7), i, "incoming"))
              .collect(joining("", "", call("never", file, "incoming"))));
    }
    Outcome undisturbed = local.append("staged/calls.conf", "max-rejects = 4").run();

    try (Minio s3 = new Minio(folder);
        PostgresServer postgres = new PostgresServer()) {
      s3.upload(local.path("data"), "raw/calls");
      TestProject project =
          CallsProject.in(
                  folder.resolve("calls"),
                  s3.uri("raw/calls"),
                  s3.confinedBy(CallsProject.fromManual("json"))
                      + postgres.catalog()
                      + "warehouse = \""
                      + s3.uri("warehouse")
                      + "\"")
              .append("staged/calls.conf", "max-rejects = 4")
              .file("published/whereabouts.conf", WHEREABOUTS);
      Zips.of(project.path(""), ".*", driver.resolve("calls.zip"));

      String jars =
          userJar + "," + String.join(",", SparkDistribution.jars("hadoop-aws|aws-java-sdk"));
      Outcome run =
          submit(
                  "--jars",
                  jars,
                  "--conf",
                  Hardships.VICTIM + "=" + Files.createFile(folder.resolve("victim")),
                  JAR,
                  "run",
                  "--json",
                  "-p",
                  "calls.zip")
              .expect(ExitCode.OK);

      assertThat(Files.readString(driver.resolve("sluice.log")))
          .contains("Lost executor", "FetchFailed")
          .doesNotContain(PostgresServer.PASSWORD);
      assertThat(
              submit(
                      "--jars",
                      jars,
                      JAR,
                      "maintain",
                      "--orphans-after",
                      "0s",
                      "--select",
                      "staged.calls",
                      "-p",
                      "calls.zip")
                  .expect(ExitCode.OK)
                  .out())
          .containsPattern("deleted \\d+ orphan file");
      assertThat(run.rows("staged.calls"))
          .isEqualTo(undisturbed.rows("staged.calls"))
          .isEqualTo("read=40004 rejected=4 duplicates=15000 written=25000");
      for (String query :
          List.of(
              CallsProject.SUMMARY.formatted("published.daily_calls"),
              "select count(*), bit_xor(xxhash64(*)) from staged.calls",
              "select file, field, reason, raw from rejects.staged_calls order by file")) {
        assertThat(project.query(query)).isEqualTo(local.query(query));
      }
      assertThat(project.query("select * from published.whereabouts"))
          .containsExactly(AS_THE_SITE_SAYS);
      assertThat(s3.takeRequests()).noneMatch(request -> request.startsWith("COPY"));
    }
  }

  @Test
  void aProjectOnHdfsRunsInClusterMode() throws Exception {
    try (HiveMetastore metastore = new HiveMetastore(folder)) {
      CallsProject.in(
              folder.resolve("calls"),
              "data/calls",
              "catalog { type = hive, uri = \"" + metastore.uri() + "\" }")
          .file("published/whereabouts.conf", WHEREABOUTS);
      hdfs.upload(folder.resolve("calls"), "apps/calls");
      hdfs.upload(CallsProject.EXAMPLE.resolve("data"), "apps/calls/data");
      hdfs.write("apps/sluice.jar", Files.readAllBytes(Path.of(JAR)));
      hdfs.write("apps/user.jar", Files.readAllBytes(userJar));
      String project = hdfs.uri("apps/calls");

      Outcome submitted =
          submit(
                  "--deploy-mode",
                  "cluster",
                  "--driver-java-options",
                  String.join(" ", Files.readAllLines(Path.of("../scripts/spark.jvm-options"))),
                  "--jars",
                  hdfs.uri("apps/user.jar"),
                  hdfs.uri("apps/sluice.jar"),
                  "run",
                  "-p",
                  project,
                  "--report",
                  hdfs.uri("apps/report.json"))
              .expect(ExitCode.OK);

      assertThat(hdfs.list("apps")).as(submitted.err() + driverOutput()).contains("report.json");
      assertThat(
              new Outcome(ExitCode.OK, hdfs.read("apps/report.json"), "")
                  .status("published.whereabouts"))
          .isEqualTo("written");
      assertThat(driverOutput()).contains("3 written");
      assertThat(query(project, CallsProject.SUMMARY.formatted("published.daily_calls")))
          .isEqualTo(CallsProject.expected(folder.resolve("local")));
      assertThat(query(project, "select * from published.whereabouts"))
          .containsExactly(AS_THE_SITE_SAYS);
      assertThat(applications()).last().isEqualTo("sluice calls");

      // The same code from another place is no change, and that is found without the cluster.
      List<String> before = applications();
      Outcome again =
          submit("--jars", userJar.toString(), JAR, "run", "--json", "-p", project)
              .expect(ExitCode.OK);
      assertThat(again.status("published.whereabouts")).isEqualTo("unchanged");
      assertThat(applications()).isEqualTo(before);
    }
  }

  @Test
  void whatOnlyTheDriverCanReachIsRefused() throws Exception {
    TestProject project =
        CallsProject.in(folder, "data", "").file("data/1.jsonl", call("2021-12-01", 1, "incoming"));
    List<String> command = List.of("--conf", "spark.plugins=", JAR, "run", "-p", folder.toString());

    assertThat(submit(command.toArray(String[]::new)).expect(ExitCode.INVALID).err())
        .contains("the warehouse is on a local disk");
    assertThat(project.path("warehouse")).doesNotExist();

    try (PostgresServer postgres = new PostgresServer()) {
      project.append(
          "sluice.conf", postgres.catalog() + "warehouse = \"" + hdfs.uri("refused") + "\"");
      assertThat(submit(command.toArray(String[]::new)).expect(ExitCode.INVALID).err())
          .containsPattern("raw/calls.conf:\\d+: raw.calls is on a local disk");
      assertThat(hdfs.list("refused")).isEmpty();
    }
  }

  private static Outcome submit(String... arguments) throws Exception {
    return spark.submit(List.of(arguments));
  }

  private static List<String> query(String project, String sql) {
    return Outcome.of("query", sql, "--format", "csv", "-p", project)
        .expect(ExitCode.OK)
        .out()
        .lines()
        .skip(1)
        .toList();
  }

  private static List<String> applications() throws IOException {
    return Pattern.compile("Registering app (.*)")
        .matcher(Files.readString(machine.resolve("master.log")))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  private static String driverOutput() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(machine)) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*/driver-[^/]*/std(out|err)")).toList()) {
        text.append(Files.readString(file));
      }
    }
    return text.toString();
  }
}
