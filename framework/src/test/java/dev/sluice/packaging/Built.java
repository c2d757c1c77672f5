package dev.sluice.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.servers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** What {@code mvn package} has built in this clone, and a way to run programs on it. */
final class Built {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String VERSION = Outcome.of("--version").out().strip().replace("sluice ", "");

  /** What a program printed, and its exit code. */
  record Ended(int code, String out, String err) {
    Ended expect(int expected) {
      assertThat(code).as(out + err).isEqualTo(expected);
      return this;
    }
  }

  private Built() {}

  /** Unpacks the archive into a new folder, and returns the installation. */
  static Path unpack(Path folder) throws Exception {
    Path archive = ROOT.resolve("distribution/target/sluice-" + VERSION + ".tar.gz");
    run(Files.createDirectories(folder), Map.of(), "tar", "-xzf", archive.toString()).expect(0);
    return folder.resolve("sluice-" + VERSION);
  }

  /** Runs a program to its end, with none of the variables that tune Sluice but the given ones. */
  static Ended run(Path folder, Map<String, String> variables, String... command) throws Exception {
    Path out = Files.createTempFile("sluice", ".out");
    Path err = Files.createTempFile("sluice", ".err");
    ProcessBuilder program = new ProcessBuilder(command).directory(folder.toFile());
    program.environment().keySet().removeIf(name -> name.matches("SLUICE_.*|XDG_CACHE_HOME"));
    program.environment().put("JAVA_HOME", System.getProperty("java.home"));
    program.environment().putAll(variables);
    try (Programs programs = new Programs()) {
      Process process =
          programs.start(program.redirectOutput(out.toFile()).redirectError(err.toFile()));
      Programs.await(command[0] + " to end", () -> !process.isAlive());
      return new Ended(process.exitValue(), text(out), text(err));
    } finally {
      Files.delete(out);
      Files.delete(err);
    }
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), java.nio.charset.StandardCharsets.UTF_8);
  }
}
