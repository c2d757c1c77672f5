package dev.sluice.servers;

import dev.sluice.Outcome;
import dev.sluice.cli.ExitCode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Spark's own programs, each in a process and a folder of its own. */
public final class SparkDistribution implements AutoCloseable {
  private final Path home = Programs.installed("SLUICE_TEST_SPARK");
  private final Path folder;
  private final Programs programs = new Programs();
  private final Map<String, String> environment = new HashMap<>();

  public SparkDistribution(Path folder) {
    this.folder = folder;
    environment.put("SPARK_HOME", home.toString());
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("SPARK_CONF_DIR", folder.resolve("conf").toString());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    // Short-lived processes, in a locale whose upper case of i is not I.
    environment.put(
        "JAVA_TOOL_OPTIONS",
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.language=tr -Duser.country=TR");
  }

  /** The jars on this test's class path whose names start with one of the patterns. */
  public static List<String> jars(String names) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(jar -> new File(jar).getName().matches("(" + names + ").*\\.jar"))
        .toList();
  }

  /** The site's {@code spark-defaults.conf}. */
  public void defaults(Map<String, String> settings) throws IOException {
    Files.write(
        Files.createDirectories(folder.resolve("conf")).resolve("spark-defaults.conf"),
        settings.entrySet().stream()
            .map(entry -> entry.getKey() + " " + entry.getValue())
            .toList());
  }

  /** The environment in which another program finds and runs Spark's. */
  public Map<String, String> environment() {
    Map<String, String> all = new HashMap<>(environment);
    all.put("PATH", home.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    return all;
  }

  public void export(String variable, String value) {
    environment.put(variable, value);
  }

  /** Starts a master and two workers with two cores each, and returns the master's URL. */
  public String startCluster() throws Exception {
    String port = String.valueOf(Programs.freePort());
    String url = "spark://127.0.0.1:" + port;
    programs.serve(
        daemon("master", "master.Master", "--port", port),
        folder.resolve("master.log"),
        "New state: ALIVE");
    for (String worker : List.of("worker1", "worker2")) {
      programs.serve(
          daemon(
              worker,
              "worker.Worker",
              "--cores",
              "2",
              "--memory",
              "4g",
              "--work-dir",
              folder.resolve(worker).toString(),
              url),
          folder.resolve(worker + ".log"),
          "Successfully registered with master");
    }
    return url;
  }

  /** Runs {@code spark-submit} in the folder "driver". */
  public Outcome submit(List<String> arguments) throws Exception {
    return run("spark-submit", arguments);
  }

  /** The rows of queries in a session that has Iceberg and connectors, and nothing of Sluice. */
  public List<String> sql(Map<String, String> settings, String queries) throws Exception {
    defaults(settings);
    Outcome result =
        run(
            "spark-sql",
            List.of(
                "--driver-class-path",
                String.join(
                    File.pathSeparator,
                    jars("iceberg-spark-runtime|postgresql|hadoop-aws|aws-java-sdk")),
                "--conf",
                "spark.ui.enabled=false",
                "--conf",
                "spark.hadoop.hive.exec.scratchdir=" + folder.resolve("hive"),
                "--driver-java-options",
                "-Duser.language=en",
                "-S",
                "-e",
                queries));
    return result.expect(ExitCode.OK).out().lines().toList();
  }

  @Override
  public void close() {
    programs.close();
  }

  private Outcome run(String program, List<String> arguments) throws Exception {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    Process process =
        programs.start(
            program("driver", program, arguments)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile()));
    Programs.await(program + " to end", () -> !process.isAlive());
    return new Outcome(
        Stream.of(ExitCode.values())
            .filter(code -> code.number() == process.exitValue())
            .findFirst()
            .orElse(ExitCode.FAILED),
        Files.readString(out),
        Files.readString(err));
  }

  private ProcessBuilder daemon(String name, String type, String... arguments) throws IOException {
    List<String> all =
        new ArrayList<>(
            List.of("org.apache.spark.deploy." + type, "--host", "127.0.0.1", "--webui-port", "0"));
    all.addAll(List.of(arguments));
    return program(name, "spark-class", all);
  }

  private ProcessBuilder program(String name, String program, List<String> arguments)
      throws IOException {
    Path own = Files.createDirectories(folder.resolve(name));
    ProcessBuilder builder = new ProcessBuilder(home.resolve("bin").resolve(program).toString());
    builder.command().addAll(arguments);
    builder.environment().putAll(environment);
    builder.environment().merge("JAVA_TOOL_OPTIONS", " -Djava.io.tmpdir=" + own, String::concat);
    builder.environment().put("SLUICE_LOG", own.resolve("sluice.log").toString());
    return builder.directory(own.toFile());
  }
}
