package dev.sluice.read;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values among a source's settings that must not be shown. */
public final class Secrets implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String NAME = "(?i)pass|pwd|secret|token|key|credential|auth";
  private static final Pattern SECRET_NAME = Pattern.compile(NAME + "|ur[il]");
  private static final Pattern IN_URL =
      Pattern.compile("(?:" + NAME + ")[\\w.-]*=([^&;]+)|//[^/:@]*:(.+)@|:\\w+/([^/]+)@");

  private static final java.util.logging.Logger POSTGRESQL_LOG =
      java.util.logging.Logger.getLogger("org.postgresql");

  private final List<String> values;

  /** Settings are secret by their name. Of a URL, so are the passwords in it on their own. */
  public Secrets(Map<String, String> settings) {
    this.values =
        settings.entrySet().stream()
            .filter(setting -> SECRET_NAME.matcher(setting.getKey()).find())
            .map(Map.Entry::getValue)
            .flatMap(value -> Stream.concat(Stream.of(value), inside(value)))
            .filter(value -> !value.isEmpty())
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  /** PostgreSQL's driver would print a URL that it cannot parse, password and all. */
  public static void silenceDrivers() {
    POSTGRESQL_LOG.setLevel(java.util.logging.Level.OFF);
  }

  private static Stream<String> inside(String url) {
    return IN_URL
        .matcher(url)
        .results()
        .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3)))
        .filter(Objects::nonNull);
  }

  public String hide(String message) {
    String hidden = message;
    for (String value : values) {
      hidden = hidden.replace(value, "***");
    }
    return hidden;
  }
}
