package dev.sluice.cli;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Spelling;
import dev.sluice.read.WholeFile;
import dev.sluice.run.Workspace;
import dev.sluice.schedule.AirflowDag;
import dev.sluice.schedule.OozieApplication;
import dev.sluice.schedule.Pipeline;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The {@code generate} command. */
final class GenerateCommand {
  private static final Map<String, Function<Pipeline, Map<String, String>>> SCHEDULERS =
      Map.of("airflow", AirflowDag::files, "oozie", OozieApplication::files);

  private GenerateCommand() {}

  static ExitCode execute(Workspace workspace, Arguments arguments, PrintStream out)
      throws IOException {
    String scheduler = arguments.one("scheduler").orElseThrow();
    Function<Pipeline, Map<String, String>> generator = SCHEDULERS.get(scheduler);
    if (generator == null) {
      throw new InvalidProjectException(
          Spelling.unknown("scheduler", scheduler, SCHEDULERS.keySet()));
    }
    Path folder = Path.of(arguments.needed("out", "generate needs --out, the folder to write to."));
    Pipeline pipeline = Pipeline.of(workspace.project(), arguments.all("var"));
    for (Map.Entry<String, String> file : new TreeMap<>(generator.apply(pipeline)).entrySet()) {
      // A scheduler may be watching the folder.
      WholeFile.replace(
          folder.toAbsolutePath().toString(), file.getKey(), file.getValue(), workspace.hadoop());
      out.println(folder.resolve(file.getKey()));
    }
    return ExitCode.OK;
  }
}
