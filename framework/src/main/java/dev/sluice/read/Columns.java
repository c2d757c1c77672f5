package dev.sluice.read;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The columns that files have between them. */
public final class Columns {
  private Columns() {}

  /** The columns of both by name, ignoring case, each with a type that holds all its values. */
  public static StructType union(StructType one, StructType other) {
    Map<String, StructField> fields = new LinkedHashMap<>();
    Stream.concat(Arrays.stream(one.fields()), Arrays.stream(other.fields()))
        .forEach(field ->
            fields.merge(
                Field.loosely(field.name()),
                DataTypes.createStructField(field.name(), field.dataType().asNullable(), true),
                (first, later) ->
                    DataTypes.createStructField(
                        first.name(), wider(first.dataType(), later.dataType()), true)));
    return DataTypes.createStructType(List.copyOf(fields.values()));
  }

  /** Where no type of their own holds both exactly, text does. */
  private static DataType wider(DataType one, DataType other) {
    if (one.equals(other)) {
      return one;
    } else if (one instanceof StructType left && other instanceof StructType right) {
      return union(left, right);
    } else if (one instanceof ArrayType left && other instanceof ArrayType right) {
      return DataTypes.createArrayType(wider(left.elementType(), right.elementType()));
    } else if (one instanceof MapType left && other instanceof MapType right) {
      return DataTypes.createMapType(
          wider(left.keyType(), right.keyType()), wider(left.valueType(), right.valueType()));
    } else if ((one instanceof IntegralType && other instanceof IntegralType)
        || (isFloating(one) && isFloating(other))) {
      return one.defaultSize() > other.defaultSize() ? one : other;
    } else if (isExact(one) && isExact(other)) {
      DecimalType left = decimal(one);
      DecimalType right = decimal(other);
      int scale = Math.max(left.scale(), right.scale());
      int precision =
          scale + Math.max(left.precision() - left.scale(), right.precision() - right.scale());
      if (precision <= DecimalType.MAX_PRECISION()) {
        return DataTypes.createDecimalType(precision, scale);
      }
    }
    return DataTypes.StringType;
  }

  private static boolean isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }

  private static boolean isExact(DataType type) {
    return type instanceof IntegralType || type instanceof DecimalType;
  }

  private static DecimalType decimal(DataType type) {
    return type instanceof DecimalType decimal
        ? decimal
        : org.apache.spark.sql.types.DecimalType$.MODULE$.forType(type);
  }
}
