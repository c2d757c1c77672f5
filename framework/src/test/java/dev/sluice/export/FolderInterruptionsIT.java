package dev.sluice.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** It needs no server, but takes as long as the tests that do. */
class FolderInterruptionsIT extends Interruptions {
  private boolean renames;

  /** A run that is held up in a task leaves a core to the one that overtakes it. */
  @BeforeAll
  static void useTwoCores() {
    System.setProperty("spark.master", "local[2]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"viewfs", "store"})
  void theNextRunMendsAKillAtAnyStep(String scheme) throws Exception {
    exportTo(scheme);
    assertThat(
            killFirstExport(() ->
                org.apache.commons.io.FileUtils.deleteDirectory(project.path("out").toFile())))
        .isGreaterThan(4);
    assertThat(killLaterExport()).isGreaterThan(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"viewfs", "store"})
  void racingRunsLeaveTheNewestRows(String scheme) throws Exception {
    exportTo(scheme);
    assertThat(raceEverywhere()).isGreaterThan(4);
  }

  @Test
  void filesThatLackRowsFailTheExportAndAreTakenBack() throws Exception {
    exportTo("store");
    orders("a", "1@1");
    project.run();
    exportTo("lossy");
    orders("a", "2@1", "3@1");

    assertThat(project.run(ExitCode.FAILED).message(JOB))
        .contains("came to 1 row, where the table has 2 rows.");
    assertThat(readerFinds()).containsExactly("1@1");
  }

  @Override
  List<String> readerFinds() throws IOException {
    return Files.exists(project.path("out")) ? found("out") : List.of();
  }

  /** Where files can be renamed, no partition mixes old rows and new. */
  @Override
  void checkKilled(List<String> before, List<String> after) throws IOException {
    List<String> rows = readerFinds().stream().filter(row -> row.contains("@")).toList();
    assertThat(rows).isSubsetOf(Stream.concat(before.stream(), after.stream()).toList());
    if (renames) {
      assertThat(rows.stream().map(row -> row.substring(row.indexOf('@')))).doesNotHaveDuplicates();
    }
  }

  /** An export to a folder takes no lock. */
  @Override
  boolean isBlocked() {
    return false;
  }

  @Override
  void checkClean() throws IOException {
    assertThat(files(project.path("out"))).hasSize(4);
  }

  private void exportTo(String scheme) {
    renames = scheme.equals("viewfs");
    project.file("sluice.conf", FaultyDisk.SETTINGS);
    exporting(
        "{type = files, format = json, path = \"" + scheme + "://" + project.path("out") + "\"}");
  }
}
