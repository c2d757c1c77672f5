package dev.sluice.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Lines up rows of text for a terminal. */
public final class TextTable {
  private TextTable() {}

  public static List<String> lines(List<List<String>> rows) {
    List<List<String>> cells =
        rows.stream().map(row -> row.stream().map(TextTable::printable).toList()).toList();
    int[] widths =
        IntStream.range(0, cells.isEmpty() ? 0 : cells.get(0).size())
            .map(i -> cells.stream().mapToInt(row -> row.get(i).length()).max().orElse(0))
            .toArray();
    return cells.stream()
        .map(row ->
            IntStream.range(0, widths.length)
                .mapToObj(i -> row.get(i) + " ".repeat(widths[i] - row.get(i).length()))
                .collect(joining("  "))
                .stripTrailing())
        .toList();
  }

  /** Control characters in data must neither break the layout nor command the terminal. */
  public static String printable(String text) {
    return text.replace("\n", "\\n")
        .replace("\t", "\\t")
        .replace("\r", "\\r")
        .replaceAll("\\p{Cc}", "\uFFFD");
  }
}
