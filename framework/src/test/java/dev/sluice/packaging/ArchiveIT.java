package dev.sluice.packaging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.TestProject;
import dev.sluice.packaging.Built.Ended;
import dev.sluice.servers.Minio;
import dev.sluice.servers.Programs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The archive, unpacked read-only under an awkward path, and called through links from elsewhere.
 */
class ArchiveIT {
  private static final String FROM_THE_ARCHIVE = " source: shared objects file";

  /** Its class-data archive is a copy of its release file, which it prints when it is given one. */
  private static final String ARCHIVING_JAVA =
      """
      jdk=${0%/bin/java}
      for word; do
        case $word in -XX:AOTMode=create) dump=1 ;; esac
        case $word in -XX:AOTCache=*) archive=${word#*=} ;; esac
      done
      if [ "$dump" ]; then
        while [ -e "$jdk/hold" ]; do sleep 0.1; done
        echo one >> "$jdk/dumps"
        cp "$jdk/release" "$archive"
      elif [ "$archive" ]; then
        cat "$archive"
      fi
      """;

  private static Path home;
  private static Path link;
  private static List<String> asUnpacked;

  @TempDir private Path user;

  @BeforeAll
  static void install(@TempDir Path folder) throws Exception {
    home = Built.unpack(folder.resolve("my programs (é) [1]"));
    Built.run(home, Map.of(), "chmod", "-R", "a-w", ".").expect(0);
    Files.createSymbolicLink(folder.resolve("current"), folder.relativize(home));
    link = Files.createDirectory(folder.resolve("bin")).resolve("sluice");
    Files.createSymbolicLink(link, Path.of("../current/bin/sluice"));
    asUnpacked = listing();
  }

