package dev.sluice.schedule;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the secrets that a scheduler's files would show. */
final class PlainText {
  /** The name of a secret, but not of a keytab's path or a provider's class. */
  private static final String NAME =
      "[\\w.-]*(?:(?<![a-z])(?:pass|sig)|password|passwd|passphrase|pwd|secret|token|credentials?"
          + "|signature|(?:secret|access|account|api|private|encryption)[._-]?key"
          + "|account\\.key\\.[\\w.-]+)";

  /** As in {@code NAME=x}, {@code --NAME x} and a header. */
  private static final Pattern NAMED =
      Pattern.compile(
          "(?i)" + NAME + "(?==)|(?<!\\S)-" + NAME + "(?=\\s+(?!--)\\S)|authorization(?=:)");

  /** As in {@code user:password@host}, but no port before a path, and no image's digest. */
  private static final Pattern LOGIN =
      Pattern.compile("[^\\s/:@=]:(?!/|\\d+/)[^\\s@]*[^\\s@:]@(?!sha256:)[\\w\\[/]");

  private PlainText() {}

  /** What in some words looks like a secret, said without its value. */
  static Stream<String> secrets(List<String> words) {
    String line = String.join(" ", words);
    return Stream.concat(
        NAMED.matcher(line).results().map(name -> "\"" + name.group() + "\""),
        LOGIN.matcher(line).results().map(login -> "an address with user:password@"));
  }
}
