package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import dev.sluice.read.PostgresServer;
import dev.sluice.servers.CallsProject;
import dev.sluice.servers.Hdfs;
import dev.sluice.servers.Programs;
import dev.sluice.servers.SparkDistribution;
import dev.sluice.servers.Yarn;
import dev.sluice.servers.Zips;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged jar in YARN's cluster mode, where the driver lives within the application master.
 */
@Tag("cluster")
class YarnIT {
  @Test
  void yarnReportsWhatTheRunDid(@TempDir Path folder) throws Exception {

    try (Hdfs hdfs = new Hdfs(folder);
        PostgresServer postgres = new PostgresServer();
        Yarn yarn = new Yarn(folder, hdfs);
        SparkDistribution spark = new SparkDistribution(folder)) {
      spark.export("HADOOP_CONF_DIR", yarn.conf().toString());
      spark.defaults(defaults());
      hdfs.upload(CallsProject.EXAMPLE.resolve("data"), "data");
      TestProject project =
          CallsProject.in(
              folder.resolve("calls"),
              hdfs.uri("data/calls"),
              hdfs.conf() + "warehouse = \"" + hdfs.uri("warehouse") + "\"\n" + postgres.catalog());
      List<String> command =
          List.of(
              "--master",
              "yarn",
              "--deploy-mode",
              "cluster",
              "--files",
              Zips.of(project.path(""), ".*", folder.resolve("calls.zip")).toString(),
              Path.of("target/sluice.jar").toAbsolutePath().toString(),
              "run",
              "-p",
              "calls.zip");

      spark.submit(command).expect(ExitCode.OK);
      assertThat(project.query(CallsProject.SUMMARY.formatted("published.daily_calls")))
          .isEqualTo(CallsProject.expected(folder.resolve("local")));

      spark.submit(command).expect(ExitCode.OK);

      hdfs.write("data/calls/bad.jsonl", CallsProject.call("2021-12-01", 1, "transfer"));
      assertThat(spark.submit(command).expect(ExitCode.FAILED).err())
          .contains("final status: FAILED");

      assertThat(
              project.query(
                  "select status from sluice.jobs where job = 'staged.calls' order by started"))
          .containsExactly("written", "unchanged", "blocked");
    }
  }

  private static Map<String, String> defaults() {
    Map<String, String> defaults = new HashMap<>();
    defaults.put("spark.yarn.jars", "local:" + Programs.installed("SLUICE_TEST_SPARK") + "/jars/*");
    defaults.put("spark.yarn.maxAppAttempts", "1");
    defaults.put("spark.yarn.report.interval", "200ms");
    defaults.put("spark.executor.instances", "1");
    defaults.put("spark.ui.enabled", "false");
    for (String process : List.of("spark.yarn.appMasterEnv.", "spark.executorEnv.")) {
      defaults.put(process + "JAVA_HOME", System.getProperty("java.home"));
      defaults.put(process + "SPARK_LOCAL_IP", "127.0.0.1");
      defaults.put(process + "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
    }
    return defaults;
  }
}