  /** Permissions alone would not stop root. */
  @AfterAll
  static void nothingWasWrittenThere() throws Exception {
    assertThat(listing()).isEqualTo(asUnpacked);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aProjectRunsOnClassesFromTheClassDataArchive(boolean onJava17) throws Exception {
    new TestProject(user.resolve("my project"))
        .staging(
            "t", "columns = [{name = id, type = int}]\nchecks = [{check = unique, column = id}]")
        .json("data/t/1.json", "{'id': 1}", "{'id': 2}");
    Map<String, String> logged =
        Map.of(
            "SLUICE_CLASS_DATA",
            "wait",
            "SLUICE_JAVA_OPTS",
            "-Xlog:class+load:file=loaded",
            "JAVA_HOME",
            onJava17
                ? Programs.installed("SLUICE_TEST_JAVA17").toString()
                : System.getProperty("java.home"));
    Ended run = sluice(logged, "run", "-p", "my project").expect(0);

    assertThat(run.out()).contains("written  2 rows", "1 check passed");
    assertThat(run.err()).doesNotContainIgnoringCase("warning");
    assertThat(Files.readAllLines(user.resolve("loaded")))
        .anyMatch(line -> line.endsWith("dev.sluice.cli.Main" + FROM_THE_ARCHIVE))
        .anyMatch(line -> line.endsWith("org.apache.spark.SparkContext" + FROM_THE_ARCHIVE));
  }

  @Test
  void sparkStartsOnlyForWork() throws Exception {
    TestProject project =
        new TestProject(user.resolve("p"))
            .staging("t", "columns = [{name = id}]")
            .json("data/t/1.json", "{'id': 1}");

    assertThat(startsSpark(0, "run", "-p", "p")).isTrue();
    assertThat(startsSpark(0, "run", "-p", "p")).isFalse();
    assertThat(startsSpark(0, "--help")).isFalse();
    project.append("sluice.conf", "nmae = p");
    assertThat(startsSpark(2, "run", "-p", "p")).isFalse();
  }

  private boolean startsSpark(int code, String... words) throws Exception {
    sluice(
            Map.of("SLUICE_CLASS_DATA", "off", "SLUICE_JAVA_OPTS", "-Xlog:class+load:file=loaded"),
            words)
        .expect(code);
    return Files.readString(user.resolve("loaded"))
        .contains("org.apache.spark.scheduler.DAGScheduler ");
  }

  @Test
  void theConnectorForItsHadoopReadsAndWritesS3() throws Exception {
    Map<String, String> connector =
        Map.of(
            "SLUICE_CLASS_DATA",
            "off",
            "SLUICE_CLASSPATH",
            Programs.installed("SLUICE_TEST_S3") + "/*");
    try (Minio s3 = new Minio(user)) {
      new TestProject(user.resolve("sender"))
          .staging(
              "t",
              "columns = [{name = id, type = int}]\nexports = [{type = files, path = \"%s\", format = json}]"
                  .formatted(s3.uri("sent")))
          .json("data/t/1.json", "{'id': 1}", "{'id': 2}")
          .append("sluice.conf", s3.conf());
      new TestProject(user.resolve("receiver"))
          .staging(
              "t", "columns = [{name = id, type = int}]\nchecks = [{check = unique, column = id}]")
          .append("raw/t.conf", "path = \"%s\"".formatted(s3.uri("sent")))
          .append(
              "sluice.conf",
              s3.conf()
                  + "warehouse = \"%s\"\ncatalog {type = jdbc, uri = \"jdbc:sqlite:catalog.db\"}"
                      .formatted(s3.uri("warehouse")));

      sluice(connector, "run", "-p", "sender").expect(0);

      assertThat(sluice(connector, "run", "-p", "receiver").expect(0).out())
          .contains("written  2 rows", "1 check passed");
      assertThat(s3.takeRequests())
          .anyMatch(request -> request.matches("PUT warehouse/.*parquet.*"));
    }
  }

  @Test
  void startsShareOneClassDataArchiveThatNoneWaitsFor() throws Exception {
    Path jdk = java("25.0.1", ARCHIVING_JAVA);
    Path hold = Files.createFile(jdk.resolve("hold"));
    try {
      // The pipe ends only when every process has let go of it.
      Ended together =
          Built.run(
              user,
              Map.of("HOME", user.toString(), "JAVA_HOME", jdk.toString()),
              "sh",
              "-c",
              "for n in 1 2 3 4; do \"$0\" --help & done 2>&1 3>&1 | cat",
              link.toString());
      assertThat(together).isEqualTo(new Ended(0, "", ""));
    } finally {
      Files.delete(hold);
    }

    Path entry = only(user.resolve(".cache/sluice/class-data"));
    Programs.await("the archive", () -> !Files.exists(entry.resolve("attempts")));
    assertThat(sluice(Map.of("JAVA_HOME", jdk.toString())).out()).contains("25.0.1");
    assertThat(jdk.resolve("dumps")).hasContent("one");
  }

  @Test
  void aCacheThatCannotBeWrittenChangesNothing() throws Exception {
    String cache = Files.createFile(user.resolve("a file")).resolve("cache").toString();

    assertThat(sluice(Map.of("SLUICE_CACHE", cache), "--version"))
        .isEqualTo(new Ended(0, "sluice " + Built.VERSION + "\n", ""));
    assertThat(sluice(Map.of("SLUICE_CACHE", cache), "run", "-p", "it's \"not\" *").expect(2).err())
        .contains("it's \"not\" * is not a Sluice project");
  }

  @Test
  void anUpgradeOfJavaReplacesTheClassDataArchive() throws Exception {
    Path jdk = java("25.0.1", ARCHIVING_JAVA);
    Map<String, String> waiting = Map.of("JAVA_HOME", jdk.toString(), "SLUICE_CLASS_DATA", "wait");
    assertThat(sluice(waiting).expect(0).out()).contains("25.0.1");

    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"25.0.2\"\n");
    assertThat(sluice(waiting).expect(0).out()).contains("25.0.2");

    // As if the jars had been copied anew, which the JVM would notice.
    Path entry = only(user.resolve(".cache/sluice/class-data"));
    Files.writeString(entry.resolve("classes.jsa"), "old");
    assertThat(sluice(waiting).out()).isEqualTo("old");
    Files.setLastModifiedTime(entry.resolve("stamp"), FileTime.fromMillis(0));
    assertThat(sluice(waiting).out()).contains("25.0.2");

    assertThat(sluice(Map.of("JAVA_HOME", jdk.toString(), "SLUICE_CLASS_DATA", "off")).out())
        .isEmpty();
  }

  @Test
  void onlyASmallProjectThatKeepsToItsFolderRunsWithoutTheOptimisingCompiler() throws Exception {
    Map<String, String> echoing =
        Map.of("JAVA_HOME", java("25.0.1", "echo \"$@\"").toString(), "SLUICE_CLASS_DATA", "off");
    String quick = "TieredStopAtLevel=1";
    TestProject project =
        new TestProject(user.resolve("a b")).file("raw/t.conf", "path = \"data/t\"");
    assertThat(sluice(echoing, "run", "-p", "a b").out()).contains(quick);
    assertThat(sluice(echoing, "run", "--project=a b").out()).contains(quick);
    assertThat(sluice(echoing, "run").out()).doesNotContain(quick);
    for (String outside : List.of("\"/data\"", "\"s3a://raw/t\"", "\"../data\"", "${RAW}")) {
      project.file("raw/t.conf", "path = " + outside);
      assertThat(sluice(echoing, "run", "-p", "a b").out()).as(outside).doesNotContain(quick);
    }
    project.file("raw/t.conf", "path = data");
    byte[] large = new byte[17 << 20];
    new Random(1).nextBytes(large);
    Files.createSymbolicLink(project.path("data"), Files.write(user.resolve("large"), large));
    assertThat(sluice(echoing, "run", "-p", "a b").out()).doesNotContain(quick);
  }

