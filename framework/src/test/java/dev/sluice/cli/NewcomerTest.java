package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the mistakes of a first day are answered with. */
class NewcomerTest extends ProjectTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rnu                | unknown command "rnu". Did you mean "run"?
          run --selct x      | unknown option "--selct". Did you mean "--select"?
          run --vra=a=hidden | unknown option "--vra". Did you mean "--var"?
          run .              | To name the project's folder, put -p before it.
          run staged.x       | put --select before them
          query select 1     | Put the whole query in quotes.
          init --from x.csv  | Usage: sluice init [options] DIR
          """)
  void wrongCommandLineSaysWhatToType(String line, String message) {
    assertThat(Outcome.of(line.split(" ", -1)).expect(ExitCode.INVALID).err()).contains(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"help query", "query --help", "--help query"})
  void helpForOneCommandShowsOnlyThat(String line) {
    assertThat(Outcome.of(line.split(" ", -1)).expect(ExitCode.OK).out())
        .contains("--as-of", "--project")
        .doesNotContain("--full-refresh");
  }

  @Test
  void commonOptionsMayPrecedeTheCommand() {
    project.file("published/a.sql", "select {{ var('n') }} as a");
    String folder = project.path("").toString();
    assertThat(Outcome.of("-p", folder, "--var", "n=7", "plan", "--sql").expect(ExitCode.OK).out())
        .contains("select 7");
  }

  @Test
  void wrongFolderNamesTheProjectNearby(@TempDir Path home) throws IOException {
    TestProject shop = new TestProject(home.resolve("shop")).file("staged/a.sql", "select 1");
    Files.createFile(Files.createDirectory(home.resolve("old")).resolve("dbt_project.yml"));
    Function<Path, String> error =
        folder -> Outcome.of("run", "-p", folder.toString()).expect(ExitCode.INVALID).err();

    assertThat(error.apply(home)).contains("--project, such as " + home.resolve("shop"));
    assertThat(error.apply(shop.path("staged"))).contains("such as " + home.resolve("shop"));
    assertThat(error.apply(home.resolve("shp"))).contains("there is no such folder.");
    assertThat(error.apply(home.resolve("old"))).contains("sluice import dbt");
  }

  @Test
  void filesInTheWrongPlaceAreNamed() {
    List<String> stray = List.of("top.sql", "raw/b.sql", "published/a.yml", "published/c.sql.txt");
    stray.forEach(name -> project.file(name, ""));
    project.file("published/a.sql", "select 1 as a").file("staging/d.sql", "");
    project.file("published/README.md", "").file("sources/data.csv", "");

    assertThat(project.sluice("plan", "--sql").expect(ExitCode.OK).err())
        .contains(stray.stream().map(name -> name + ": this is not read.").toList())
        .contains("staging: this is not read. Did you mean staged/?")
        .hasLineCount(stray.size() + 1);
  }

  @Test
  void mistakesInFilesSayWhatToWrite() {
    project
        .staging("t", "columns = [{ name = id }] # x = 'y'\nwhere = \"id = '1'\"")
        .staging("comma", "columns = [{ name = id, type = decimal(9,2) }]")
        .staging("open", "columns = [{ name = id }")
        .staging("single", "columns = [{ name = id, sql = 'lower(value)' }]")
        .file("published/bare.sql", "select * from t")
        .file("published/comma.sql", "select id, -- the key\nfrom staged.t")
        .file("published/alone.conf", "tags = [x]");

    assertThat(project.sluice("plan").expect(ExitCode.INVALID).err())
        .containsPattern("staged/comma.conf:2: this is no valid HOCON.* needs double quotes")
        .containsPattern("staged/open.conf:.* Is a bracket left open")
        .contains(
            "staged/single.conf:2: single quotes do not quote",
            "Did you mean \"raw.t\" or \"staged.t\"?",
            "Line 1 has a comma before \"from\".",
            "published/alone.conf: there is no alone.sql")
        .doesNotContain(".properties", "staged/t.conf");
  }

  @Test
  void queryBeforeTheFirstRunAndMisplacedFixtureSayWhatToDo() {
    project.staging("t", "columns = [{ name = id }]").file("fixtures/s/input/t.csv", "id\n1\n");

    assertThat(project.sluice("query", "select * from staged.t").expect(ExitCode.INVALID).err())
        .contains("sluice run builds it.");
    assertThat(project.sluice("test").expect(ExitCode.INVALID).err())
        .contains("a source's files in input/SOURCE/.");
  }
}
