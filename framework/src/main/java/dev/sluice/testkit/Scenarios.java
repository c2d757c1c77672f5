package dev.sluice.testkit;

import dev.sluice.project.ProjectOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs a project's fixtures from JUnit 5: {@code @TestFactory Stream<DynamicTest> all() { return
 * Scenarios.of("conf/calls"); }}.
 */
public final class Scenarios {
  private Scenarios() {}

  /** One test for each scenario of the project in that folder. */
  public static Stream<DynamicTest> of(String project) {
    try {
      Fixtures fixtures =
          new Fixtures(ProjectOptions.of(Path.of(project)), List.of(), List.of(), false);
      return fixtures.scenarios().stream()
          .map(scenario ->
              DynamicTest.dynamicTest(
                  scenario.name(),
                  () -> {
                    ScenarioResult result = fixtures.run(scenario);
                    if (!result.passed()) {
                      throw new AssertionError(String.join("\n", result.lines()));
                    }
                  }));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
