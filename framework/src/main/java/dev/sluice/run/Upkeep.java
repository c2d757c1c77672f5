package dev.sluice.run;

import dev.sluice.project.Span;

/**
 * What the command line says about {@code maintain}.
 *
 * @param keep how long a version stays after it was replaced
 * @param keepRuns how many of a table's last writes can still be rolled back
 * @param orphansAfter how old a file that no version uses must be
 */
public record Upkeep(boolean dryRun, Span keep, int keepRuns, Span orphansAfter) {
  /** Words a change as done, or as what would be done. */
  String say(String done, String planned, String what) {
    return (dryRun ? "would " + planned : done) + " " + what;
  }
}
