package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import dev.sluice.project.ProjectHome;
import dev.sluice.servers.Zips;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectHomesTest {
  @TempDir private Path folder;

  @Test
  void aZipReadsItsOwnFilesAndWritesBesideItself() throws IOException {
    new TestProject(folder.resolve("source/shop"))
        .staging("t", "columns = [{name = id, type = int}]")
        .json("data/t/1.jsonl", "{'id': 1}");
    String zip = Zips.of(folder.resolve("source"), ".*", folder.resolve("shop-1.zip")).toString();

    assertThat(Outcome.of("run", "--json", "-p", zip).rows("staged.t"))
        .isEqualTo("read=1 written=1");
    assertThat(Outcome.of("run", "--json", "-p", "file://" + zip).status("staged.t"))
        .isEqualTo("unchanged");
    assertThat(folder.resolve("warehouse/staged/t")).isDirectory();
  }

  @Test
  void onlyASourceThatTheZipHoldsLeadsIntoIt() throws IOException {
    new TestProject(folder.resolve("source")).file("seeds/a.csv", "").file("out/old.csv", "");
    ProjectHome home =
        ProjectHomes.open(
            Zips.of(folder.resolve("source"), ".*", folder.resolve("shop.zip")).toString());

    assertThat(home.folder()).hasFileName("shop");
    assertThat(home.address()).isEqualTo(folder + "/shop.zip");
    assertThat(home.locateInput("seeds/*.csv")).isEqualTo(home.folder() + "/seeds/*.csv");
    assertThat(home.locateInput("data/*.csv")).isEqualTo(folder + "/data/*.csv");
    assertThat(home.locate("out")).isEqualTo(folder + "/out");
    assertThat(home.locateInput("hdfs://lake/seeds")).isEqualTo("hdfs://lake/seeds");
  }

  @Test
  void whatIsNoProjectSaysWhy() throws IOException {
    TestProject files =
        new TestProject(folder)
            .file("text.zip", "no zip")
            .zip("out.zip", "../../left.conf", new byte[0])
            .zip("other.zip", "notes.txt", new byte[0]);
    Map.of(
            "text.zip", "text.zip cannot be unpacked",
            "out.zip", "the entry ../../left.conf leads out of it",
            "other.zip", "other.zip is not a Sluice project",
            "absent.zip", "absent.zip is not a Sluice project",
            "sluice.conf", "takes a folder or a zip")
        .forEach((name, message) ->
            assertThat(
                    Outcome.of("plan", "-p", files.path(name).toString())
                        .expect(ExitCode.INVALID)
                        .err())
                .contains(message));
  }
}
