package dev.sluice.read;

import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows below a CSV header. After a broken quote nothing can be trusted. */
final class CsvRecords implements RecordReader {
  private final Reader text;
  private final CsvHeader header;
  private final String[] nulls;
  private final LongFunction<String> place;
  private final CsvRow row;
  private final Iterator<CsvRow> rows;
  private final int[] cells;
  private final Field.Match[] fields;
  private boolean atHeader;
  private @Nullable String damage;

  /**
   * Reads text that starts at a row.
   *
   * @param atHeader that row is the header
   * @param place words where a line of the text, counted from 1, lies in the file
   */
  CsvRecords(
      Reader text,
      CsvHeader header,
      boolean atHeader,
      List<String> nulls,
      LongFunction<String> place,
      Field root)
      throws IOException {
    this.text = text;
    this.header = header;
    this.atHeader = atHeader;
    this.nulls = nulls.toArray(String[]::new);
    this.place = place;
    this.row = new CsvRow(header.dialect());
    this.rows = header.dialect().parser().build(row, text).iterator();
    List<String> names = header.names();
    this.cells =
        IntStream.range(0, names.size())
            .filter(i -> !names.get(i).isBlank() && !root.match(names.get(i)).isEmpty())
            .toArray();
    this.fields =
        Arrays.stream(cells).mapToObj(i -> root.match(names.get(i))).toArray(Field.Match[]::new);
    Set<String> used = new HashSet<>();
    for (int cell : cells) {
      String name = names.get(cell);
      // Names that differ only in case are told apart if the job spells one of them exactly.
      boolean exact =
          names.stream()
              .anyMatch(other ->
                  Field.loosely(other).equals(Field.loosely(name))
                      && root.match(other).exact() != null);
      if (!used.add(exact ? name.strip() : Field.loosely(name))) {
        throw new IOException(
            "its header has \""
                + names.get(cell).strip()
                + "\" twice. Name the columns with the source's header, and pass over this row with"
                + " skip-rows");
      }
    }
  }

  @Override
  public boolean next() throws IOException {
    int width = header.names().size();
    do {
      if (!advance()) {
        return false;
      }
    } while (isHeader() || (row.isBlankFrom(0) && !(width == 1 && row.isQuoted(0))));
    damage = null;
    if (!row.isBlankFrom(width)) {
      damage =
          place.apply(row.line())
              + " has "
              + row.getFieldCount()
              + " cells, and the header has "
              + width
              + ". A cell that holds the separator needs quotes";
      return true;
    }
    for (int i = 0; i < cells.length; i++) {
      row.bind(cells[i], fields[i], nulls);
    }
    return true;
  }

  @Override
  public boolean suggestsDecimalCommas() {
    return header.dialect().separator() == ';';
  }

  @Override
  public @Nullable String damage() {
    return damage;
  }

  @Override
  public String raw() {
    return row.raw();
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  /** Files that were joined end to end repeat their header, with its byte order mark. */
  private boolean isHeader() {
    if (atHeader) {
      atHeader = false;
      return true;
    }
    List<String> names = header.names();
    for (int i = names.size() - 1; i > 0; i--) {
      if (!row.holds(i, names.get(i))) {
        return false;
      }
    }
    return names.size() > 1 && row.text(0).replaceAll("[\uFEFF\"]", "").equals(names.get(0));
  }

  private boolean advance() throws IOException {
    try {
      return rows.hasNext() && rows.next() != null;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      if (e.getCause() instanceof UncheckedIOException limit) {
        throw limit.getCause();
      }
      String message = String.valueOf(e.getMessage());
      String cause;
      if (message.startsWith("Unclosed")) {
        cause = " opens a quote that is never closed";
      } else if (message.startsWith("Unexpected character")) {
        cause =
            " has text after a closing quote, or a quote that is not closed. Quotes inside a cell"
                + " are doubled; if the file does not quote cells, set quote = none";
      } else if (message.startsWith("The maximum buffer")) {
        cause = " opens a quote that is never closed, or " + Limits.recordTooLarge().getMessage();
      } else {
        throw e;
      }
      throw new IOException("the row at " + place.apply(row.line()) + cause, e);
    }
  }
}
