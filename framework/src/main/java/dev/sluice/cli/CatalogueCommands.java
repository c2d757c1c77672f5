package dev.sluice.cli;

import dev.sluice.catalogue.SiteServer;
import dev.sluice.catalogue.StaticSite;
import dev.sluice.plan.RunClock;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.ProjectHome;
import dev.sluice.project.TableName;
import dev.sluice.report.ProfileReport;
import dev.sluice.run.Profiling;
import dev.sluice.run.RunOptions;
import dev.sluice.run.Survey;
import dev.sluice.run.Workspace;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** The {@code docs} and {@code profile} commands. */
final class CatalogueCommands {
  private static final int LAST_PORT = 65_535;

  private CatalogueCommands() {}

  static ExitCode docs(Workspace workspace, Arguments arguments, PrintStream out, PrintStream err)
      throws IOException {
    Optional<Path> folder =
        arguments.parsed("out", "a folder of this machine", CatalogueCommands::folder);
    int port =
        arguments
            .parsed("port", "a number from 1 to " + LAST_PORT, CatalogueCommands::port)
            .orElse(0);
    if (folder.isEmpty() && !arguments.has("serve")) {
      throw new InvalidProjectException("docs needs --out, the folder to write to, or --serve.");
    }
    if (arguments.has("port") && !arguments.has("serve")) {
      throw new InvalidProjectException("--port goes with --serve.");
    }
    if (folder.isPresent()) {
      StaticSite.requireRoom(folder.get());
    }
    StaticSite site;
    try (Progress progress = new Progress(err, false)) {
      RunOptions options = arguments.run(workspace.project().settings().timeZone());
      site = StaticSite.of(Survey.of(workspace, options, arguments.has("profile"), progress));
    }
    if (folder.isPresent()) {
      out.println(site.writeTo(folder.get(), workspace.hadoop()));
    }
    if (arguments.has("serve")) {
      try (SiteServer server = new SiteServer(site, port)) {
        out.println(server.address());
        out.flush();
        err.println("Serving the catalogue as it is now. Ctrl-C stops.");
        new CountDownLatch(1).await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    return ExitCode.OK;
  }

  static ExitCode profile(Workspace workspace, Arguments arguments, PrintStream out) {
    TableName table = Profiling.table(workspace, arguments.one("table").orElseThrow());
    RunClock clock = arguments.clock(workspace.project().settings().timeZone());
    ProfileReport.text(table, Profiling.of(workspace, table, clock)).forEach(out::println);
    return ExitCode.OK;
  }

  private static Path folder(String text) {
    if (text.isBlank() || ProjectHome.isUri(text)) {
      throw new IllegalArgumentException();
    }
    return Path.of(text);
  }

  private static int port(String text) {
    int port = Integer.parseInt(text);
    if (port < 1 || port > LAST_PORT) {
      throw new IllegalArgumentException();
    }
    return port;
  }
}
