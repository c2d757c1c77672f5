package dev.sluice.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;

class CatalogueTest extends ProjectTestBase {
  private static final String BEFORE_FILES_ARE_LATE = "2023-11-15T00:00:00Z";

  @Test
  void itShowsStatesAndHistoryWithoutTheValuesOfRows() throws IOException {
    project
        .staging(
            "hits",
            """
            owner = web-team
            columns = [{ name = day, type = date }, { name = who }]
            partition-by = [day]
            checks = [{ name = steady, check = anomaly, metric = rows, strategy = rate-of-change, max-increase = 3, on-fail = warn }]
            """)
        .staging("ages", "columns = [{ name = age, type = int }]")
        .file("published/old.sql", "select * from staged.ages")
        .file("published/broken.sql", "select cast(who as int) as n from staged.hits")
        .json(
            "data/hits/1.json",
            "{'day':'2024-03-01','who':'Private1'}",
            "{'day':'2024-03-02','who':'Private1'}",
            "{'day':'2024-03-02','who':'Private1'}",
            "{'day':'2024-03-02','who':'Private1'}")
        .json("data/ages/1.json", "{'age':1}")
        .run("--select", "ages+");
    project
        .json("data/ages/2.json", "{'age':'Private2'}")
        .json("data/hits/0.json", "{'day':'2024-02-29','who':'Private1'}");
    assertThat(project.run(ExitCode.FAILED).out()).contains("Private1", "Private2");

    SiteData site = SiteData.of(project, "--now", BEFORE_FILES_ARE_LATE);
    assertThat(site.tree().toString()).doesNotContain("Private", project.path("").toString());
    assertThat(
            Stream.of("raw.hits", "staged.ages", "published.old", "published.broken")
                .map(site::state))
        .containsExactly("healthy", "blocked", "stale", "failed");
    assertThat(site.table("published.broken").get("reason").asText())
        .startsWith("a value cannot be cast");
    assertThat(site.table("staged.hits").get("owner").asText()).isEqualTo("web-team");
    assertThat(site.table("staged.hits").at("/contents/partitions").findValuesAsText("rows"))
        .containsExactly("1", "1", "3");
    assertThat(site.tree().get("runs"))
        .extracting(run -> run.get("status").asText())
        .containsExactly("failed", "ok");
    JsonNode first = site.tree().at("/runs/1/jobs");
    assertThat(first.at("/0/rows").toString()).isEqualTo("{\"read\":1,\"written\":1}");
    assertThat(first.at("/1/start").asDouble())
        .isGreaterThanOrEqualTo(
            first.at("/0/start").asDouble() + first.at("/0/seconds").asDouble() - 0.01);

    project.json(
        "data/hits/3.json",
        IntStream.range(0, 36)
            .mapToObj(i -> "{'day':'2024-03-0" + (3 + i % 4) + "','who':'Private1'}")
            .toArray(String[]::new));
    assertThat(SiteData.of(project).table("staged.hits").get("reason").asText())
        .contains("unprocessed-files", "3.json");
    project.run("--select", "staged.hits");
    site = SiteData.of(project, "--now", BEFORE_FILES_ARE_LATE);
    assertThat(site.state("staged.hits")).isEqualTo("warning");
    assertThat(rowCounts(site))
        .containsExactly(
            "02-29 1", "03-01 1", "03-02 3", "03-03 9!", "03-04 9!", "03-05 9!", "03-06 9!");

    project.sluice("rollback").expect(ExitCode.OK);
    project.delete("data/hits/3.json").sluice("maintain").expect(ExitCode.OK);
    site = SiteData.of(project, "--now", BEFORE_FILES_ARE_LATE);
    assertThat(site.tree().get("runs"))
        .extracting(run -> run.get("command").asText())
        .containsExactly("maintain", "rollback", "run", "run", "run");
    assertThat(site.tree().at("/runs/2/jobs/0/undone").asBoolean()).isTrue();
    assertThat(rowCounts(site)).containsExactly("02-29 1", "03-01 1", "03-02 3");
    assertThat(site.table("staged.hits").at("/contents/rows").asInt()).isEqualTo(5);
    assertThat(Stream.of("staged.hits", "staged.ages", "published.broken").map(site::state))
        .containsExactly("healthy", "blocked", "failed");
  }

