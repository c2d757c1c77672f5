package dev.sluice.read;

import static java.util.stream.Collectors.toSet;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The row of a CSV file that names its columns.
 *
 * @param line the number of lines before it
 * @param names up to the last one that is not empty
 */
record CsvHeader(CsvDialect dialect, int line, List<String> names) {
  /** How much of a file is searched. */
  static final int HEAD = 256 << 10;

  private static final int ROWS_SEARCHED = 100;

  /** A row that may be the header, and how many of the wanted fields it holds. */
  private record Candidate(CsvHeader header, long score) {}

  /**
   * The first of the rows that hold most of the wanted fields, or if none is wanted, the first that
   * is shaped like the rows below it. Nothing if the text has no row.
   *
   * @param first only the first row may be the header
   */
  static Optional<CsvHeader> find(
      String head, List<CsvDialect> dialects, List<String> wanted, boolean first)
      throws IOException {
    if (wanted.isEmpty()) {
      return byShape(head, dialects, first);
    }
    Set<String> keys = wanted.stream().map(Field::loosely).collect(toSet());
    List<Candidate> candidates = new ArrayList<>();
    for (CsvDialect dialect : dialects) {
      Iterator<CsvHeader> rows = rows(head, dialect).limit(first ? 1 : ROWS_SEARCHED).iterator();
      long score = 0;
      while (score < keys.size() && rows.hasNext()) {
        CsvHeader row = rows.next();
        score = row.names.stream().map(Field::loosely).filter(keys::contains).distinct().count();
        if (score == keys.size() && row.line == 0) {
          return Optional.of(row);
        }
        candidates.add(new Candidate(row, score));
      }
    }
    Optional<Candidate> best =
        candidates.stream()
            .min(
                Comparator.comparingLong((Candidate row) -> -row.score)
                    .thenComparingInt(row -> row.header.line));
    if (best.isPresent() && best.get().score == 0) {
      Cell row = new Cell();
      CsvHeader top = best.get().header;
      row.set(Cell.Kind.TEXT, String.join(String.valueOf(top.dialect.separator()), top.names));
      throw new IOException(
          "it has no header that holds "
              + String.join(", ", wanted)
              + ". Its first row is "
              + row.quoted().replace("\0", "\\0")
              + ". The source's header, separator, skip-rows and encoding describe other layouts");
    }
    for (Candidate earlier : candidates) {
      CsvHeader found = best.orElseThrow().header;
      if (earlier.score > 0
          && earlier.header.dialect.equals(found.dialect)
          && earlier.header.line < found.line - 1
          && earlier.header.names.size() >= found.names.size()) {
        throw new IOException(
            "lines "
                + (earlier.header.line + 1)
                + " and "
                + (found.line + 1)
                + " both look like its header. Split the file, or pass over the first part with"
                + " skip-rows");
      }
    }
    return best.map(Candidate::header);
  }

  /**
   * The header of a file that has none and starts with this row: the given names, or else {@code
   * _c0} and so on for as many cells as the row has.
   */
  CsvHeader standIn(String head, List<String> given) {
    CsvDialect plain = new CsvDialect(dialect.separator(), dialect.quote());
    int cells = records(head, plain).findFirst().orElseThrow().getFieldCount();
    return new CsvHeader(
        plain,
        0,
        given.isEmpty() ? IntStream.range(0, cells).mapToObj(i -> "_c" + i).toList() : given);
  }

  /** Title rows are narrow, and the right separator gives every row the same number of cells. */
  private static Optional<CsvHeader> byShape(String head, List<CsvDialect> dialects, boolean first)
      throws IOException {
    List<Candidate> candidates = new ArrayList<>();
    for (CsvDialect dialect : dialects) {
      List<CsvRecord> rows = records(head, dialect).limit(ROWS_SEARCHED).toList();
      int[] widths = rows.stream().mapToInt(CsvHeader::width).sorted().toArray();
      rows.stream()
          .filter(row -> first || 2 * width(row) > widths[(widths.length - 1) / 2])
          .findFirst()
          // A row of numbers is data, however narrow the row above it is.
          .map(row ->
              row.getFields().stream().allMatch(cell -> cell.matches("[\\d\\s.,+-]*"))
                  ? rows.get(0)
                  : row)
          .ifPresent(header ->
              candidates.add(
                  new Candidate(
                      of(dialect, header),
                      rows.stream()
                          .filter(row -> width(header) > 1)
                          .filter(row -> row.getFieldCount() == header.getFieldCount())
                          .count())));
    }
    long most = candidates.stream().mapToLong(Candidate::score).max().orElse(0);
    if (most > 0 && candidates.stream().filter(row -> row.score == most).count() > 1) {
      throw new IOException(
          "more than one separator gives all its rows the same number of cells. Name the right one"
              + " with the source's separator");
    }
    return candidates.stream()
        .min(
            Comparator.comparingLong((Candidate row) -> -row.score)
                .thenComparingInt(row -> -row.header.names.size()))
        .map(Candidate::header);
  }

  private static Stream<CsvHeader> rows(String head, CsvDialect dialect) {
    return records(head, dialect).map(row -> of(dialect, row));
  }

  /** The rows that are not empty. Titles are no CSV, and the head may end anywhere. */
  @SuppressWarnings(
      "removal") // The parser has no other way to get past a title such as "Q1" sales.
  private static Stream<CsvRecord> records(String head, CsvDialect dialect) {
    return dialect
        .parser()
        .allowUnclosedQuote(true)
        .allowExtraCharsAfterClosingQuote(true)
        .ofCsvRecord(new StringReader(head))
        .stream()
        .filter(row -> width(row) > 0);
  }

  private static CsvHeader of(CsvDialect dialect, CsvRecord row) {
    List<String> names = row.getFields().subList(0, width(row));
    boolean spaced =
        names.size() > 1 && names.stream().skip(1).allMatch(name -> name.matches(" \\S(.*\\S)?"));
    return new CsvHeader(
        new CsvDialect(dialect.separator(), dialect.quote(), spaced),
        (int) row.getStartingLineNumber() - 1,
        spaced
            ? names.stream().map(name -> unquoted(name.strip(), dialect.quote())).toList()
            : names);
  }

  private static String unquoted(String name, char quote) {
    boolean quoted =
        name.length() > 1 && name.charAt(0) == quote && name.charAt(name.length() - 1) == quote;
    return quoted ? name.substring(1, name.length() - 1) : name;
  }

  private static int width(CsvRecord row) {
    int width = row.getFieldCount();
    while (width > 0 && row.getField(width - 1).isBlank()) {
      width--;
    }
    return width;
  }
}
