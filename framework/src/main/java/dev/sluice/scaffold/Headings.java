package dev.sluice.scaffold;

import dev.sluice.plan.RawFile;
import dev.sluice.read.Cell;
import dev.sluice.read.CsvFormat;
import dev.sluice.read.Records;
import dev.sluice.read.UnreadableInput;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** What the header of a CSV file needs before a job can read every row and column below it. */
final class Headings {
  private Headings() {}

  /**
   * The source with names of its own for the columns, if all files have one header that repeats a
   * name. Files whose headers differ are left for the reader to explain.
   */
  static SourceDraft distinct(SourceDraft source, List<String> remarks, Configuration hadoop) {
    CsvFormat format = (CsvFormat) source.format();
    CsvFormat.Heading first = heading(format, source.files().get(0), hadoop).orElse(null);
    if (first == null) {
      return source;
    }
    if (first.line() > 0) {
      remarks.add("Lines above the header are not read: " + first.line() + " in the first file.");
    }
    Set<String> names = new LinkedHashSet<>();
    boolean repeats = false;
    for (String cell : first.names()) {
      String stem = cell.isBlank() ? "col_" + (names.size() + 1) : cell.strip();
      repeats |= names.contains(stem);
      SafeNames.take(stem, names);
    }
    if (repeats
        && !source.settings().containsKey("skip-rows")
        && names.stream().allMatch(name -> name.lines().count() == 1)
        && source.files().stream()
            .allMatch(file -> heading(format, file, hadoop).orElse(first).equals(first))) {
      remarks.add("The header repeats a name, so the source names the columns by their places.");
      return source
          .with("skip-rows", List.of(String.valueOf(first.line() + 1)))
          .with("header", List.copyOf(names));
    }
    if (first.names().stream().anyMatch(String::isBlank)) {
      remarks.add("A column without a heading is not read. The source's header can name it.");
    }
    return source;
  }

  private static Optional<CsvFormat.Heading> heading(
      CsvFormat format, RawFile file, Configuration hadoop) {
    try {
      return format.heading(file, hadoop);
    } catch (IOException e) {
      throw new UnreadableInput(file, Records.describe(e));
    }
  }

  /** Whether each column of numbers or dates is also headed by one. Years may be headings. */
  static boolean areData(Sample sample, List<ColumnDraft> columns) {
    List<ColumnDraft> typed =
        columns.stream()
            .filter(column -> !column.has("string") && !sample.isFolderField(column.field()))
            .toList();
    boolean years =
        typed.size() > 1 && typed.stream().allMatch(column -> of(column).matches("(19|20)\\d\\d"));
    return !typed.isEmpty() && !years && typed.stream().allMatch(Headings::isHeadedByValue);
  }

  /** The heading without the number that tells it from its repeats. */
  private static String of(ColumnDraft column) {
    return column.field().spellings().get(0).replaceFirst("_\\d+$", "");
  }

  private static boolean isHeadedByValue(ColumnDraft column) {
    Cell heading = new Cell();
    heading.set(Cell.Kind.TEXT, of(column));
    PlainValues value = new PlainValues("", Optional.empty());
    value.add(heading, false, false);
    if (column.has("date") || column.has("timestamp")) {
      return value.mayBeDates();
    }
    return value.mayBeNumbersOrBooleans() || JsonParts.of(heading).isPresent();
  }
}
