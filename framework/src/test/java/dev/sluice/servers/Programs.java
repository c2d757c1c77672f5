package dev.sluice.servers;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts programs, and stops them together with all that they started. */
public final class Programs implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(6);

  /** Below the ports that the system gives to connections, and to servers that ask for any. */
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 100) * 100);

  private final List<Process> started = new CopyOnWriteArrayList<>();

  public Programs() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** What scripts/integration installed, and named in an environment variable. */
  public static Path installed(String variable) {
    String path = System.getenv(variable);
    if (path == null || !Files.exists(Path.of(path))) {
      throw new AssertionError(variable + " names no installation. Use scripts/integration.");
    }
    return Path.of(path);
  }

  /** A port that is given out once, and that nothing takes by chance before its server starts. */
  public static int freePort() throws IOException {
    while (true) {
      try (ServerSocket free =
          new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
        return free.getLocalPort();
      } catch (BindException taken) {
        // The next may be free.
      }
    }
  }

  public static void await(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("gave up waiting for " + what);
      }
      Thread.sleep(100);
    }
  }

  public Process start(ProcessBuilder program) throws IOException {
    Process process = program.start();
    started.add(process);
    return process;
  }

  /** Starts a server, and waits until its log has the text that it prints once it is ready. */
  public void serve(ProcessBuilder server, Path log, String ready) throws Exception {
    Process process = start(server.redirectErrorStream(true).redirectOutput(log.toFile()));
    await(
        "\"" + ready + "\" in " + log,
        () -> {
          if (!process.isAlive()) {
            throw new AssertionError(server.command() + " ended:\n" + Files.readString(log));
          }
          return Files.readString(log).contains(ready);
        });
  }

  @Override
  public void close() {
    for (Process process : started) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
