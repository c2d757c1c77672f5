package dev.sluice.project;

import static java.util.stream.Collectors.joining;

import com.typesafe.config.ConfigUtil;
import java.util.List;
import java.util.regex.Pattern;

/** Spells text so that HOCON reads it back as that text. */
public final class Hocon {
  private static final Pattern PLAIN =
      Pattern.compile("(?!true|false|null|include)[A-Za-z_][\\w-]*");

  private Hocon() {}

  public static String value(String text) {
    return PLAIN.matcher(text).matches() ? text : ConfigUtil.quoteString(text);
  }

  /** One value alone, or a list. */
  public static String values(List<String> texts) {
    return texts.size() == 1
        ? value(texts.get(0))
        : texts.stream().map(Hocon::value).collect(joining(", ", "[", "]"));
  }

  public static String comment(String text) {
    return "# " + oneLine(text);
  }

  public static String oneLine(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
  }
}
