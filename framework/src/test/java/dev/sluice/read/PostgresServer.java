package dev.sluice.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.servers.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server on the loopback address, which asks for a password. */
public final class PostgresServer implements AutoCloseable {
  public static final String PASSWORD = "s3cret-Pa55";

  private final Path folder;
  private final Path programs = programs();
  private final int port = Programs.freePort();

  public PostgresServer() throws IOException, InterruptedException {
    folder = Files.createTempDirectory("sluice-postgres");
    Files.writeString(folder.resolve("password"), PASSWORD);
    if (isRoot()) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }

    run(
        "initdb",
        "-D",
        "data",
        "-U",
        "shop",
        "--pwfile=password",
        "-A",
        "scram-sha-256",
        "-E",
        "UTF8",
        "--no-sync");
    run(
        "pg_ctl",
        "start",
        "-w",
        "-D",
        "data",
        "-l",
        "log",
        "-o",
        "-h 127.0.0.1 -k '' -F -p " + port);
  }

  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  /** The setting that keeps a project's catalog in this database. */
  public String catalog() {
    return "catalog { type = jdbc, uri = \"%s\", jdbc.user = shop, jdbc.password = \"%s\" }\n"
        .formatted(url(), PASSWORD);
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), "shop", PASSWORD);
  }

  public void execute(String sql) throws SQLException {
    try (Connection connection = connect()) {
      connection.createStatement().execute(sql);
    }
  }

  @Override
  public void close() throws IOException, InterruptedException {
    run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate");
    org.apache.commons.io.FileUtils.deleteDirectory(folder.toFile());
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    // PostgreSQL refuses to run as root.
    List<String> command =
        new ArrayList<>(isRoot() ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  private static Path programs() {
    File[] debian = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
            Stream.ofNullable(debian)
                .flatMap(Arrays::stream)
                .map(version -> version.toPath().resolve("bin")),
            Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of))
        .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
        .findFirst()
        .orElseThrow(() -> new AssertionError("PostgreSQL's initdb is not installed"));
  }
}
