package dev.sluice.testkit;

import static java.util.stream.Collectors.joining;

import dev.sluice.report.TextTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares two tables with the same columns as multisets of rows. */
final class Difference {
  private static final int MOST_LINES = 20;

  private Difference() {}

  /**
   * How the rows found differ from those expected; nothing if they do not.
   *
   * @param key rows that agree in these columns are compared cell by cell, if both tables have them
   */
  static List<String> between(Rows expected, Rows found, List<String> key) {
    List<List<Optional<String>>> missing = without(expected, found);
    List<List<Optional<String>>> extra = without(found, expected);
    List<String> columns = expected.columns();
    List<Integer> positions =
        key.stream()
            .flatMap(name ->
                IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).equalsIgnoreCase(name))
                    .boxed())
            .toList();
    List<String> lines = new ArrayList<>();
    if (!key.isEmpty() && positions.size() == key.size()) {
      Function<List<Optional<String>>, String> identity =
          row ->
              positions.stream()
                  .map(i -> columns.get(i) + "=" + shown(row.get(i)))
                  .collect(joining(", "));
      Map<String, List<List<Optional<String>>>> others =
          extra.stream().collect(Collectors.groupingBy(identity));
      for (List<Optional<String>> row : List.copyOf(missing)) {
        List<List<Optional<String>>> partners = others.getOrDefault(identity.apply(row), List.of());
        if (partners.size() == 1 && extra.remove(partners.get(0))) {
          missing.remove(row);
          lines.add(
              "differs  "
                  + identity.apply(row)
                  + ": "
                  + IntStream.range(0, row.size())
                      .filter(i -> !row.get(i).equals(partners.get(0).get(i)))
                      .mapToObj(i ->
                          columns.get(i)
                              + " is "
                              + shown(partners.get(0).get(i))
                              + ", expected "
                              + shown(row.get(i)))
                      .collect(joining("; ")));
        }
      }
    }
    if (!missing.isEmpty() || !extra.isEmpty()) {
      List<List<String>> table =
          new ArrayList<>(List.of(Stream.concat(Stream.of(""), columns.stream()).toList()));
      missing.forEach(row -> table.add(labelled("missing", row)));
      extra.forEach(row -> table.add(labelled("extra", row)));
      lines.addAll(TextTable.lines(table));
    }
    return lines.size() <= MOST_LINES
        ? lines
        : Stream.concat(
                lines.stream().limit(MOST_LINES),
                Stream.of("and " + (lines.size() - MOST_LINES) + " more"))
            .toList();
  }

  private static List<List<Optional<String>>> without(Rows rows, Rows others) {
    Map<List<Optional<String>>, Integer> copies = new HashMap<>();
    others.cells().forEach(row -> copies.merge(row, 1, Integer::sum));
    return rows.cells().stream()
        .filter(row -> copies.merge(row, -1, Integer::sum) < 0)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static List<String> labelled(String label, List<Optional<String>> row) {
    return Stream.concat(Stream.of(label), row.stream().map(Difference::shown)).toList();
  }

  private static String shown(Optional<String> cell) {
    return cell.map(text ->
            text.isEmpty() || text.equals("NULL") || !text.equals(text.strip())
                ? "\"" + text + "\""
                : text)
        .orElse("NULL");
  }
}
