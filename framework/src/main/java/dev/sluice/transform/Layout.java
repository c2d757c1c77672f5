package dev.sluice.transform;

import dev.sluice.plan.Partition;
import dev.sluice.project.Job;
import dev.sluice.project.Located;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a table as it stores them, and those that partition it.
 *
 * @param schema every column nullable, and every type one that a table can hold
 */
public record Layout(StructType schema, List<String> partitionBy) implements Serializable {
  /** The ledger id of the raw file that a staged row came from. */
  public static final String FILE = "_sluice_file";

  /** Orders the staged rows of one raw file. */
  public static final String ROW = "_sluice_row";

  /** Checks the columns and the partitioning of a job's table. */
  public static Layout of(StructType columns, Job job, Fragments fragments) {
    StructType schema = new StructType();
    Set<String> names = new HashSet<>();
    for (StructField column : columns.fields()) {
      if (!names.add(column.name().toLowerCase(Locale.ROOT))) {
        fragments.problem(job.origin(), "two columns are named \"" + column.name() + "\".");
      }
      if (!job.isEphemeral() && column.dataType().existsRecursively(type -> !isStorable(type))) {
        fragments.problem(
            job.origin(),
            "the column \""
                + column.name()
                + "\" has the type "
                + column.dataType().simpleString()
                + ", which a table cannot store. Cast it to another.");
      }
      schema = schema.add(column.name(), stored(column.dataType()));
    }
    Set<String> partitionBy = new LinkedHashSet<>();
    for (Located name : job.partitionBy()) {
      fragments
          .column(name)
          .ifPresent(column -> {
            DataType type = column.dataType();
            if (!(type instanceof AtomicType)
                || type instanceof BinaryType
                || type instanceof FloatType
                || type instanceof DoubleType) {
              fragments.problem(
                  name.origin(),
                  "a table cannot be partitioned by \""
                      + name.text()
                      + "\", whose type is "
                      + type.simpleString()
                      + ".");
            }
            partitionBy.add(column.name());
          });
    }
    return new Layout(schema, List.copyOf(partitionBy));
  }

  /** The type that a table holds values of the given type in: it has no small integers. */
  static DataType stored(DataType type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(stored(array.elementType()), true);
    } else if (type instanceof MapType map) {
      return new MapType(stored(map.keyType()), stored(map.valueType()), true);
    } else if (type instanceof StructType struct) {
      return new StructType(
          Arrays.stream(struct.fields())
              .map(field ->
                  DataTypes.createStructField(field.name(), stored(field.dataType()), true))
              .toArray(StructField[]::new));
    }
    return type instanceof ByteType || type instanceof ShortType
        ? DataTypes.IntegerType
        : CharVarcharUtils.replaceCharVarcharWithString(type);
  }

  private static boolean isStorable(DataType type) {
    return (type instanceof AtomicType && !(type instanceof AnsiIntervalType))
        || type instanceof ArrayType
        || type instanceof MapType
        || (type instanceof StructType struct && struct.nonEmpty());
  }

  /** The columns that users see: all but a staged row's provenance. */
  public StructType visible() {
    return new StructType(
        Arrays.stream(schema.fields())
            .filter(field -> !field.name().equals(FILE) && !field.name().equals(ROW))
            .toArray(StructField[]::new));
  }

  public ColumnSet partitionColumns() {
    return new ColumnSet(schema, partitionBy);
  }

  public boolean sameAs(Layout other) {
    return schema.catalogString().equals(other.schema.catalogString())
        && Arrays.equals(schema.fieldNames(), other.schema.fieldNames())
        && partitionBy.equals(other.partitionBy);
  }

  /** How some columns differ from these once stored, order aside, if they do. */
  public Optional<String> differenceFrom(StructType columns) {
    Set<String> own = described(schema);
    Set<String> other = described(columns);
    return Stream.concat(
            other.stream()
                .filter(column -> !own.contains(column))
                .map(column -> "it has " + column),
            own.stream()
                .filter(column -> !other.contains(column))
                .map(column -> "it lacks " + column))
        .reduce((first, second) -> first + ", and " + second);
  }

  private static Set<String> described(StructType columns) {
    return Arrays.stream(columns.fields())
        .map(column ->
            column.name().toLowerCase(Locale.ROOT)
                + " "
                + stored(column.dataType()).catalogString())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** How a column of an older layout would change value as one of these, if any would. */
  public Optional<String> narrowingOf(Layout old) {
    return Arrays.stream(schema.fields())
        .flatMap(column ->
            old
                .column(column.name())
                .filter(was ->
                    !org.apache.spark.sql.catalyst.expressions.Cast.canUpCast(
                        was.dataType(), column.dataType()))
                .map(was ->
                    column.name()
                        + " was "
                        + was.dataType().simpleString()
                        + " and is now "
                        + column.dataType().simpleString())
                .stream())
        .findFirst();
  }

  public Optional<StructField> column(String name) {
    return Arrays.stream(schema.fields())
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst();
  }

  /** The rows with exactly these columns, taken by name. A column that they lack is NULL. */
  public Dataset<Row> conform(Dataset<Row> rows) {
    return rows.select(
        Arrays.stream(schema.fields())
            .map(field ->
                Arrays.stream(rows.columns())
                    .filter(field.name()::equalsIgnoreCase)
                    .findFirst()
                    .map(Fragments::named)
                    .orElse(functions.lit(null))
                    .cast(field.dataType())
                    .as(field.name()))
            .toArray(Column[]::new));
  }

  /** The partition as reports name it, such as {@code day=2024-03-01/shop=7}. */
  public String name(Partition partition) {
    StringJoiner name = new StringJoiner("/");
    for (int i = 0; i < partitionBy.size(); i++) {
      Literal value =
          ColumnSet.literal(partition.values().get(i), schema.apply(partitionBy.get(i)).dataType());
      name.add(
          partitionBy.get(i)
              + "="
              + SurrogateKey.cast(value, DataTypes.StringType).eval(InternalRow.empty()));
    }
    return name.toString();
  }
}