  /** The chart of each day's rows, with "!" for an anomaly. */
  private static Stream<String> rowCounts(SiteData site) {
    JsonNode points =
        SiteData.find(site.table("staged.hits").get("metrics"), "name", "rows").get("points");
    return StreamSupport.stream(points.spliterator(), false)
        .map(point ->
            point.get("label").asText().replace("day=2024-", "")
                + " "
                + point.get("value").asInt()
                + (point.get("anomaly").asBoolean() ? "!" : ""));
  }

  @Test
  void aSourceIsBlockedOnlyWhileItsBadFileIsThere() throws IOException {
    project
        .staging("a", "columns = [{ name = x }]")
        .append("raw/a.conf", "checks = [{ check = not-null, column = x }]")
        .json("data/a/1.json", "{'x':1}")
        .run();
    project.json("data/a/2.json", "{'x':null}").run(ExitCode.STOPPED);
    assertThat(SiteData.of(project).state("raw.a")).isEqualTo("blocked");
    project.delete("data/a/2.json").run();
    assertThat(SiteData.of(project).state("raw.a")).isEqualTo("healthy");
  }

  @Test
  void secretsStayOut() throws IOException {
    // The build sets this variable for the tests.
    String secret = System.getenv("LC_ALL");
    project
        .file("sluice.conf", "vars { extra = ${LC_ALL}, salt = NaCl-1234, least = 7 }")
        .staging(
            "a",
            """
            columns = [{ name = x, sql = "md5(value || '"${vars.salt}"')" }]
            checks = [{ check = rule, sql = "x <> '"${LC_ALL}"'" }]
            """)
        .file(
            "published/hashed.sql",
            """
            {% set odd = var('extra') | replace('-', '+') %}
            {{ config(description=('With ' ~ odd), owner='web-team', tags=['daily', odd],
                      columns=[{'name': 'x', 'description': odd}],
                      checks=[{'name': odd, 'check': 'row-count', 'min': 0},
                              {'check': 'not-null', 'column': 'x'}]) }}
            select md5(x || '{{ odd }}') as x, upper('{{ odd }}') from staged.a
            """)
        .file("published/copy.sql", "select * from published.hashed")
        .file(
            "checks/file.sql",
            "{{ config(name=var('salt') | replace('-', '+')) }} select * from staged.a")
        .file("published/plain.sql", "select {{ var('least') }} as least from staged.a");
    SiteData site = SiteData.of(project);
    assertThat(site.tree().toString())
        .doesNotContain(secret, secret.replace('-', '+'), "NaCl")
        .contains("md5(value || '***')");
    JsonNode hashed = site.table("published.hashed");
    assertThat(
            Stream.of(
                    "/description",
                    "/owner",
                    "/tags/0",
                    "/tags/1",
                    "/checks/0/name",
                    "/checks/1/name")
                .map(path -> hashed.at(path).asText()))
        .containsExactly("***", "web-team", "daily", "***", "check #1", "not-null(x)");
    assertThat(site.inputs("published.copy", "column #1"))
        .containsExactly("copied published.hashed.column #1");
    assertThat(site.table("published.hashed").get("code").findValuesAsText("title"))
        .containsExactly("Source");
    assertThat(site.table("published.plain").at("/code/1/sql").asText())
        .isEqualTo("select 7 as least from staged.a");
  }

