package dev.sluice.cli;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.ProjectHome;
import dev.sluice.project.ProjectReader;
import dev.sluice.read.HadoopSettings;
import dev.sluice.scaffold.ProjectFolder;
import dev.sluice.scaffold.Proposal;
import dev.sluice.scaffold.Starter;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code init} command. */
final class InitCommand {
  private InitCommand() {}

  static ExitCode execute(Arguments arguments, PrintStream out) throws IOException {
    String name = arguments.one("folder").orElseThrow();
    if (ProjectHome.isUri(name) || arguments.has("project")) {
      throw new InvalidProjectException(
          "init writes to the folder of this machine that follows it, as in: sluice init shop");
    }
    Path folder = Path.of(name);
    Optional<Proposal> proposal =
        arguments.one("from").map(from -> propose(folder, from, arguments));
    if (proposal.isEmpty() && arguments.has("set")) {
      throw new InvalidProjectException("--set goes with --from.");
    } else if (proposal.isEmpty() && ProjectReader.isProject(folder)) {
      throw new InvalidProjectException(
          name + " is a project already. To add a source to it, name the data with --from.");
    }
    new ProjectFolder(folder)
        .add(proposal.map(Proposal::files).orElseGet(Starter::example))
        .forEach(file -> out.println("wrote " + file));
    proposal.ifPresent(found -> out.println("\n" + String.join("\n", found.remarks())));
    String project = name.equals(".") ? "" : " -p " + quoted(name);
    String table = proposal.map(found -> "staged." + found.name()).orElse(Starter.RESULT);
    out.println("\nNext:");
    out.println("  sluice run" + project);
    out.println("  sluice query" + project + " \"select * from " + table + " limit 10\"");
    out.println(
        proposal.isEmpty()
            ? "  sluice test" + project
            : "  sluice profile" + project + " " + table);
    return ExitCode.OK;
  }

  private static Proposal propose(Path folder, String from, Arguments arguments) {
    Map<String, List<String>> settings = new LinkedHashMap<>();
    for (String setting : arguments.all("set")) {
      String[] parts = setting.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank()) {
        throw new InvalidProjectException("--set takes KEY=VALUE, such as encoding=windows-1252.");
      }
      settings.put(
          parts[0],
          parts[1].matches("\\[.+]")
              ? List.of(parts[1].substring(1, parts[1].length() - 1).strip().split("\\s*,\\s*", -1))
              : List.of(parts[1]));
    }
    return Proposal.of(
        folder.toAbsolutePath().normalize(),
        ProjectHome.of(Path.of("")).locate(from),
        settings,
        HadoopSettings.of(Map.of()));
  }

  private static String quoted(String word) {
    return word.matches("[\\w./-]+") ? word : Completion.quoted(word);
  }
}
