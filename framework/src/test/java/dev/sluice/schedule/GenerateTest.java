package dev.sluice.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.Source;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class GenerateTest extends ProjectTestBase {
  private static final String LONG = "a_name_that_is_far_too_long_for_any_node_of_oozie";

  @BeforeEach
  void describeADiamond() {
    project
        .file("staged/a.sql", "select 1 as n")
        .file("staged/b.sql", "select 2 as n")
        .file("staged/through.sql", "{{ config(materialized='ephemeral') }} select * from staged.a")
        .file("published/x.sql", "select * from staged.through")
        .file("published/" + LONG + ".sql", "select * from staged.b");
  }

  @ParameterizedTest
  @CsvSource({"one, 1", "zone, 2", "job, 4"})
  void oozieAcceptsEverySplit(String split, int tasks) throws Exception {
    schedule(
        "tasks = "
            + split
            + ", retries = 2\n"
            + "spark-submit { jar = \"hdfs:///a&b.jar\", options = [--queue, \"a <b>\"] }");
    generate("oozie", "--var", "v=<&\"'>]]>").expect(ExitCode.OK);

    validate(
        "workflow.xml", "oozie-workflow-1.0.xsd", "spark-action-1.0.xsd", "shell-action-1.0.xsd");
    validate("coordinator.xml", "oozie-coordinator-0.5.xsd");
    Element workflow = parse("workflow.xml");
    assertThat(workflow.getElementsByTagName("spark").getLength()).isEqualTo(3 * tasks);
    assertThat(OozieWalk.texts(workflow, "arg"))
        .containsSequence("--var", "v=<&\"'>]]>")
        .containsSequence("--date", "${date}")
        .containsSequence("--project", "${application}/project");
    assertThat(OozieWalk.texts(workflow, "spark-opts").get(0)).endsWith("--queue \"a <b>\"");
    assertThat(new OozieWalk(workflow, Map.of()).ending()).isEqualTo("end");
    assertThat(parse("coordinator.xml").getAttribute("frequency"))
        .isEqualTo("0,30 4 * * MON,TUE,WED,THU,FRI");
    assertThat(parse("coordinator.xml").getAttribute("start")).isEqualTo("2024-02-29T23:00Z");
    Properties properties = new Properties();
    properties.load(new StringReader(Files.readString(project.path("out/job.properties"))));
    assertThat(properties).containsEntry("oozie.coord.application.path", "${application}");
  }

  @Test
  void oozieRetriesADeadDriverButNoBlockedGateAndGoesOnWithWhatIsIndependent() throws Exception {
    schedule("tasks = job");
    generate("oozie").expect(ExitCode.OK);
    Element workflow = parse("workflow.xml");
    assertThat(workflow.getElementsByTagName("fork").getLength()).isEqualTo(2);

    OozieWalk blocked =
        new OozieWalk(workflow, Map.of("staged_a-1", "blocked", "staged_b-1", "missing"));
    assertThat(blocked.ending()).isEqualTo("fail");
    assertThat(blocked.selections())
        .containsExactly("staged.a", "staged.b", "staged.b", "published." + LONG);

    OozieWalk mended = new OozieWalk(workflow, Map.of("staged_a-1", "failed"));
    assertThat(mended.ending()).isEqualTo("end");
    assertThat(mended.selections()).contains("published.x");
    assertThat(
            new OozieWalk(workflow, Map.of("published_x-1", "missing", "published_x-2", "missing"))
                .ending())
        .isEqualTo("fail");
  }

  @Test
  void ooziesScriptTellsTheRunsStatusFromThoseOfItsJobs() throws Exception {
    generate("oozie").expect(ExitCode.OK);
    String report = project.path("a 'b' $c.json").toString();
    assertThat(status(report)).isEqualTo("status=missing\n");
    project.run(ExitCode.INVALID, "--select", "\n  \"status\" : \"ok\",\n", "--report", report);
    assertThat(status(report)).isEqualTo("status=invalid\n");
    project.file("staged/b.conf", "checks = [{check = range, column = n, max = 1}]");
    project.run(ExitCode.STOPPED, "--select", "staged.*", "--report", report);
    assertThat(status(report)).isEqualTo("status=blocked\n");
  }

  @Test
  void theDagSubmitsToTheClusterAndWaitsThroughEphemeralJobs() throws IOException {
    schedule(
        "tasks = job, reports = \"hdfs:///reports\"\n"
            + "spark-submit { jar = /s.jar, master = yarn, deploy-mode = cluster }");
    generate("airflow").expect(ExitCode.OK);

    assertThat(Files.readString(project.path("out/sluice_shop.py")))
        .contains(
            "COMMAND = [\"spark-submit\", \"--master\", \"yarn\", \"--deploy-mode\", \"cluster\","
                + " \"--class\", \""
                + dev.sluice.cli.Main.class.getName(),
            "(\"staged.b\", [\"--select\", \"staged.b\"], []),",
            "(\"published.x\", [\"--select\", \"published.x\"], [\"staged.a\"]),");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          airflow | cron = "0 24 * * *"                         | sluice.conf:4: invalid cron: "24" is no hour. Expected 0 to 23.
          airflow | cron = "0 5 * *"                            | expected five fields
          airflow | cron = "0 5 * * FRI-TUE"                    | runs backwards
          airflow | start = tomorrow                            | expected a date such as 2024-03-01
          airflow | retrys = 1                                  | Did you mean "retries"?
          airflow | spark-submit {jar = j, deploy-mode = cluster} | "reports" must be on HDFS or S3
          oozie   | options = ["${x}"]                          | Oozie would change a path, option or variable
          oozie   | cron = "0 0 1 * *"                          | no one cron line names these times of Europe/Stockholm
          oozie   | spark-submit {jar = j, options = [--conf, "a=--b"]} | two dashes within a value
          airflow | options = [--var, "db.password=x"]          | "db.password" looks like a secret
          airflow | launcher = [submit, --password, hush]       | "--password" looks like a secret
          airflow | read-report = [curl, -H, "Authorization: hush"] | "Authorization" looks like a secret
          airflow | options = [--var, "db=ann:hush@db"]         | user:password@ looks like a secret
          airflow | reports = "s3a://ann:hush/2@bucket/r"       | user:password@ looks like a secret
          airflow | spark-submit.jar = "https://ann:hush@repo/j" | user:password@ looks like a secret
          luigi   | retries = 1                                 | unknown scheduler "luigi"
          """)
  void mistakesAreRefused(String scheduler, String setting, String message) {
    schedule(setting);
    assertThat(generate(scheduler).expect(ExitCode.INVALID).err())
        .contains(message)
        .doesNotContain("hush");
    assertThat(project.path("out")).doesNotExist();
  }

  @Test
  void aSecretVariableIsRefusedButNothingThatOnlyResemblesOne() {
    schedule(
        """
        launcher = [docker, run, "sluice:1@sha256:ab", --password-file, f, --no-password, --principal, "a/b@R"]
        options = [--var, "a=abfss://box@store/x", --var, "b=hdfs://nn:8020/a@b", --var, "c=jdbc:oracle:thin:@db"]
        """);
    assertThat(generate("airflow", "--var", "token=hush").expect(ExitCode.INVALID).err())
        .contains("\"token\" looks like a secret");
    generate("airflow").expect(ExitCode.OK);
  }

  private void schedule(String more) {
    project.file(
        "sluice.conf",
        "name = shop\n"
            + "time-zone = Europe/Stockholm\n"
            + "schedule { cron = \"*/30 5 * * 1-5\", start = 2024-03-01\n"
            + more
            + " }");
  }

  private Outcome generate(String scheduler, String... more) {
    return project.sluice(
        Stream.concat(
                Stream.of("generate", scheduler, "--out", project.path("out").toString()),
                Stream.of(more))
            .toArray(String[]::new));
  }

  private String status(String report) throws IOException {
    Process script =
        new ProcessBuilder("bash", project.path("out/sluice-status.sh").toString(), "cat", report)
            .start();
    return new String(script.getInputStream().readAllBytes(), UTF_8);
  }

  private void validate(String file, String... schemas) throws Exception {
    SchemaFactory.newDefaultInstance()
        .newSchema(
            Stream.of(schemas)
                .map(name ->
                    new StreamSource(
                        requireNonNull(getClass().getResource("/" + name), name).toString()))
                .toArray(Source[]::new))
        .newValidator()
        .validate(new StreamSource(project.path("out/" + file).toFile()));
  }

  private Element parse(String file) throws Exception {
    return DocumentBuilderFactory.newDefaultInstance()
        .newDocumentBuilder()
        .parse(project.path("out/" + file).toFile())
        .getDocumentElement();
  }
}
