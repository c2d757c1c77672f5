package dev.sluice.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.report.QueryOutput;
import dev.sluice.transform.Fragments;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Writes CSV in the dialect of {@code sluice query}, or JSON lines. Spark's CSV writer would trim
 * text, and leave out a row that holds only NULL.
 */
final class TextFiles extends OutputWriterFactory {
  private static final long serialVersionUID = 1;

  /** What starts a formula in a spreadsheet, also in its full-width forms. */
  private static final String SIGN = "[=+\\-@\\uFF1D\\uFF0B\\uFF0D\\uFF20]";

  /** Where a formula starts within a value, if a spreadsheet splits on other than commas. */
  private static final String INNER_FORMULA =
      "(?<=[;\\t\\r\\n])(?=[\\p{Z}\\x0B\\f\"]*" + SIGN + ")";

  /** Each place where a spreadsheet may find a formula, also after spaces. */
  private static final String FORMULA =
      "^(?=[\\t\\r\\n]|[\\s\\p{Z}]*" + SIGN + ")|" + INNER_FORMULA;

  private final boolean csv;

  TextFiles(boolean csv) {
    this.csv = csv;
  }

  /** A column as CSV text. Only text can be a formula: a negative number stays as it is. */
  static Column cell(StructField field) {
    Column value = Fragments.named(field.name());
    DataType type = field.dataType();
    if (type instanceof StringType) {
      // Most text has none of these characters, which is far quicker to see.
      return functions
          .when(
              value.rlike("[\\t\\r\\n" + SIGN + "]"), functions.regexp_replace(value, FORMULA, "'"))
          .otherwise(value);
    } else if (type instanceof TimestampType) {
      return functions.date_format(value, QueryOutput.TIMESTAMP);
    } else if (type instanceof BinaryType) {
      return functions.hex(value);
    }
    return type instanceof AtomicType
        ? value.cast(DataTypes.StringType)
        : functions.regexp_replace(QueryOutput.json(value), INNER_FORMULA, "'");
  }

  /** Counts the line ends outside CSV's quotes. JSON has none within a value. */
  long rows(InputStream in) throws IOException {
    long lines = 0;
    boolean quoted = false;
    byte[] buffer = new byte[1 << 16];
    for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
      for (int i = 0; i < read; i++) {
        quoted ^= csv && buffer[i] == '"';
        lines += buffer[i] == '\n' && !quoted ? 1 : 0;
      }
    }
    return csv ? Math.max(0, lines - 1) : lines;
  }

  @Override
  public String getFileExtension(TaskAttemptContext context) {
    return csv ? ".csv" : ".json";
  }

  @Override
  public OutputWriter newInstance(String path, StructType columns, TaskAttemptContext context) {
    try {
      Path file = new Path(path);
      Lines lines = new Lines(path, file.getFileSystem(context.getConfiguration()).create(file));
      if (csv) {
        lines.cells(
            Arrays.stream(columns.fieldNames())
                .map(name -> Optional.of(name.replaceAll(FORMULA, "'")))
                .toList());
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private final class Lines extends OutputWriter {
    private final String path;
    private final Writer out;

    Lines(String path, OutputStream stream) {
      this.path = path;
      this.out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8), 1 << 16);
    }

    @Override
    public void write(InternalRow row) {
      if (csv) {
        List<Optional<String>> cells = new ArrayList<>(row.numFields());
        for (int i = 0; i < row.numFields(); i++) {
          cells.add(row.isNullAt(i) ? Optional.empty() : Optional.of(row.getString(i)));
        }
        cells(cells);
      } else {
        line(row.getString(0) + "\n");
      }
    }

    @Override
    public void close() {
      try {
        out.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }

    @Override
    public String path() {
      return path;
    }

    void cells(List<Optional<String>> cells) {
      line(QueryOutput.csv(cells) + "\r\n");
    }

    private void line(String text) {
      try {
        out.write(text);
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
  }
}
