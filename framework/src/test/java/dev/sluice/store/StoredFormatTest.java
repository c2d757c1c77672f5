package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code format-1.zip} holds a project and the warehouse that two runs built in format 1. */
class StoredFormatTest extends ProjectTestBase {
  @BeforeEach
  void unpack() throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(StoredFormatTest.class.getResourceAsStream("format-1.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        project.file(entry.getName(), zip.readAllBytes());
        Files.setLastModifiedTime(
            project.path(entry.getName()), FileTime.from(Instant.parse("2024-03-05T00:00:00Z")));
      }
    }
    project.sluice("relocate").expect(ExitCode.OK);
  }

  @Test
  void aWarehouseInFormatOneOpensWholeAndGoesOn() {
    assertThat(project.run().out()).doesNotContain("\"written\",");
    assertThat(project.query("select * from published.latest")).containsExactly("2024-03-03");
    assertThat(project.query("select file from rejects.staged_sales")).containsExactly("a.json");
    assertThat(project.sluice("history").out())
        .contains("maintain", "staged.sales, published.amounts, published.daily");

    // The row that had lost to b.json returns, and the expired day does not.
    project.file("published/amounts.conf", "on-delete = ignore");
    project.json("data/sales/b.json", "{'id':4,'day':'2024-03-01','amount':1}");
    assertThat(project.run().rows("staged.sales"))
        .isEqualTo("read=1 carried=1 filtered=1 written=1");
    assertThat(project.query("select * from published.daily order by day"))
        .containsExactly("2024-03-01,10", "2024-03-02,20");
    assertThat(
            project.query(
                "select id, amount, valid_to is null from published.amounts where id = 2 order by"
                    + " valid_from"))
        .containsExactly("2,20,false", "2,30,false", "2,20,true");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    project.file("warehouse/sluice/runs/9999999999999-later.jsonl", "{\"format\":2}");
    assertThat(project.sluice("history").expect(ExitCode.INVALID).err())
        .contains("later.jsonl was written by a newer Sluice");

    OtherTool.change(
        project.path("warehouse"),
        "staged.sales",
        table ->
            table.newAppend().set(TableState.PROPERTY, "{\"format\":2,\"stamp\":[]}").commit());
    assertThat(project.run(ExitCode.INVALID).err())
        .contains("staged.sales was written by a newer Sluice, in format 2");

    project.file("warehouse/catalog.location", "{\"format\":2}");
    assertThat(project.run(ExitCode.INVALID).err())
        .contains("catalog.location was written by a newer Sluice");
  }
}