  @Test
  void secretsOfIncludedFilesAndOfChecksStayOut() throws IOException {
    String secret = System.getenv("LC_ALL");
    project
        .file("sluice.conf", "vars { salt = NaCl-1234, token = city }")
        .file(
            "common/pii.conf",
            """
            columns = [{ name = city, sql = "md5(value || '"${LC_ALL}"')" }]
            """)
        .staging(
            "a",
            """
            include "../common/pii.conf"
            key = [city]
            order-by = ["city desc"]
            checks = [
              { check = rule, sql = "city <> '{{ var('salt') | replace('-', '+') }}'" }
              { check = unique, columns = [city] }
            ]
            """)
        .file("raw/a.conf", "path = data/city\nformat = json")
        .file("raw/b.conf", "path = data/${vars.token}\nformat = json");
    SiteData site = SiteData.of(project);
    assertThat(site.tree().toString()).doesNotContain(secret, "NaCl");
    assertThat(site.table("staged.a").at("/columns/0/name").asText()).isEqualTo("city");
    assertThat(site.table("staged.a").get("checks").findValuesAsText("name"))
        .containsExactly("check #1", "unique(city)");
    assertThat(site.table("staged.a").toString()).containsOnlyOnce("***");
    assertThat(site.table("raw.a").at("/settings/Path").asText()).isEqualTo("data/city");
    assertThat(site.table("raw.b").at("/settings/Path").asText()).isEqualTo("data/***");
  }

  @Test
  void whatATemplateTakesFromTheEnvironmentStaysOut() throws IOException {
    project.file(
        "published/a.sql",
        """
        {% set value = env_var('LC_' ~ 'ALL') %}
        {{ config(owner=value, description=(value | replace('-', '+'))) }}
        select '{{ value }}' as x
        """);
    String secret = System.getenv("LC_ALL");
    assertThat(SiteData.of(project).tree().toString())
        .doesNotContain(secret, secret.replace('-', '+'));
  }

  @Test
  void itReplacesOnlyItsOwnFiles() throws IOException {
    project
        .file("site/notes.txt", "mine")
        .file("site/catalogue-files/more.txt", "mine")
        .file("other/index.html", "mine");
    SiteData.of(project);
    SiteData.of(project);
    assertThat(
            project
                .sluice("docs", "--out", project.path("other").toString())
                .expect(ExitCode.INVALID)
                .err())
        .contains("will not replace it");
    Stream.of("site/notes.txt", "site/catalogue-files/more.txt", "other/index.html")
        .forEach(file -> assertThat(project.path(file)).hasContent("mine"));
  }

  @Test
  void mistakesAreReportedBeforeAnythingIsWritten() {
    assertThat(project.sluice("docs").expect(ExitCode.INVALID).err()).contains("docs needs --out");
    assertThat(project.sluice("docs", "--serve", "--port", "70000").expect(ExitCode.INVALID).err())
        .contains("--port takes");
    project
        .staging("a", "columns = [{ name = x }]")
        .file("published/b.sql", "select y from staged.a");
    assertThat(
            project
                .sluice("docs", "--out", project.path("site").toString())
                .expect(ExitCode.INVALID)
                .err())
        .contains("published/b.sql:1");
    assertThat(project.path("site")).doesNotExist();
  }

  @Test
  void theServerShowsOnlyTheSiteAndOnlyUnderItsOwnName() throws IOException {
    try (SiteServer server = new SiteServer(new StaticSite(Map.of("index.html", "Hello")), 0)) {
      int port = URI.create(server.address()).getPort();
      assertThat(get(port, "/", "localhost:" + port))
          .startsWith("HTTP/1.1 200")
          .contains("text/html")
          .endsWith("Hello");
      assertThat(get(port, "/sluice.conf", "localhost")).startsWith("HTTP/1.1 404");
      assertThat(get(port, "/", "example.test")).startsWith("HTTP/1.1 403");
    }
  }

  private static String get(int port, String path, String host) throws IOException {
    try (Socket socket = new Socket("127.0.0.1", port)) {
      socket
          .getOutputStream()
          .write(
              ("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
