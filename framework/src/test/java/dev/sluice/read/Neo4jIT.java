package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import dev.sluice.servers.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.neo4j.driver.AuthTokens;
import org.neo4j.driver.Driver;
import org.neo4j.driver.GraphDatabase;
import org.neo4j.driver.Session;
import org.neo4j.driver.SessionConfig;

/** The ads example in its prod environment, which reads the graph through Neo4j's connector. */
class Neo4jIT extends ProjectTestBase {
  private static final String PASSWORD = "s3cret-for-Neo4j";

  private String url;

  @Test
  void theGraphIsPublishedAndEachKindOfBadEdgeBlocks(@TempDir Path home) throws Exception {
    org.apache.commons.io.FileUtils.copyDirectory(
        new java.io.File("../conf/ads"),
        project.path("").toFile(),
        file -> !file.getName().equals("warehouse"));
    try (Programs programs = new Programs()) {
      start(programs, home);
      cypher(
          "CREATE (a:Customer {id: 'a'})-[:USES]->(d:Device {id: 'phone'}),"
              + " (:Customer {id: 'b'})-[:USES {expires: date('2099-12-31')}]->(d)");
      run(ExitCode.OK, PASSWORD);
      assertThat(edges())
          .containsExactly("customer:a,device:phone,", "customer:b,device:phone,2099-12-31");
      assertThat(run(ExitCode.OK, PASSWORD).status("published.edges")).isEqualTo("unchanged");

      cypher(
          "MATCH (a:Customer {id: 'a'}), (d:Device) CREATE (a)-[:USES {bad: true}]->(d),"
              + " (:Stranger {id: 'x'})-[:USES {bad: true, expires: date('2020-01-01')}]->(d)");
      Outcome blocked = run(ExitCode.STOPPED, PASSWORD);
      assertThat(blocked.check("published.edges", "no_doubled_edges")).isEqualTo("fail 2");
      assertThat(blocked.check("published.edges", "no_expired_edges")).isEqualTo("fail 1");
      assertThat(blocked.check("published.edges", "no_dangling_edges")).isEqualTo("fail 1");
      assertThat(edges()).hasSize(2);

      cypher("MATCH ()-[link]->() WHERE link.bad OR link.expires IS NOT NULL DELETE link");
      run(ExitCode.OK, PASSWORD);
      assertThat(edges()).containsExactly("customer:a,device:phone,");

      Outcome refused = run(ExitCode.FAILED, "wr0ng-Pa55");
      assertThat(refused.message("staged.links")).contains("raw.links cannot be read");
      assertThat(refused.out() + refused.err() + Files.readString(Path.of("target/test.log")))
          .doesNotContain("wr0ng-Pa55", PASSWORD);
    }
  }

  private Outcome run(ExitCode expected, String password) {
    return project.run(
        expected,
        options(password, "--select", "+published.edges", "--select", "+published.nodes"));
  }

  private List<String> edges() {
    return project.query("select * from published.edges order by source", options(PASSWORD));
  }

  /** A process cannot set its own environment variables, so variables take their place. */
  private String[] options(String password, String... more) {
    return Stream.concat(
            Stream.of(
                "--env",
                "prod",
                "--var",
                "neo4j.url=" + url,
                "--var",
                "neo4j.authentication.basic.username=neo4j",
                "--var",
                "neo4j.authentication.basic.password=" + password),
            Stream.of(more))
        .toArray(String[]::new);
  }

  private void start(Programs programs, Path home) throws Exception {
    String address = "127.0.0.1:" + Programs.freePort();
    url = "bolt://" + address;
    Files.write(
        home.resolve("neo4j.conf"),
        List.of(
            "server.bolt.enabled=true",
            "server.bolt.listen_address=" + address,
            "server.bolt.telemetry.enabled=false",
            "server.http.enabled=false",
            "server.memory.pagecache.size=32m",
            "db.tx_log.preallocate=false",
            "dbms.security.auth_enabled=true",
            "dbms.usage_report.enabled=false"));
    programs.serve(
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            Programs.installed("SLUICE_TEST_NEO4J") + "/*",
            "org.neo4j.server.CommunityEntryPoint",
            "--home-dir=" + home,
            "--config-dir=" + home,
            "--console-mode"),
        home.resolve("neo4j.log"),
        "Started.");
    execute(
        "neo4j", "system", "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO '" + PASSWORD + "'");
  }

  private void cypher(String statement) {
    execute(PASSWORD, "neo4j", statement);
  }

  private void execute(String password, String database, String statement) {
    try (Driver driver = GraphDatabase.driver(url, AuthTokens.basic("neo4j", password));
        Session session = driver.session(SessionConfig.forDatabase(database))) {
      session.run(statement).consume();
    }
  }
}
