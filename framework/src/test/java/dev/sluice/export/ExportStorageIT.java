package dev.sluice.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Outcome;
import dev.sluice.read.HiveMetastore;
import dev.sluice.servers.CallsProject;
import dev.sluice.servers.FileServer;
import dev.sluice.servers.Hdfs;
import dev.sluice.servers.Minio;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exports, reports and permissions on HDFS and S3. */
@Tag("cluster")
class ExportStorageIT extends ExportTestBase {
  private static Hdfs hdfs;
  private static Minio s3;
  private static HiveMetastore metastore;

  @BeforeAll
  static void start(@TempDir java.nio.file.Path folder) throws Exception {
    hdfs = new Hdfs(folder);
    s3 = new Minio(folder);
    metastore = new HiveMetastore(folder, s3.settings());
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable server : Arrays.asList(metastore, s3, hdfs)) {
      if (server != null) {
        server.close();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "s3"})
  void filesAndTheReportArriveAndNothingIsRenamedOnS3(String name) throws IOException {
    FileServer server = name.equals("s3") ? s3 : hdfs;
    project.file("sluice.conf", hdfs.conf() + s3.conf());
    exporting(
        "{type = files, format = csv, path = \"%s\"}, {type = hive, table = %s.orders, uri = \"%s\", path = \"%s\"}"
            .formatted(server.uri("out"), name, metastore.uri(), server.uri("hive")));
    orders("a", "1@1");
    orders("b", "2@2");
    project.run("--report", server.uri("reports/r.json"));
    orders("b", "3@3");
    Outcome run = project.run("--report", server.uri("reports/r.json"));

    assertThat(exported(run)).isEqualTo("written 1 [02, 03]");
    List<String> files = server.list("out");
    assertThat(files).hasSize(3);
    assertThat(files.get(2)).startsWith("day=2024-03-03/part-");
    assertThat(server.read("out/" + files.get(2))).isEqualTo("id\r\n3\r\n");
    assertThat(server.fileSystem().exists(new Path(server.uri("out/day=2024-03-02")))).isFalse();
    assertThat(server.list("hive")).hasSize(3);
    assertThat(server.list("reports")).containsExactly("r.json");
    assertThat(server.read("reports/r.json")).contains(run.out().lines().toList().get(1));
    assertThat(s3.takeRequests()).noneMatch(request -> request.startsWith("COPY"));
  }

  @Test
  void anUnchangedExportOnS3CostsAFewRequestsHoweverManyPartitionsItHas() {
    project.file("sluice.conf", hdfs.conf() + s3.conf());
    exporting("{type = files, path = \"" + s3.uri("many") + "\"}");
    orders(
        "a", IntStream.rangeClosed(1, 20).mapToObj(day -> day + "@" + day).toArray(String[]::new));
    project.run();
    s3.takeRequests();

    assertThat(exported(project.run())).isEqualTo("unchanged 0 []");
    assertThat(
            s3.takeRequests().stream().map(request -> request.substring(0, request.indexOf(' '))))
        .containsExactly("HEAD", "GET", "LIST");
  }

  @Test
  void theManualsPolicyForS3IsEnough(@TempDir java.nio.file.Path folder) throws Exception {
    try (Minio confined = new Minio(folder)) {
      project.file("sluice.conf", confined.confinedBy(CallsProject.fromManual("json")));
      exporting("{type = files, path = \"" + confined.uri("warehouse/exports/orders") + "\"}");
      orders("a", "1@1");
      project.run();
      orders("a", "2@2");
      assertThat(exported(project.run())).isEqualTo("written 1 [01, 02]");
      assertThat(confined.list("warehouse/exports/orders")).hasSize(2);
    }
  }

  @Test
  void onHdfsOnlyAZonesGroupCanReadIt() throws Exception {
    project.file(
        "sluice.conf",
        hdfs.conf()
            + s3.conf()
            + """
            warehouse = "%s"
            catalog { type = hive, uri = "%s" }
            zones.staged { group = engineers, permissions = 750 }
            zones.published { group = analysts, permissions = 750 }
            """
                .formatted(hdfs.uri("lake"), metastore.uri()));
    exporting(
        "{type = files, path = \""
            + hdfs.uri("shared")
            + "\", group = partners, permissions = 750}");
    project
        .append("staged/orders.conf", "max-rejects = 1")
        .file("published/n.sql", "select count(*) as n from staged.orders");
    orders("a", "1@1", "1.5@1");
    project.run();
    orders("b", "2@2");
    project.run();

    Map<String, String> groups =
        Map.of(
            "lake/staged",
            "engineers",
            "lake/rejects",
            "engineers",
            "lake/published",
            "analysts",
            "shared",
            "partners");
    for (Map.Entry<String, String> folder : groups.entrySet()) {
      List<String> files =
          hdfs.list(folder.getKey()).stream().filter(file -> !file.startsWith("_sluice")).toList();
      assertThat(files).isNotEmpty();
      for (String file : files) {
        FileStatus status =
            hdfs.fileSystem().getFileStatus(new Path(hdfs.uri(folder.getKey() + "/" + file)));
        assertThat(status.getGroup() + " " + status.getPermission())
            .as(file)
            .isEqualTo(folder.getValue() + " rw-r-----");
      }
    }
    assertThat(readAs("analysts", "lake/published")).isNotEmpty();
    assertThat(readAs("engineers", "lake/sluice")).isNotEmpty();
    for (String closed : List.of("lake/staged", "lake/rejects", "lake/sluice", "shared")) {
      assertThatThrownBy(() -> readAs("analysts", closed))
          .isInstanceOf(AccessControlException.class);
    }
  }

  private static String readAs(String group, String folder) throws Exception {
    String file = folder + "/" + hdfs.list(folder).get(0);
    return UserGroupInformation.createUserForTesting("one-of-" + group, new String[] {group})
        .doAs((PrivilegedExceptionAction<String>) () -> hdfs.read(file));
  }
}
