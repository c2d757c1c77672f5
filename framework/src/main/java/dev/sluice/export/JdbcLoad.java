package dev.sluice.export;

import dev.sluice.read.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/**
 * Copies rows into a load table from Spark's tasks. Each row names the attempt of the task that
 * wrote it, so a task that Spark repeats adds nothing twice.
 */
final class JdbcLoad {
  static final String TASK = "_sluice_task";
  private static final int BATCH = 1000;

  /** Databases allow few connections. */
  private static final int MOST_CONNECTIONS = 16;

  private JdbcLoad() {}

  /** Returns the attempts whose rows count. The table has the rows' columns, and then the task. */
  static List<Long> copy(Dataset<Row> rows, Database database, String table) {
    Dataset<Row> flat =
        rows.select(
            Arrays.stream(rows.schema().fields()).map(SqlTypes::flat).toArray(Column[]::new));
    DataType[] types =
        Arrays.stream(flat.schema().fields()).map(StructField::dataType).toArray(DataType[]::new);
    String insert = "INSERT INTO " + table + " VALUES (" + "?, ".repeat(types.length) + "?)";
    return flat.queryExecution()
        .toRdd()
        .toJavaRDD()
        .coalesce(MOST_CONNECTIONS)
        .mapPartitions(task -> List.of(insert(task, types, database, insert)).iterator())
        .collect();
  }

  private static long insert(
      Iterator<InternalRow> rows, DataType[] types, Database database, String sql) {
    long attempt = TaskContext.get().taskAttemptId();
    try (Connection connection = database.connectToWrite();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (long count = 1; rows.hasNext(); count++) {
        InternalRow row = rows.next();
        for (int i = 0; i < types.length; i++) {
          statement.setObject(
              i + 1, row.isNullAt(i) ? null : SqlTypes.parameter(row.get(i, types[i]), types[i]));
        }
        statement.setLong(types.length + 1, attempt);
        statement.addBatch();
        if (count % BATCH == 0) {
          statement.executeBatch();
        }
      }
      statement.executeBatch();
      connection.commit();
      return attempt;
    } catch (SQLException e) {
      // The batch's own message repeats the row's values.
      throw database.failure("", e.getNextException() == null ? e : e.getNextException());
    }
  }
}
