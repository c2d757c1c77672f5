package dev.sluice.run;

import dev.sluice.project.Span;
import dev.sluice.report.TextReport;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the command line says about {@code maintain}.
 *
 * @param keep how long a version stays after it was replaced
 * @param keepRuns how many of a table's last writes can still be rolled back
 * @param orphansAfter how old a file that no version uses must be
 */
public record Upkeep(boolean dryRun, Span keep, int keepRuns, Span orphansAfter) {
  private static final int NAMED = 3;

  /** Words a change to so many things, if there are any, as done or as what would be done. */
  Optional<String> say(String done, String planned, long number, String noun) {
    return Optional.of(words(done, planned, TextReport.count(number, noun)))
        .filter(text -> number > 0);
  }

  /** Likewise, naming the first few. */
  Optional<String> say(String done, String planned, Stream<String> names, String noun) {
    List<String> sorted = names.sorted().toList();
    return Optional.of(words(done, planned, TextReport.listed(sorted, noun, NAMED)))
        .filter(text -> !sorted.isEmpty());
  }

  private String words(String done, String planned, String what) {
    return (dryRun ? "would " + planned : done) + " " + what;
  }
}
