package dev.sluice.quality;

import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.transform.Fragments;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** Every value of the column lies between two bounds, which are included. NaN lies in no range. */
record Range(Optional<Located> column, Optional<Located> min, Optional<Located> max)
    implements Kind.OfColumn, Kind.RowWise {
  static Range read(Section section) {
    Range range = new Range(Check.column(section), section.located("min"), section.located("max"));
    if (range.min.isEmpty() && range.max.isEmpty()) {
      section.problem("min", "the check needs \"min\", \"max\" or both.");
    }
    return range;
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return column
        .flatMap(table::column)
        .map(found ->
            new Probe.PerRow(
                Bounds.describe(min.map(Located::text), max.map(Located::text)),
                List.of(found.name()),
                outside(found, table)));
  }

  private Column outside(Attribute found, Fragments table) {
    Column value = Fragments.named(found.name());
    if (!(found.dataType() instanceof StringType)) {
      return outside(value, found, table);
    }
    // Text is read as what the bounds are, and offends if it cannot be.
    boolean days = min.or(() -> max).filter(bound -> bound.text().matches("\\d{4}-.*")).isPresent();
    Attribute typed = found.withDataType(days ? DataTypes.TimestampType : DataTypes.DoubleType);
    Column read = Readings.as(value, typed.dataType());
    return value.isNotNull().and(read.isNull().or(outside(read, typed, table)));
  }

  private Column outside(Column value, Attribute found, Fragments table) {
    DataType type = found.dataType();
    if (!(type instanceof NumericType || type instanceof DatetimeType)) {
      table.problem(
          column.orElseThrow().origin(),
          "a range needs a number, date or timestamp, but the type of "
              + found.name()
              + " is "
              + type.simpleString()
              + ".");
      return functions.lit(false);
    }
    return Stream.of(
            min.flatMap(bound -> Constants.forColumn(found, bound, table)).map(value::lt),
            max.flatMap(bound -> Constants.forColumn(found, bound, table)).map(value::gt),
            Optional.of(value.isNaN())
                .filter(nan -> type instanceof DoubleType || type instanceof FloatType))
        .flatMap(Optional::stream)
        .reduce(Column::or)
        .orElse(functions.lit(false));
  }
}
