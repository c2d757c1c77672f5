package dev.sluice.quality;

import dev.sluice.project.Located;
import dev.sluice.transform.Fragments;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/** Reads a column as a check needs it. A source's columns are text. */
final class Readings {
  private Readings() {}

  /** The column as a point in time, which for a date is its start. */
  static Optional<Column> time(Located name, Fragments table) {
    return table
        .column(name)
        .map(column -> {
          if (!(column.dataType() instanceof DatetimeType
              || column.dataType() instanceof StringType)) {
            table.problem(
                name.origin(),
                "the check needs a date or timestamp, but the type of "
                    + column.name()
                    + " is "
                    + column.dataType().simpleString()
                    + ".");
            return functions.lit(null).cast(DataTypes.TimestampType);
          }
          return Fragments.named(column.name()).cast(DataTypes.TimestampType);
        });
  }

  /** A value that does not fit is NULL. */
  static Column as(Column value, DataType type) {
    return new Column(
        new org.apache.spark.sql.catalyst.expressions.Cast(
            value.expr(), type, Option.empty(), EvalMode.TRY()));
  }
}
