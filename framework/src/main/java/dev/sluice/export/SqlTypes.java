package dev.sluice.export;

import dev.sluice.read.Database;
import dev.sluice.report.QueryOutput;
import dev.sluice.transform.ColumnSet;
import dev.sluice.transform.Fragments;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Spark's types and values as a database takes them. Nested values become JSON text. */
final class SqlTypes {
  private SqlTypes() {}

  static String name(DataType type, String url) {
    if (type instanceof TimestampType && Database.isPostgres(url)) {
      return "TIMESTAMP WITH TIME ZONE";
    }
    return JdbcUtils.getJdbcType(
            type instanceof AtomicType ? type : DataTypes.StringType, JdbcDialects.get(url))
        .databaseTypeDefinition();
  }

  static Column flat(StructField column) {
    Column value = Fragments.named(column.name());
    return column.dataType() instanceof AtomicType ? value : QueryOutput.json(value);
  }

  /** One of Spark's internal values as a parameter. No machine's time zone takes part. */
  static @Nullable Object parameter(@Nullable Object value, DataType type) {
    if (type instanceof DateType && value instanceof Integer days) {
      return LocalDate.ofEpochDay(days);
    } else if (type instanceof TimestampType && value instanceof Long micros) {
      return DateTimeUtils.microsToInstant(micros).atOffset(ZoneOffset.UTC);
    } else if (type instanceof TimestampNTZType && value instanceof Long micros) {
      return DateTimeUtils.microsToLocalDateTime(micros);
    }
    return ColumnSet.partitionValue(value);
  }
}
