package dev.sluice.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.project.Spelling;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A table or query of a database, whose columns are known. */
final class JdbcQuery implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int FETCH_SIZE = 2000;

  private final Database database;
  private final String from;
  private final String quote;
  private final List<JdbcColumn> columns = new ArrayList<>();

  /** A condition in the database's SQL, with a value for each question mark. */
  record Condition(String sql, List<Object> values) implements Serializable {
    static final Condition ALWAYS = new Condition("1 = 1", List.of());

    Condition and(Condition other) {
      return new Condition(
          "(" + sql + ") AND (" + other.sql + ")",
          Stream.concat(values.stream(), other.values.stream()).toList());
    }
  }

  /** Asks the database for the columns of what follows FROM. */
  JdbcQuery(Database database, String from) throws SQLException {
    this.database = database;
    this.from = from;
    try (Connection connection = database.connect();
        PreparedStatement statement =
            connection.prepareStatement("SELECT * FROM " + from + " WHERE 1 = 0");
        ResultSet none = statement.executeQuery()) {
      this.quote = connection.getMetaData().getIdentifierQuoteString().strip();
      for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
        columns.add(JdbcColumn.of(none.getMetaData(), i));
      }
    }
  }

  /** The column that a setting names, which must have an axis. */
  JdbcColumn counted(String setting, String name) {
    JdbcColumn column =
        Stream.concat(
                columns.stream().filter(found -> found.name().equals(name)),
                columns.stream().filter(found -> found.name().equalsIgnoreCase(name)))
            .findFirst()
            .orElseThrow(() ->
                new ExtractionFailed(
                    Spelling.unknown(
                        setting, name, columns.stream().map(JdbcColumn::name).toList())));
    if (column.axis() == null) {
      throw new ExtractionFailed(
          "its "
              + setting
              + ", "
              + name
              + ", must be an integer, a decimal, a date or a timestamp.");
    }
    return column;
  }

  /** The rows from a position on, and those that have none. */
  Condition since(JdbcColumn column, BigDecimal position) {
    return compare(column, ">=", position, true);
  }

  /** The given rows, but none that the column may reach from now on. */
  Condition untilNow(Condition rows, JdbcColumn column) throws SQLException {
    // A time that is finer than a position must not fall behind it.
    BigDecimal margin =
        column.type() instanceof StringType ? BigDecimal.valueOf(1, 6) : BigDecimal.ZERO;
    return rows.and(
        bounds(rows, column)
            .map(found -> compare(column, "<=", found.high.add(margin), true))
            .orElse(new Condition(quoted(column) + " IS NULL", List.of())));
  }

  /** Conditions that share the rows out by even ranges of a column. Each row meets exactly one. */
  List<Condition> ranges(Condition rows, JdbcColumn column, int count) throws SQLException {
    Bounds bounds = bounds(rows, column).orElse(new Bounds(BigDecimal.ZERO, BigDecimal.ZERO));
    BigDecimal low = bounds.low;
    BigDecimal width = bounds.high.subtract(low);
    List<Condition> ranges = new ArrayList<>();
    Condition rest = rows;
    for (int i = 1; i < count && width.signum() > 0; i++) {
      BigDecimal cut =
          low.add(
              width
                  .multiply(BigDecimal.valueOf(i))
                  .divide(BigDecimal.valueOf(count), RoundingMode.FLOOR));
      ranges.add(rest.and(compare(column, "<", cut, i == 1)));
      rest = rows.and(compare(column, ">=", cut, false));
    }
    ranges.add(rest);
    return ranges;
  }

  private record Bounds(BigDecimal low, BigDecimal high) {}

  private Optional<Bounds> bounds(Condition rows, JdbcColumn column) throws SQLException {
    Axis axis = requireNonNull(column.axis());
    String name = quoted(column);
    try (Connection connection = database.connect();
        PreparedStatement statement =
            prepare(connection, "MIN(" + name + "), MAX(" + name + ")", rows);
        ResultSet result = statement.executeQuery()) {
      Object lowest = result.next() ? column.read(result, 1) : null;
      return lowest == null
          ? Optional.empty()
          : Optional.of(
              new Bounds(
                  axis.position(lowest), axis.position(requireNonNull(column.read(result, 2)))));
    }
  }

  /** The rows that meet each condition, read by a task and a connection of its own. */
  Dataset<Row> rows(SparkSession spark, List<Condition> shares) {
    return spark.createDataFrame(
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.range(0, shares.size()).boxed().toList(), shares.size())
            .flatMap(share -> read(shares.get(share))),
        DataTypes.createStructType(
            columns.stream()
                .map(column -> DataTypes.createStructField(column.name(), column.type(), true))
                .toList()));
  }

  private Iterator<Row> read(Condition share) {
    try {
      Connection connection = database.connect();
      TaskContext.get()
          .addTaskCompletionListener((TaskCompletionListener) task -> close(connection));
      PreparedStatement statement =
          prepare(connection, columns.stream().map(this::quoted).collect(joining(", ")), share);
      statement.setFetchSize(FETCH_SIZE);
      ResultSet result = statement.executeQuery();
      return Stream.iterate(next(result), Objects::nonNull, last -> next(result)).iterator();
    } catch (SQLException e) {
      throw database.failure("", e);
    }
  }

  private @Nullable Row next(ResultSet result) {
    int i = -1;
    try {
      if (!result.next()) {
        return null;
      }
      @Nullable Object[] values = new Object[columns.size()];
      for (i = 0; i < values.length; i++) {
        values[i] = columns.get(i).read(result, i + 1);
      }
      return RowFactory.create(values);
    } catch (SQLException e) {
      throw database.failure(i < 0 ? "" : columns.get(i).name() + ": ", e);
    }
  }

  private void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      throw database.failure("", e);
    }
  }

  private PreparedStatement prepare(Connection connection, String select, Condition where)
      throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement("SELECT " + select + " FROM " + from + " WHERE " + where.sql);
    for (int i = 0; i < where.values.size(); i++) {
      Object value = where.values.get(i);
      statement.setObject(
          i + 1, value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
    }
    return statement;
  }

  private Condition compare(
      JdbcColumn column, String operator, BigDecimal position, boolean orNull) {
    String name = quoted(column);
    return new Condition(
        name + " " + operator + " ?" + (orNull ? " OR " + name + " IS NULL" : ""),
        List.of(requireNonNull(column.axis()).value(position)));
  }

  private String quoted(JdbcColumn column) {
    return quote + column.name().replace(quote, quote + quote) + quote;
  }
}
