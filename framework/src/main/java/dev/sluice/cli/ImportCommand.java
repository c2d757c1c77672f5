package dev.sluice.cli;

import dev.sluice.dbt.DbtImport;
import dev.sluice.plan.Graph;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Problem;
import dev.sluice.project.ProjectHome;
import dev.sluice.project.ProjectOptions;
import dev.sluice.project.Spelling;
import dev.sluice.run.Workspace;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The {@code import} command. */
final class ImportCommand {
  private ImportCommand() {}

  static ExitCode execute(Arguments arguments, PrintStream out) throws IOException {
    String tool = arguments.one("tool").orElseThrow();
    if (!tool.equals("dbt")) {
      throw new InvalidProjectException(Spelling.unknown("tool", tool, List.of("dbt")));
    }
    Path folder = Path.of(arguments.needed("out", "import needs --out, the new project's folder."));
    if (arguments.has("project") || ProjectHome.isUri(arguments.one("out").orElseThrow())) {
      throw new InvalidProjectException(
          "import reads and writes folders of this machine, as in: sluice import dbt old --out"
              + " new");
    }
    DbtImport result =
        DbtImport.run(
            Path.of(arguments.one("folder").orElseThrow()), folder, ImportCommand::mistakes);
    out.print(result.notes());
    out.println(result.summary() + " The notes are in " + folder.resolve(DbtImport.NOTES) + ".");
    out.println(
        (result.needsMending() ? "Mend what is listed first. Then" : "Next")
            + ", in that folder, sluice plan checks the columns and sluice run builds the tables.");
    return ExitCode.OK;
  }

  /** All that can be found without a Spark session: keys, templates, syntax, names and cycles. */
  private static List<Problem> mistakes(Path folder) {
    try (Workspace workspace = new Workspace(ProjectOptions.of(folder))) {
      Graph graph = new Graph(workspace.project());
      return Stream.concat(
              graph.generalProblems().stream(),
              graph.order().stream().flatMap(name -> graph.problems(name).stream()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
