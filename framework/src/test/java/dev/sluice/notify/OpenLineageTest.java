package dev.sluice.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.ProjectTestBase;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import io.openlineage.client.OpenLineageClientUtils;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenLineageTest extends ProjectTestBase {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final List<String> bodies = new CopyOnWriteArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private volatile int status = 201;

  @BeforeEach
  void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            requests.add(
                exchange.getRequestURI()
                    + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(status, -1);
          }
        });
    server.start();
    project
        .staging(
            "orders",
            "columns = [{ name = id, field = body.id, type = int, description = Number }]\n"
                + "checks = [{ check = not-null, column = id }]")
        .json("data/orders/1.json", "{'body':{'id':1}}");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void eachJobStartsAndEndsWithItsFacets() throws IOException {
    configure("events/all.jsonl", "")
        .file("published/total.sql", "select sum(id) as total from staged.orders")
        .run();
    List<JsonNode> events = events();
    assertThat(names(events))
        .containsExactly(
            "START staged.orders",
            "COMPLETE staged.orders",
            "START staged.orders.checks",
            "COMPLETE staged.orders.checks",
            "START published.total",
            "COMPLETE published.total");
    assertThat(events.get(0).at("/run/runId"))
        .isEqualTo(events.get(1).at("/run/runId"))
        .isNotEqualTo(events.get(4).at("/run/runId"));
    JsonNode staged = events.get(1).at("/outputs/0");
    assertThat(staged.at("/facets/schema/fields").toString())
        .isEqualTo("[{\"name\":\"id\",\"type\":\"int\",\"description\":\"Number\"}]");
    assertThat(staged.at("/facets/columnLineage/fields/id/inputFields/0").toString())
        .contains("\"shop\"", "raw.orders", "body.id", "IDENTITY");
    assertThat(staged.at("/facets/dataQualityMetrics/rowCount").asInt()).isEqualTo(1);
    assertThat(
            events.get(3).at("/inputs/0/inputFacets/dataQualityAssertions/assertions/0").toString())
        .contains("not-null(id)", "\"success\":true");
    assertThat(events.get(5).at("/outputs/0/facets/columnLineage/fields/total").toString())
        .contains("staged.orders", "AGGREGATION");
    assertThat(requests).containsOnly("/api/v1/lineage Bearer hush");

    bodies.clear();
    assertThat(
            project
                .json("data/orders/2.json", "{'body':{'id':'Private'}}")
                .run(ExitCode.STOPPED)
                .out())
        .contains("Private");
    assertThat(names(events()))
        .startsWith("START staged.orders", "FAIL staged.orders")
        .noneMatch(name -> name.contains("published"));
    assertThat(events().get(1).at("/run/facets/errorMessage/message").asText())
        .startsWith("blocked: ");
    List<String> lines = Files.readAllLines(project.path("events/all.jsonl"));
    assertThat(lines)
        .hasSize(events.size() + bodies.size())
        .endsWith(bodies.toArray(String[]::new))
        .noneMatch(line -> line.contains("Private"));
    lines.forEach(line ->
        assertThat(OpenLineageClientUtils.runEventFromJson(line).getJob().getNamespace())
            .isEqualTo("shop"));
  }

  @Test
  void noEventHoldsASecretAndAJobThatCannotStartIsAborted() throws IOException {
    configure("all.jsonl", "")
        .append("sluice.conf", "vars { salt = NaCl-1234 }")
        .append("staged/orders.conf", "description = Salted with ${vars.salt}")
        .file(
            "published/hashed.sql",
            """
            {% set odd = var('salt') | replace('-', '+') %}
            {{ config(description=odd, owner=odd, columns=[{'name': 'id', 'description': odd}],
                      checks=[{'name': odd, 'check': 'rule', 'sql': "id <> length('" ~ odd ~ "')"}]) }}
            select id, md5(id || '{{ odd }}'), '{{ odd }}', '{{ odd | replace('+', '') }}'
            from staged.orders
            """)
        .run();
    assertThat(names(events())).contains("COMPLETE published.hashed.checks");
    assertThat(String.join("\n", bodies))
        .contains("Salted with ***", "column #1", "check #1")
        .doesNotContain("NaCl");

    bodies.clear();
    project
        .append("raw/orders.conf", "checks = [{ check = not-null, column = body }]")
        .json("data/orders/2.json", "{'body':null}")
        .run(ExitCode.STOPPED);
    assertThat(names(events())).containsExactly("START staged.orders", "ABORT staged.orders");
    assertThat(events().get(1).at("/run/facets/errorMessage/message").asText())
        .isEqualTo("skipped: it depends on raw.orders, which was blocked");

    bodies.clear();
    project.file("published/hashed.sql", "select nothing from staged.orders").run(ExitCode.INVALID);
    assertThat(names(events())).containsExactly("START staged.orders", "ABORT staged.orders");
  }

  @Test
  void aTargetThatFailsIsReportedOnceAndChangesNoResult() {
    status = 503;
    String err = configure("sluice.conf/below", "/hush").run().err();
    assertThat(err.lines().filter(line -> line.contains("OpenLineage"))).hasSize(2);
    assertThat(err)
        .contains("to 127.0.0.1 failed", "HTTP 503", "sluice.conf/below failed")
        .doesNotContain("hush");
    assertThat(bodies).hasSize(1);
  }

  @Test
  void aWrongBlockIsAMistake() {
    assertThat(project.file("sluice.conf", "openlineage { fiel = x }").run(ExitCode.INVALID).err())
        .contains("needs \"url\", \"file\" or both", "Did you mean \"file\"?");
  }

  private TestProject configure(String file, String path) {
    return project.file(
        "sluice.conf",
        "name = shop\nopenlineage { file = \""
            + file
            + "\", url = \"http://127.0.0.1:"
            + server.getAddress().getPort()
            + path
            + "\", headers { Authorization = \"Bearer hush\" } }");
  }

  private List<JsonNode> events() throws IOException {
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(String.join("\n", bodies)).readAll();
  }

  private static List<String> names(List<JsonNode> events) {
    return events.stream()
        .map(event -> event.get("eventType").asText() + " " + event.at("/job/name").asText())
        .toList();
  }
}
