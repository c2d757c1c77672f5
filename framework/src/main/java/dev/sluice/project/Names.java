package dev.sluice.project;

import java.util.Comparator;
import java.util.regex.Pattern;

/** The order in which people number files and folders. */
public final class Names {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final int DIGITS = 24;

  /** Numbers are compared by value, so that 10 follows 9. */
  public static final Comparator<String> ORDER =
      Comparator.comparing(Names::padded).thenComparing(Comparator.naturalOrder());

  private Names() {}

  private static String padded(String name) {
    return NUMBER
        .matcher(name)
        .replaceAll(
            number -> "0".repeat(Math.max(0, DIGITS - number.group().length())) + number.group());
  }
}
