package dev.sluice.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.project.Span;
import dev.sluice.report.Entries;
import dev.sluice.report.TextReport;
import dev.sluice.run.Chronicle;
import dev.sluice.run.Ownership;
import dev.sluice.run.Upkeep;
import dev.sluice.run.Workspace;
import java.io.PrintStream;
import java.util.List;

/** The commands that look after a warehouse and print no report of jobs. */
final class UpkeepCommands {
  private static final int RUNS_LISTED = 20;
  private static final int RUNS_KEPT = 10;

  private UpkeepCommands() {}

  static Upkeep upkeep(Arguments arguments) {
    return new Upkeep(
        arguments.has("dry-run"),
        span(arguments, "keep", "7d"),
        arguments.number("keep-runs").orElse(RUNS_KEPT),
        span(arguments, "orphans-after", "3d"));
  }

  static ExitCode history(Workspace workspace, Arguments arguments, PrintStream out) {
    List<ObjectNode> entries =
        Chronicle.of(
            workspace, arguments.one("subject"), arguments.number("limit").orElse(RUNS_LISTED));
    out.println(
        arguments.has("json")
            ? Entries.json(entries)
            : entries.isEmpty()
                ? "Nothing has run yet."
                : String.join("\n", Entries.text(entries)));
    return ExitCode.OK;
  }

  static ExitCode claim(Workspace workspace, Arguments arguments, PrintStream out) {
    List<String> claimed = Ownership.claim(workspace, arguments.selection());
    claimed.forEach(out::println);
    out.println(
        claimed.isEmpty()
            ? "No table belongs to another."
            : "Claimed " + TextReport.count(claimed.size(), "table") + ".");
    return ExitCode.OK;
  }

  static ExitCode relocate(Workspace workspace, PrintStream out) {
    out.println(
        Ownership.relocate(workspace)
            .map(former -> "The warehouse no longer points to " + former + ".")
            .orElse("The warehouse has not moved."));
    return ExitCode.OK;
  }

  private static Span span(Arguments arguments, String option, String usual) {
    return arguments
        .parsed(option, "a length of time such as " + usual, Span::parse)
        .orElse(Span.parse(usual));
  }
}
