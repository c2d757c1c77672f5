package dev.sluice.dbt;

import dev.sluice.project.Brackets;
import dev.sluice.project.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A text with Jinja in it. Edits keep every line where it is, so that a mistake in the new project
 * can be traced to the old one.
 *
 * @param origin where the text starts
 */
record Script(Origin origin, String text) {
  private static final Pattern OPENING =
      Pattern.compile(
          "(?s)\\{#.*?#}|\\{%[-+]?\\s*raw\\s*-?%}.*?\\{%[-+]?\\s*endraw\\s*-?%}|\\{([{%])[-+]?");
  private static final Pattern COMMENT = Pattern.compile("(?s)\\{#.*?#}");
  private static final Pattern WORD = Pattern.compile("\\s*(\\w*)");

  /**
   * A {@code {{ … }}} or a statement.
   *
   * @param inner where its code starts
   */
  record Tag(int start, int end, int inner, String code, boolean statement) {
    /** The first word of a statement, or nothing. */
    String keyword() {
      Matcher word = WORD.matcher(code);
      return statement && word.lookingAt() ? word.group(1) : "";
    }
  }

  /**
   * What lies between a statement and its end.
   *
   * @param name the word after the keyword
   */
  record Block(String name, Tag opening, Tag closing, Script body) {}

  /** The tags, without those in comments and raw blocks. */
  List<Tag> tags() {
    List<Tag> tags = new ArrayList<>();
    Matcher opening = OPENING.matcher(text);
    int from = 0;
    while (from < text.length() && opening.find(from)) {
      from = opening.end();
      if (opening.group(1) != null) {
        boolean statement = opening.group(1).equals("%");
        int closing = Brackets.find(text, from, statement ? "%}" : "}}");
        if (closing < text.length()) {
          String code = text.substring(from, closing).replaceFirst("-\\z", "");
          tags.add(new Tag(opening.start(), closing + 2, from, code, statement));
          from = closing + 2;
        }
      }
    }
    return tags;
  }

  /** The blocks of a kind that cannot be nested, such as macros. */
  List<Block> blocks(String keyword) {
    List<Block> blocks = new ArrayList<>();
    Tag opening = null;
    for (Tag tag : tags()) {
      if (tag.keyword().equals(keyword)) {
        opening = tag;
      } else if (opening != null && tag.keyword().equals("end" + keyword)) {
        Script body = new Script(at(opening.end()), text.substring(opening.end(), tag.start()));
        String name = opening.code().replaceFirst("(?s)\\s*\\w+\\s*(\\w*).*", "$1");
        blocks.add(new Block(name, opening, tag, body));
        opening = null;
      }
    }
    return blocks;
  }

  /** The text with spaces in the place of its Jinja. */
  String sql() {
    StringBuilder sql =
        new StringBuilder(
            COMMENT.matcher(text).replaceAll(note -> " ".repeat(note.group().length())));
    tags().forEach(tag -> sql.replace(tag.start(), tag.end(), " ".repeat(tag.end() - tag.start())));
    return sql.toString();
  }

  Origin at(int offset) {
    return new Origin(origin.file(), origin.line() + breaks(text.substring(0, offset)));
  }

  /** With another text in the place of a part, followed by the line breaks that it has fewer. */
  Script replace(int start, int end, String other) {
    return new Script(
        origin,
        text.substring(0, start) + padded(other, text.substring(start, end)) + text.substring(end));
  }

  Script without(Block block) {
    return replace(block.opening().start(), block.closing().end(), "");
  }

  Script withBody(Block block, Script body) {
    int start = block.opening().end();
    return replace(start, start + block.body().text().length(), body.text());
  }

  /** With the code of each tag replaced. */
  Script mapCode(Function<Tag, String> code) {
    Script edited = this;
    List<Tag> tags = tags();
    for (int i = tags.size() - 1; i >= 0; i--) {
      Tag tag = tags.get(i);
      edited = edited.replace(tag.inner(), tag.inner() + tag.code().length(), code.apply(tag));
    }
    return edited;
  }

  /** Without the blank lines at its start and end. */
  Script trimmed() {
    int start = text.lastIndexOf('\n', text.length() - text.stripLeading().length()) + 1;
    return new Script(at(start), text.substring(start).stripTrailing() + "\n");
  }

  /** A replacement that has as many lines as what it replaces. */
  static String padded(String replacement, String original) {
    return replacement + "\n".repeat(Math.max(0, breaks(original) - breaks(replacement)));
  }

  private static int breaks(String text) {
    return (int) text.chars().filter(c -> c == '\n').count();
  }
}
