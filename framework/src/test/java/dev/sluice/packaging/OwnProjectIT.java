package dev.sluice.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.packaging.Built.Ended;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the Maven project that the manual shows, with the Maven on the PATH. */
class OwnProjectIT {
  @Test
  void aJavaJobIsBuiltAndItsFixturesRunFromJunit(@TempDir Path folder) throws Exception {
    List<String> java = fromManual("java");
    String pom = fromManual("xml").get(0);
    assertThat(pom).contains(Files.readAllLines(Built.ROOT.resolve("scripts/spark.jvm-options")));
    TestProject own =
        new TestProject(folder.resolve("my jobs"))
            .file("pom.xml", pom)
            .file("src/main/java/com/example/LargeOrders.java", java.get(0))
            .file("src/test/java/com/example/PipelineTest.java", java.get(1));
    TestProject pipeline =
        new TestProject(own.path("pipeline"))
            .staging("orders", "columns = [{name = amount, type = int}]")
            .file("published/large_orders.conf", fromManual("hocon").get(0))
            .file("published/n.sql", "select count(*) as n from {{ ref('large_orders') }}")
            .append("staged/orders.conf", "checks = [{check = unique, column = amount}]");
    for (String orders : List.of("data", "fixtures/right/input", "fixtures/wrong/input")) {
      pipeline.json(orders + "/orders/1.json", "{'amount': 99}", "{'amount': 100}");
    }
    pipeline
        .file("fixtures/right/expected/published.large_orders.csv", "amount\n100\n")
        .file("fixtures/wrong/expected/published.large_orders.csv", "amount\n99\n");

    Ended maven =
        Built.run(
            own.path(""),
            Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"),
            "mvn",
            "-B",
            "-Dmaven.repo.local=" + repository(folder.resolve("repository")),
            "-Dmaven.test.failure.ignore",
            "package");

    assertThat(maven.expect(0).out())
        .contains(
            "Tests run: 2, Failures: 1, Errors: 0, Skipped: 0",
            "published.large_orders is not as expected");
    Outcome run = pipeline.run("--jars", own.path("target/my-jobs-1.0.jar").toString());
    assertThat(run.rows("published.large_orders")).contains("written=1");
  }

  private static List<String> fromManual(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(Built.ROOT.resolve("docs/installing.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /**
   * A local repository with the files that {@code mvn install} would add. All else is a link into
   * the user's own, which so gains nothing of Sluice.
   */
  private static Path repository(Path folder) throws IOException {
    Path users = Path.of(System.getProperty("localRepository"));
    link(users, folder, "dev");
    link(users.resolve("dev"), folder.resolve("dev"), "sluice");
    for (String module : List.of("parent", "jinjava", "framework")) {
      Path source = module.equals("parent") ? Built.ROOT : Built.ROOT.resolve(module);
      Path target = folder.resolve("dev/sluice/sluice-" + module).resolve(Built.VERSION);
      String name = "sluice-" + module + "-" + Built.VERSION;
      Files.copy(source.resolve("pom.xml"), Files.createDirectories(target).resolve(name + ".pom"));
      if (!module.equals("parent")) {
        Files.copy(source.resolve("target/" + name + ".jar"), target.resolve(name + ".jar"));
      }
    }
    return folder;
  }

  private static void link(Path from, Path to, String except) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> groups = Files.list(from)) {
      for (Path group : groups.filter(path -> !path.endsWith(except)).toList()) {
        Files.createSymbolicLink(to.resolve(group.getFileName()), group);
      }
    }
  }
}