  @Test
  void aMissingOrWrongJavaIsNamed() throws Exception {
    String remedy = ". Install Java 25, and set JAVA_HOME to its folder.\n";
    assertThat(sluice(Map.of("JAVA_HOME", user.toString())).expect(1).err())
        .isEqualTo("Sluice needs Java 25 or 17, and there is no " + user + "/bin/java" + remedy);

    Path old = java("11.0.2", "");
    assertThat(sluice(Map.of("JAVA_HOME", old.toString())).expect(1).err())
        .isEqualTo("Sluice needs Java 25 or 17, and " + old + "/bin/java is Java 11" + remedy);

    Path tools = Files.createDirectory(user.resolve("tools"));
    Built.run(tools, Map.of(), "sh", "-c", "ln -s $(command -v bash) $(command -v readlink) .")
        .expect(0);
    assertThat(sluice(Map.of("JAVA_HOME", "", "PATH", tools.toString())).expect(1).err())
        .isEqualTo("Sluice needs Java 25 or 17, and there is no java" + remedy);
  }

  @Test
  void aVersionManagersStandInLeadsToJava() throws Exception {
    Path shim = java("", "exec '" + System.getProperty("java.home") + "/bin/java' \"$@\"");
    Files.delete(shim.resolve("release"));

    assertThat(
            sluice(Map.of("JAVA_HOME", shim.toString(), "SLUICE_CLASS_DATA", "off"), "--version")
                .expect(0)
                .out())
        .contains(Built.VERSION);
  }

  @Test
  void itNamesItsLibrariesLicencesAndNotWhereItWasBuilt() throws Exception {
    assertThat(home.resolve("NOTICE")).content().contains("Eclipse Layout Kernel");
    assertThat(home.resolve("lib/THIRD-PARTY.txt")).content().contains("spark-sql_2.12");
    try (FileSystem jar = FileSystems.newFileSystem(home.resolve("sluice.jar"))) {
      assertThat(Files.readAllLines(jar.getPath("META-INF/THIRD-PARTY.txt")))
          .anyMatch(line -> line.matches(".*(Eclipse Public|EPL).*elk.alg.layered.*"))
          .anyMatch(line -> line.contains("com.hubspot.jinjava:jinjava"))
          .noneMatch(line -> line.contains("spark-sql_2.12") || line.contains("GNU Lesser"));
      for (Path file : files(home, jar.getPath("dev/sluice"), jar.getPath("META-INF"))) {
        if (!file.toString().endsWith(".jar")) {
          assertThat(Files.readString(file, ISO_8859_1))
              .as(file.toString())
              .doesNotContain(Built.ROOT + "/framework", Built.ROOT + "/distribution", "/.m2/");
        }
      }
    }
  }

  private Ended sluice(Map<String, String> variables, String... words) throws Exception {
    Map<String, String> all = new HashMap<>(variables);
    all.put("HOME", user.toString());
    return Built.run(
        user,
        all,
        Stream.concat(Stream.of(link.toString()), Stream.of(words)).toArray(String[]::new));
  }

  /** A folder that looks like Java's, with a script for its program. */
  private Path java(String version, String script) throws IOException {
    TestProject jdk =
        new TestProject(user.resolve("jdk"))
            .file("release", "JAVA_VERSION=\"" + version + "\"\n")
            .file("bin/java", "#!/bin/sh\n" + script);
    assertThat(jdk.path("bin/java").toFile().setExecutable(true)).isTrue();
    return user.resolve("jdk");
  }

  private static Path only(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      List<Path> all = entries.toList();
      assertThat(all).hasSize(1);
      return all.get(0);
    }
  }

  private static List<Path> files(Path... folders) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path folder : folders) {
      try (Stream<Path> all = Files.walk(folder)) {
        found.addAll(all.filter(Files::isRegularFile).sorted().toList());
      }
    }
    return found;
  }

  private static List<String> listing() throws IOException {
    try (Stream<Path> all = Files.walk(home)) {
      return all.map(path -> path + " " + path.toFile().lastModified()).sorted().toList();
    }
  }
}
