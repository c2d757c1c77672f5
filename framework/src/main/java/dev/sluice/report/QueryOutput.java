package dev.sluice.report;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The forms in which {@code query} prints rows. They stream, so any number of rows fits in memory.
 */
public enum QueryOutput {
  /** Lined up for reading, and cut short. */
  TABLE {
    @Override
    public void print(Dataset<Row> rows, PrintStream out) {
      List<Row> first = asText(rows).takeAsList(TABLE_ROWS + 1);
      List<List<String>> table = new ArrayList<>(List.of(List.of(rows.columns())));
      first.stream()
          .limit(TABLE_ROWS)
          .forEach(row -> table.add(cells(row).map(cell -> cell.orElse("NULL")).toList()));
      TextTable.lines(table).forEach(out::println);
      out.println(
          first.size() > TABLE_ROWS
              ? "(the first " + TextReport.count(TABLE_ROWS, "row") + "; --format csv prints all)"
              : "(" + TextReport.count(first.size(), "row") + ")");
    }
  },
  /** RFC 4180. NULL is nothing and empty text is {@code ""}. */
  CSV {
    @Override
    public void print(Dataset<Row> rows, PrintStream out) {
      Iterator<Row> all = asText(rows).toLocalIterator();
      // Whatever can fail early does so before the header is out.
      boolean more = all.hasNext();
      out.print(csv(Arrays.stream(rows.columns()).map(Optional::of).toList()) + "\r\n");
      for (; more; more = all.hasNext()) {
        out.print(csv(cells(all.next()).toList()) + "\r\n");
      }
    }
  },
  /** One array of objects. */
  JSON {
    @Override
    public void print(Dataset<Row> rows, PrintStream out) {
      Iterator<Row> all = rows.select(json(functions.struct(functions.col("*")))).toLocalIterator();
      String before = "[\n";
      for (; all.hasNext(); before = ",\n") {
        out.print(before + all.next().getString(0));
      }
      out.println(before.startsWith("[") ? "[]" : "\n]");
    }
  };

  /** ISO 8601 with an offset, to the microsecond. */
  public static final String TIMESTAMP = "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX";

  private static final int TABLE_ROWS = 1000;

  public abstract void print(Dataset<Row> rows, PrintStream out);

  /** A struct, array or map as JSON, with its NULLs and the whole of its times. */
  public static Column json(Column value) {
    return functions.to_json(
        value,
        Map.of(
            "ignoreNullFields", "false",
            "timestampFormat", TIMESTAMP,
            "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"));
  }

  /** One line of CSV, without its end. */
  public static String csv(List<Optional<String>> cells) {
    StringJoiner line = new StringJoiner(",");
    for (Optional<String> cell : cells) {
      line.add(cell.isPresent() ? quoted(cell.get()) : "");
    }
    return line.toString();
  }

  /** Goes by position, since a query's columns may share a name. */
  private static Dataset<Row> asText(Dataset<Row> rows) {
    String[] names =
        IntStream.range(0, rows.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new);
    return rows.toDF(names)
        .select(
            Arrays.stream(names)
                .map(name -> functions.col(name).cast(DataTypes.StringType))
                .toArray(Column[]::new));
  }

  private static Stream<Optional<String>> cells(Row row) {
    return IntStream.range(0, row.size()).mapToObj(i -> Optional.ofNullable(row.getString(i)));
  }

  private static String quoted(String text) {
    boolean plain =
        !text.isEmpty()
            && org.apache.commons.lang3.StringUtils.containsNone(text, ',', '"', '\n', '\r');
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
