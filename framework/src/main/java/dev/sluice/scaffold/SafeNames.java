package dev.sluice.scaffold;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Makes names that SQL takes without quotes, and that differ from each other. */
final class SafeNames {
  private static final int LONGEST = 100;

  /** What Spark would not read as a column in a plain SELECT. */
  private static final Set<String> KEYWORDS =
      Set.of("all", "case", "distinct", "false", "from", "not", "null", "select", "true", "where");

  /** Letters that are no plain letter with an accent. */
  private static final Map<String, String> LETTERS =
      Map.of("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "%", " pct ");

  private final Set<String> taken = new HashSet<>();

  /** The text in snake case. It is empty if the text has no Latin letter or digit. */
  static String words(String text) {
    String words =
        Normalizer.normalize(text, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .replaceAll("(?<=[a-z])(?=[A-Z])", "_")
            .toLowerCase(Locale.ROOT);
    for (Map.Entry<String, String> letter : LETTERS.entrySet()) {
      words = words.replace(letter.getKey(), letter.getValue());
    }
    words = words.replaceAll("[^a-z0-9]+", "_");
    return words.substring(0, Math.min(words.length(), LONGEST)).replaceAll("^_|_$", "");
  }

  /** A name after the text, which leans on the noun where the text alone makes none. */
  static String of(String text, String noun) {
    String words = words(text);
    if (words.isEmpty()) {
      return noun;
    }
    return Character.isDigit(words.charAt(0)) || KEYWORDS.contains(words)
        ? noun + "_" + words
        : words;
  }

  /** A column's name that no earlier one has. */
  String column(String text) {
    return take(words(text).isEmpty() ? "col_" + (taken.size() + 1) : of(text, "col"), taken);
  }

  /** Adds a name to those taken, with a number if it is among them. */
  static String take(String stem, Set<String> taken) {
    String name = stem;
    for (int i = 2; !taken.add(name); i++) {
      name = stem + "_" + i;
    }
    return name;
  }
}
