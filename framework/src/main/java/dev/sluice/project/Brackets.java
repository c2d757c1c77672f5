package dev.sluice.project;

import java.util.ArrayList;
import java.util.List;

/** Finds the structure of a Jinja expression: what lies outside its quotes and brackets. */
public final class Brackets {
  private Brackets() {}

  /**
   * Where a text next stands outside quotes, and outside the brackets that open after the start.
   *
   * @return the length of the expression if it does not
   */
  public static int find(String expression, int start, String wanted) {
    int depth = 0;
    char quote = 0;
    int at = start;
    while (at < expression.length()) {
      char next = expression.charAt(at);
      if (quote != 0) {
        at += next == '\\' ? 1 : 0;
        quote = next == quote ? 0 : quote;
      } else if (depth <= 0 && expression.startsWith(wanted, at)) {
        return at;
      } else if (next == '\'' || next == '"') {
        quote = next;
      } else if ("([{".indexOf(next) >= 0) {
        depth++;
      } else if (")]}".indexOf(next) >= 0) {
        depth--;
      }
      at++;
    }
    return expression.length();
  }

  /** The parts between the commas of an argument list, with their white space. */
  public static List<String> arguments(String list) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (start < list.length() && !list.substring(start).isBlank()) {
      int end = find(list, start, ",");
      parts.add(list.substring(start, end));
      start = end + 1;
    }
    return parts;
  }
}
