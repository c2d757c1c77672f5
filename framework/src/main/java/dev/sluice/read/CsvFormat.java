package dev.sluice.read;

import static java.util.stream.Collectors.joining;

import dev.sluice.plan.RawFile;
import dev.sluice.project.DecimalMark;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.SequenceReader;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Text with a separator between cells. Each file has its own separator and header. */
public final class CsvFormat implements FileFormat {
  private static final long serialVersionUID = 1;
  private static final List<String> NO = List.of("false", "no", "off");
  private static final List<String> YES = List.of("true", "yes", "on");

  private final RawText text;
  private final String separators;
  private final char quote;
  private final boolean hasHeader;
  private final List<String> givenNames;
  private final int skipRows;
  private final boolean searchesHeader;
  private final List<String> nulls;
  private final @Nullable DecimalMark decimalMark;

  /**
   * The row that a file's shape shows to be its header.
   *
   * @param line the number of lines before it, besides those that the source skips
   */
  public record Heading(int line, List<String> names) {}

  CsvFormat(Section source) {
    this.text = RawText.read(source);
    this.separators =
        source.parsed("separator", CsvFormat::character).map(String::valueOf).orElse(",;\t|");
    this.quote =
        source
            .parsed("quote", name -> name.equals("none") ? CsvDialect.NO_QUOTE : character(name))
            .orElse('"');
    if (separators.indexOf(quote) >= 0) {
      source.problem("separator", "the separator and the quote must differ.");
    }
    List<String> header = Located.texts(source.list("header"));
    this.hasHeader = header.isEmpty() || (header.size() == 1 && YES.contains(header.get(0)));
    this.givenNames =
        hasHeader || (header.size() == 1 && NO.contains(header.get(0))) ? List.of() : header;
    this.skipRows = source.count("skip-rows").orElse(0);
    this.searchesHeader = hasHeader && !source.has("skip-rows");
    this.nulls = Located.texts(source.list("nulls"));
    this.decimalMark = DecimalMark.read(source).orElse(null);
  }

  private static char character(String text) {
    if (text.equals("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (!text.matches("[^\r\n]") || text.length() > 1) {
      throw new IllegalArgumentException("expected one character or tab, found \"" + text + "\"");
    }
    return text.charAt(0);
  }

  @Override
  public String definition() {
    return Stream.of(
            separators, quote, hasHeader, givenNames, skipRows, searchesHeader, nulls, decimalMark)
        .map(String::valueOf)
        .collect(joining(" ", "csv ", text.definition()));
  }

  @Override
  public boolean splittable(RawFile file) {
    return text.splittable(file)
        && separators.charAt(0) < 0x80
        && (quote < 0x80 || quote == CsvDialect.NO_QUOTE);
  }

  @Override
  public Optional<DecimalMark> decimalMark() {
    return Optional.ofNullable(decimalMark);
  }

  @Override
  public RecordReader open(Split split, Field root, Configuration hadoop) throws IOException {
    BufferedReader file = text.openUnmarked(Split.whole(split.file()), hadoop);
    try {
      String head = head(file);
      Optional<CsvHeader> found = header(head, root);
      if (found.isEmpty()) {
        file.close();
        return RecordReader.empty();
      }
      CsvHeader header = found.get();
      int skipped = skipRows + header.line();
      boolean first = split.start() == 0;
      if (split.isWhole()) {
        file = skip(new BufferedReader(joined(head, file)), header.line());
      } else {
        file.close();
        file =
            first ? text.openUnmarked(split, hadoop) : new BufferedReader(text.open(split, hadoop));
        skip(file, first ? skipped : 0);
      }
      return new CsvRecords(
          file,
          header,
          first && hasHeader,
          nulls,
          line ->
              first ? "line " + (skipped + line) : "line " + line + " after byte " + split.start(),
          root);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public StructType columns(Split split, Configuration hadoop) throws IOException {
    return FileFormat.textColumns(
        header(split.file(), Field.root(), hadoop).map(CsvHeader::names).orElse(List.of()));
  }

  /** Nothing if the file has no row. */
  public Optional<Heading> heading(RawFile file, Configuration hadoop) throws IOException {
    return header(file, Field.root(), hadoop).map(row -> new Heading(row.line(), row.names()));
  }

  /** How quotes run through a split that is not a whole file. */
  Seam survey(Split split, Field root, Configuration hadoop) throws IOException {
    CsvHeader header =
        header(split.file(), root, hadoop)
            .orElse(new CsvHeader(new CsvDialect(separators.charAt(0), quote), 0, List.of()));
    try (LineRange bytes = (LineRange) RawText.bytes(split, hadoop)) {
      return Seam.survey(bytes, header.dialect(), skipRows + header.line());
    }
  }

  private Optional<CsvHeader> header(RawFile file, Field root, Configuration hadoop)
      throws IOException {
    try (BufferedReader whole = text.openUnmarked(Split.whole(file), hadoop)) {
      return header(head(whole), root);
    }
  }

  /** The header that the text has, or the one that stands in for it at its first row. */
  private Optional<CsvHeader> header(String head, Field root) throws IOException {
    List<CsvDialect> dialects =
        separators.chars().mapToObj(separator -> new CsvDialect((char) separator, quote)).toList();
    Optional<CsvHeader> found =
        CsvHeader.find(head, dialects, hasHeader ? root.unseenKeys() : List.of(), !searchesHeader);
    if (found.isEmpty() && head.length() == CsvHeader.HEAD) {
      throw new IOException("it starts with too many empty rows. Pass over them with skip-rows");
    }
    return hasHeader ? found : found.map(row -> row.standIn(head, givenNames));
  }

  /** The start of the text after the rows that the source skips. */
  private String head(BufferedReader file) throws IOException {
    StringWriter head = new StringWriter();
    IOUtils.copyLarge(skip(file, skipRows), head, 0, CsvHeader.HEAD);
    return head.toString();
  }

  private static BufferedReader skip(BufferedReader text, int lines) throws IOException {
    for (int line = 0; line < lines; line++) {
      if (text.readLine() == null) {
        break;
      }
    }
    return text;
  }

  private static Reader joined(String head, Reader rest) {
    return new SequenceReader(new StringReader(head), rest);
  }
}
