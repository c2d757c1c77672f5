package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.ProjectTestBase;
import dev.sluice.read.HadoopSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportFileTest extends ProjectTestBase {
  @Test
  void everyEndingIsReported() throws IOException {
    project.file("published/t.sql", "select 1 as n");
    assertThat(report(ExitCode.OK, "--date", "2024-03-01").toString())
        .contains("\"status\":\"ok\"", "\"date\":\"2024-03-01\"", "\"name\":\"published.t\"");

    project.file("published/t.conf", "checks = [{check = range, column = n, min = 2}]");
    assertThat(report(ExitCode.STOPPED).get("status").asText()).isEqualTo("blocked");

    project.file("published/t.sql", "select int(1 / (id - 1)) as n from range(3)");
    assertThat(report(ExitCode.FAILED).get("status").asText()).isEqualTo("failed");

    assertThat(report(ExitCode.INVALID, "--selct", "x").get("message").asText())
        .contains("--selct");
    project.file("sluice.conf", "{");
    JsonNode invalid = report(ExitCode.INVALID);
    assertThat(invalid.get("status").asText()).isEqualTo("invalid");
    assertThat(invalid.get("message").asText()).startsWith("sluice.conf:1");
  }

  @Test
  void aReportThatCannotBeWrittenFailsTheRun() {
    project.file("file", "");
    assertThat(
            project.run(ExitCode.FAILED, "--report", project.path("file/r.json").toString()).err())
        .contains("the report could not be written");
    assertThat(project.run(ExitCode.INVALID, "--report", project.path("").toString()).err())
        .contains("is a folder");
  }

  @Test
  void anEarlierReportIsGoneWhileTheRunLasts() throws IOException {
    project.file("r.json", "{\"status\": \"ok\"}");
    new ReportFile(List.of("run", "--report=" + project.path("r.json")))
        .begin(HadoopSettings.of(Map.of()));
    assertThat(project.path("r.json")).doesNotExist();
  }

  private JsonNode report(ExitCode expected, String... options) throws IOException {
    Path file = project.path("reports/r.json");
    project.run(
        expected,
        Stream.concat(Stream.of(options), Stream.of("--report", file.toString()))
            .toArray(String[]::new));
    JsonNode report = new ObjectMapper().readTree(file.toFile());
    assertThat(report.get("exit_code").asInt()).isEqualTo(expected.number());
    return report;
  }
}
