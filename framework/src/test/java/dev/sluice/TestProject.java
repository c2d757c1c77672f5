package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.ExitCode;
import dev.sluice.project.ProjectOptions;
import dev.sluice.run.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.sql.SparkSession;

/** A project in a temporary folder, driven through the command line within this process. */
public final class TestProject {
  private static final AtomicLong FILE_TIMES = new AtomicLong(1_700_000_000_000L);

  private final Path folder;

  public TestProject(Path folder) {
    this.folder = folder;
    file("sluice.conf", "");
  }

  public Path path(String name) {
    return folder.resolve(name);
  }

  public TestProject file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  /** Each write gets a modification time of its own, however coarse the disk's clock is. */
  public TestProject file(String name, byte[] content) {
    try {
      Files.createDirectories(path(name).getParent());
      Files.setLastModifiedTime(
          Files.write(path(name), content), FileTime.fromMillis(FILE_TIMES.addAndGet(1000)));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public TestProject append(String name, String line) {
    try {
      return file(name, Files.readString(path(name)) + "\n" + line + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public TestProject delete(String name) {
    assertThat(path(name).toFile().delete()).isTrue();
    return this;
  }

  /** JSON lines, written with single quotes for double ones. */
  public TestProject json(String name, String... records) {
    return file(name, String.join("\n", records).replace('\'', '"') + "\n");
  }

  /** A JSON source in data/NAME, and a staging job of the same name with the given settings. */
  public TestProject staging(String name, String settings) {
    return file("raw/" + name + ".conf", "path = \"data/" + name + "\"\nformat = json\n")
        .file("staged/" + name + ".conf", "from = raw." + name + "\n" + settings + "\n");
  }

  public Outcome sluice(String... words) {
    return Outcome.of(
        Stream.concat(Stream.of(words), Stream.of("-p", folder.toString())).toArray(String[]::new));
  }

  /** A session with the project's settings, to prepare input with. */
  public SparkSession spark() {
    try (Workspace workspace = new Workspace(ProjectOptions.of(folder))) {
      return workspace.engine().session();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A run that must succeed. */
  public Outcome run(String... options) {
    return run(ExitCode.OK, options);
  }

  public Outcome run(ExitCode expected, String... options) {
    return sluice(
            Stream.concat(Stream.of("run", "--json"), Stream.of(options)).toArray(String[]::new))
        .expect(expected);
  }

  /** A query's rows as CSV lines, without the header. */
  public List<String> query(String sql, String... options) {
    return sluice(
            Stream.concat(Stream.of("query", sql, "--format", "csv"), Stream.of(options))
                .toArray(String[]::new))
        .expect(ExitCode.OK)
        .out()
        .lines()
        .skip(1)
        .toList();
  }

  /** The data files of jobs and rejects on disk, committed or not. */
  public List<Path> dataFiles() {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(
              path -> path.toString().matches(".*warehouse/(?!sluice/).*/data/.*\\.(parquet|avro)"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes an archive with one entry. */
  public TestProject zip(String name, String entry, byte[] content) {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path(name)))) {
      zip.putNextEntry(new ZipEntry(entry));
      zip.write(content);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The newest metadata of a table or view, such as "staged/calls", as other engines read it. */
  public String metadata(String table) {
    try (Stream<Path> files = Files.list(path("warehouse/" + table + "/metadata"))) {
      Path newest =
          files
              .filter(file -> file.toString().endsWith(".metadata.json"))
              .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
              .orElseThrow();
      try (InputStream in = Files.newInputStream(newest)) {
        return new String(
            (newest.toString().contains(".gz.") ? new GZIPInputStream(in) : in).readAllBytes(),
            UTF_8);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
