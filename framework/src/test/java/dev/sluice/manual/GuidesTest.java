package dev.sluice.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuidesTest {
  @ParameterizedTest
  @ValueSource(strings = {"tutorial.md", "recipes.md"})
  void showsWhatItsCommandsPrint(String name, @TempDir Path folder) throws IOException {
    String page = Manual.read(Manual.ROOT.resolve("docs").resolve(name));
    String followed = new Walkthrough(folder).follow(page);
    Path copy =
        Files.writeString(Files.createDirectories(Path.of("target")).resolve(name), followed);

    assertThat(page).contains("```console\n$ sluice ");
    assertThat(steady(followed))
        .as("%s is the page as it should be", copy.toAbsolutePath())
        .isEqualTo(steady(page));
  }

  /** Without what differs from run to run. */
  private static String steady(String page) {
    return page.replaceAll("\\d{8}-\\d{6}-[0-9a-f]+", "RUN").replaceAll("[\\d.,]+ s\\b", "TIME");
  }
}
