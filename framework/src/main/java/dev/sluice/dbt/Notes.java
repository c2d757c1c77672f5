package dev.sluice.dbt;

import dev.sluice.project.Origin;
import dev.sluice.project.Problem;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** All that the import could not carry over as it was. */
final class Notes {
  private static final Comparator<Origin> BY_PLACE =
      Comparator.comparing(Origin::file).thenComparingInt(Origin::line);

  private final Map<Kind, Set<Problem>> notes = new EnumMap<>(Kind.class);

  private enum Kind {
    FAULT("To mend, since Sluice refuses it as it is"),
    CHANGED("Converted, but not the same"),
    LEFT("Not converted");

    private final String heading;

    Kind(String heading) {
      this.heading = heading;
    }
  }

  /** Something that is in the new project, and does not run. */
  void fault(Origin origin, String message) {
    of(Kind.FAULT).add(new Problem(origin, message));
  }

  /** Something that runs, and may give another result than in dbt. */
  void changed(Origin origin, String message) {
    of(Kind.CHANGED).add(new Problem(origin, message));
  }

  /** Something that the new project lacks. */
  void left(Origin origin, String message) {
    of(Kind.LEFT).add(new Problem(origin, message));
  }

  boolean hasFaults() {
    return !of(Kind.FAULT).isEmpty();
  }

  boolean hasFaultAt(Origin origin) {
    return of(Kind.FAULT).stream().anyMatch(note -> note.origin().equals(origin));
  }

  /** A paragraph for each kind, in the order of files and lines. */
  String text() {
    StringBuilder text = new StringBuilder();
    for (Kind kind : Kind.values()) {
      if (!of(kind).isEmpty()) {
        text.append(kind.heading).append(":\n");
        of(kind).stream()
            .sorted(Comparator.comparing(Problem::origin, BY_PLACE))
            .forEach(note -> text.append("  ").append(note).append('\n'));
        text.append('\n');
      }
    }
    return text.toString();
  }

  private Set<Problem> of(Kind kind) {
    return notes.computeIfAbsent(kind, absent -> new LinkedHashSet<>());
  }
}
