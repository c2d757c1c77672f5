package dev.sluice.testkit;

import dev.sluice.report.QueryOutput;
import dev.sluice.report.TextReport;
import dev.sluice.run.Engine;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;

/** A small table as text, in which equal values have equal text. */
record Rows(List<String> columns, List<List<Optional<String>>> cells) {
  private static final int MOST_ROWS = 100_000;

  /** The rows of a Dataset, which must be few. */
  static Rows of(Dataset<Row> dataset) {
    Cells text =
        new Cells(ZoneId.of(dataset.sparkSession().sessionState().conf().sessionLocalTimeZone()));
    StructField[] fields = dataset.schema().fields();
    InternalRow[] rows =
        Engine.within(
            dataset.sparkSession(),
            () -> dataset.queryExecution().executedPlan().executeTake(MOST_ROWS + 1));
    if (rows.length > MOST_ROWS) {
      throw new IllegalArgumentException(
          "a test compares at most " + TextReport.count(MOST_ROWS, "row"));
    }
    return new Rows(
        List.of(dataset.columns()),
        Arrays.stream(rows)
            .map(row ->
                IntStream.range(0, fields.length)
                    .mapToObj(i ->
                        row.isNullAt(i)
                            ? Optional.<String>empty()
                            : Optional.of(
                                text.of(row.get(i, fields[i].dataType()), fields[i].dataType())))
                    .toList())
            .toList());
  }

  /** Only these columns, in this order. */
  Rows select(List<String> names) {
    return new Rows(
        names,
        cells.stream()
            .map(row -> names.stream().map(name -> row.get(columns.indexOf(name))).toList())
            .toList());
  }

  /** The rows as CSV lines, in order. */
  static Stream<String> lines(Collection<List<Optional<String>>> rows) {
    return rows.stream().map(QueryOutput::csv).sorted();
  }
}
