package dev.sluice.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import dev.sluice.project.Project;
import dev.sluice.project.Spelling;
import dev.sluice.report.QueryOutput;
import dev.sluice.report.TextReport;
import dev.sluice.transform.Fragments;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The CSV file of a table's rows in a fixture. It is spelled as {@code query} prints: NULL is
 * nothing, and empty text is {@code ""}.
 */
record RowsFile(Path path, Origin origin) {
  static RowsFile of(Path path, Project project) {
    return new RowsFile(
        path, new Origin(project.settings().folder().relativize(path).toString(), 0));
  }

  /**
   * The rows, with each cell cast to its column's type.
   *
   * @throws Mistake if the file names an unknown column or holds a value that cannot be cast
   */
  Rows read(StructType table, ZoneId zone) {
    List<String[]> lines = lines();
    if (lines.isEmpty()) {
      throw new Mistake(
          origin, "the file is empty. Its first line names the columns; --update fills it.");
    }
    List<StructField> columns = columns(lines.get(0), table);
    Cells text = new Cells(zone);
    List<List<Optional<String>>> rows = new ArrayList<>();
    for (int row = 1; row < lines.size(); row++) {
      String[] cells = lines.get(row);
      // An empty line is a NULL in a file of one column, and nothing in any other.
      if (columns.size() > 1 && cells.length == 1 && cells[0] == null) {
        continue;
      }
      try {
        if (cells.length != columns.size()) {
          throw new IllegalArgumentException(
              "it has "
                  + TextReport.count(cells.length, "cell")
                  + ", and the header has "
                  + columns.size());
        }
        rows.add(
            IntStream.range(0, cells.length)
                .mapToObj(i ->
                    Optional.ofNullable(cells[i])
                        .map(cell -> text.normalised(cell, columns.get(i).dataType())))
                .toList());
      } catch (IllegalArgumentException e) {
        throw new Mistake(origin, "in row " + row + ", " + e.getMessage() + ".");
      }
    }
    return new Rows(columns.stream().map(StructField::name).toList(), rows);
  }

  /** The rows as a Dataset. An array, map or struct is written as JSON here. */
  Dataset<Row> dataset(SparkSession spark, StructType table, ZoneId zone) {
    Rows rows = read(table, zone);
    for (int i = 0; i < rows.columns().size(); i++) {
      String column = rows.columns().get(i);
      if (!(table.apply(column).dataType() instanceof AtomicType)) {
        rows.select(List.of(column))
            .cells()
            .forEach(cell -> cell.get(0).ifPresent(text -> requireJson(column, text)));
      }
    }
    StructType texts =
        new StructType(
            rows.columns().stream()
                .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
                .toArray(StructField[]::new));
    return spark
        .createDataFrame(
            rows.cells().stream()
                .map(
                    row -> RowFactory.create(row.stream().map(cell -> cell.orElse(null)).toArray()))
                .toList(),
            texts)
        .select(
            rows.columns().stream()
                .map(name -> {
                  DataType type = table.apply(name).dataType();
                  return (type instanceof AtomicType
                          ? Fragments.named(name).cast(type)
                          : functions.from_json(
                              Fragments.named(name), type, Map.of("mode", "FAILFAST")))
                      .as(name);
                })
                .toArray(Column[]::new));
  }

  /**
   * Writes the columns that the file names, or all if it names none. Says whether that changed it.
   */
  boolean update(Dataset<Row> table) {
    try {
      List<String[]> lines = Files.exists(path) ? lines() : List.of();
      Rows rows =
          Rows.of(table)
              .select(
                  lines.isEmpty()
                      ? List.of(table.columns())
                      : columns(lines.get(0), table.schema()).stream()
                          .map(StructField::name)
                          .toList());
      String text =
          Stream.concat(
                  Stream.of(QueryOutput.csv(rows.columns().stream().map(Optional::of).toList())),
                  Rows.lines(rows.cells()))
              .collect(joining("\n", "", "\n"));
      boolean changed = !Files.exists(path) || !Files.readString(path).equals(text);
      Files.createDirectories(requireNonNull(path.getParent()));
      Files.writeString(path, text);
      return changed;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + path, e);
    }
  }

  private List<StructField> columns(String[] header, StructType table) {
    return Arrays.stream(header)
        .map(name -> name == null ? "" : name.strip())
        .map(name ->
            Arrays.stream(table.fields())
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                    new Mistake(
                        new Origin(origin.file(), 1),
                        Spelling.unknown("column", name, List.of(table.fieldNames())))))
        .toList();
  }

  private List<String[]> lines() {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setEmptyValue("");
    settings.trimValues(false);
    settings.setSkipEmptyLines(false);
    settings.setCommentProcessingEnabled(false);
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(10_000);
    settings.setReadInputOnSeparateThread(false);
    settings.setInputBufferSize(8192);
    settings.getFormat().setLineSeparator("\n");
    try {
      String text = Files.readString(path).replaceFirst("^\uFEFF", "");
      // A file that was saved with Windows line ends has them inside its cells too.
      return new CsvParser(settings)
          .parseAll(
              new StringReader(
                  text.matches("(?s)[^\n]*\r\n.*") ? text.replace("\r\n", "\n") : text));
    } catch (IOException e) {
      throw new Mistake(origin, "the file cannot be read as UTF-8: " + e);
    }
  }

  private void requireJson(String column, String text) {
    try {
      new ObjectMapper().readTree(text);
    } catch (IOException e) {
      throw new Mistake(
          origin, "a given " + column + " is written as JSON, which " + text + " is not.");
    }
  }
}
