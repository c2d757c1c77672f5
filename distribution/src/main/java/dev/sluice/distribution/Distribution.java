package dev.sluice.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.Completion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What the archive holds, and where in the repository each part comes from. */
public final class Distribution {
  private static final List<String> TRAINING =
      List.of(
          "conf/calls/sluice.conf",
          "conf/calls/raw",
          "conf/calls/staged",
          "conf/calls/published",
          "conf/calls/data",
          "e2e-fixtures/calls");

  private Distribution() {}

  /** Takes the repository, the folder to write to, the archive's name, and its files' time. */
  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    try (Tarball archive = new Tarball(Path.of(args[1]), args[2], Instant.parse(args[3]))) {
      archive.program("bin/sluice", root.resolve("distribution/src/main/bin/sluice"));
      archive.program(
          "libexec/archive-classes", root.resolve("distribution/src/main/libexec/archive-classes"));
      for (String part : TRAINING) {
        archive.copy("libexec/training/" + part, root.resolve(part));
      }
      for (String options : List.of("spark.jvm-options", "local.jvm-options")) {
        archive.copy("etc/" + options, root.resolve("scripts").resolve(options));
      }
      archive.copy("sluice.jar", root.resolve("framework/target/sluice.jar"));
      for (Path jar : classPath(root.resolve("framework/target/provided.classpath"))) {
        archive.copy("lib/" + jar.getFileName(), jar);
      }
      // Two builds can agree in version, sizes and times. This tells the launcher's cache apart.
      archive.write("etc/build", (archive.checksum() + "\n").getBytes(UTF_8));
      for (String text : List.of("README.md", "CHANGELOG.md", "LICENSE", "NOTICE", "docs")) {
        archive.copy(text, root.resolve(text));
      }
      archive.copy("lib/THIRD-PARTY.txt", root.resolve("framework/target/THIRD-PARTY.txt"));
      archive.write("completions/sluice.bash", completion("bash"));
      archive.write("completions/_sluice", completion("zsh"));
    }
  }

  private static byte[] completion(String shell) {
    return Completion.script(shell).getBytes(UTF_8);
  }

  private static List<Path> classPath(Path file) throws IOException {
    return Stream.of(Files.readString(file).strip().split(File.pathSeparator, -1))
        .map(Path::of)
        .toList();
  }
}
