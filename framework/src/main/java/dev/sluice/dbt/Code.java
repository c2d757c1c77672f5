package dev.sluice.dbt;

import dev.sluice.project.Mistake;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Recognises and writes the code within Jinja's tags. */
final class Code {
  private static final String NAME = "\\s*['\"]([^'\"]+)['\"]\\s*";

  /** A {@code ref} or {@code source} with constant names: the function, one name, maybe another. */
  static final Pattern TABLE =
      Pattern.compile("(?<![\\w.])(ref|source)\\s*\\(" + NAME + "(?:," + NAME + ")?(?:,\\s*)?\\)");

  private static final Pattern TEXT =
      Pattern.compile("(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"");
  private static final Pattern BARE_CALL =
      Pattern.compile("(?s)\\s*(env_var|ref|var|source)\\s*\\(.+\\)\\s*");

  private Code() {}

  /** The code with spaces in the place of its quoted texts. */
  static String withoutText(String code) {
    return TEXT.matcher(code).replaceAll(text -> " ".repeat(text.group().length()));
  }

  static boolean isIdentifier(String text) {
    return text.matches("[A-Za-z_]\\w*");
  }

  /** The code of a text that is one {@code {{ … }}} and nothing else. */
  static Optional<String> soleExpression(Value value) {
    String text = value.content() instanceof String written ? written.strip() : "";
    return new Script(value.origin(), text)
        .tags().stream()
            .filter(tag -> !tag.statement() && tag.start() == 0 && tag.end() == text.length())
            .map(Script.Tag::code)
            .findFirst();
  }

  /** Whether dbt takes a test's argument as it is written. */
  static boolean isConstant(Value value) {
    return !value.isTemplate() && !BARE_CALL.matcher(value.text()).matches();
  }

  /**
   * A test's argument as an expression.
   *
   * @throws Mistake if it holds a statement
   */
  static String expression(Value value) {
    if (value.isMap()) {
      return value.entries().entrySet().stream()
          .map(entry -> quoted(entry.getKey()) + ": " + expression(entry.getValue()))
          .collect(Collectors.joining(", ", "{", " }"));
    } else if (value.isList()) {
      return value.items().stream()
          .map(Code::expression)
          .collect(Collectors.joining(", ", "[", "]"));
    } else if (!(value.content() instanceof String)) {
      return value.isNull() ? "none" : value.text();
    }
    return BARE_CALL.matcher(value.text()).matches()
        ? value.text().strip()
        : soleExpression(value).map(String::strip).orElseGet(() -> concatenation(value));
  }

  static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
  }

  private static String concatenation(Value value) {
    String text = value.text();
    StringBuilder code = new StringBuilder();
    int from = 0;
    for (Script.Tag tag : new Script(value.origin(), text).tags()) {
      if (tag.statement()) {
        throw new Mistake(value.origin(), "an argument holds a Jinja statement.");
      }
      code.append(quoted(text.substring(from, tag.start())));
      code.append(" ~ (").append(tag.code().strip()).append(") ~ ");
      from = tag.end();
    }
    return code + quoted(text.substring(from));
  }
}
