package dev.sluice.project;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Words the message for a misspelt name. */
public final class Spelling {
  private static final int MOST_LISTED = 25;

  private Spelling() {}

  public static String unknown(String kind, String name, Collection<String> valid) {
    String message = "unknown " + kind + " \"" + name + "\".";
    List<String> qualified =
        valid.stream().filter(other -> other.endsWith("." + name)).sorted().toList();
    if (!qualified.isEmpty()) {
      return message + qualified.stream().collect(joining("\" or \"", " Did you mean \"", "\"?"));
    }
    Optional<String> nearest =
        valid.stream().sorted().min(Comparator.comparingInt(other -> distance(name, other)));
    if (nearest.isEmpty()) {
      return message;
    }
    boolean close = distance(name, nearest.get()) <= Math.max(2, name.length() / 2);
    return close || valid.size() > MOST_LISTED
        ? message + " Did you mean \"" + nearest.get() + "\"?"
        : message + " Expected one of " + valid.stream().sorted().collect(joining(", ")) + ".";
  }

  /** The constant as a project spells it: {@code ON_DELETE} is {@code on-delete}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static int distance(String one, String other) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
  }
}
