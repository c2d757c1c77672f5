package dev.sluice.scaffold;

import java.util.List;

/**
 * How a column is to be read.
 *
 * @param settings what the type needs besides, as HOCON
 * @param remark what the user should know about the choice, or nothing
 */
record Typing(String type, List<String> settings, String remark) {
  static final Typing TEXT = of("string");

  static Typing of(String type, String... settings) {
    return new Typing(type, List.of(settings), "");
  }

  static Typing text(String reason) {
    return new Typing(TEXT.type, List.of(), "stays text: " + reason);
  }

  /** The type within an array or a struct, where it has no settings of its own. */
  String inner() {
    return settings.isEmpty() ? type : TEXT.type;
  }
}
