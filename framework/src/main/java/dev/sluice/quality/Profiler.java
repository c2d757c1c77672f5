package dev.sluice.quality;

import com.amazon.deequ.profiles.ColumnProfile;
import com.amazon.deequ.profiles.ColumnProfilerRunner;
import com.amazon.deequ.profiles.ColumnProfiles;
import dev.sluice.transform.Fragments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/** Describes a table with Deequ's profiler, in a fixed number of passes over its rows. */
public final class Profiler {
  /** Deequ counts each value of a column that has about this many, or fewer. */
  private static final int FEW_VALUES = 60;

  private Profiler() {}

  public static Profile of(Dataset<Row> table) {
    SparkSession spark = table.sparkSession().cloneSession();
    // Deequ builds expressions that ANSI mode refuses. The table's own are analysed, and keep it.
    spark.conf().set("spark.sql.ansi.enabled", "false");
    return spark.withActive(
        () -> describe(Dataset.ofRows(spark, table.queryExecution().analyzed())));
  }

  private static Profile describe(Dataset<Row> table) {
    StructField[] fields = table.schema().fields();
    long rows = table.count();
    if (rows == 0) {
      return new Profile(
          0,
          Arrays.stream(fields)
              .map(field ->
                  new Profile.Described(
                      field.name(),
                      field.dataType().catalogString(),
                      0,
                      0,
                      true,
                      "",
                      false,
                      List.of(),
                      List.of()))
              .toList());
    }
    ColumnProfiles found =
        new ColumnProfilerRunner()
            .onData(
                table.select(
                    IntStream.range(0, fields.length)
                        .mapToObj(i -> digestible(fields[i]).as("c" + i))
                        .toArray(Column[]::new)))
            .withLowCardinalityHistogramThreshold(FEW_VALUES)
            .run();
    List<ProfiledColumn> columns = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      ColumnProfile profile = found.profiles().apply("c" + i);
      columns.add(new ProfiledColumn(fields[i], profile, found.numRecords()));
    }
    Row ends =
        table.select(columns.stream().map(ProfiledColumn::ends).toArray(Column[]::new)).first();
    Metrics metrics = new Metrics(table);
    List<Supplier<Profile.Described>> described =
        IntStream.range(0, fields.length)
            .mapToObj(i -> columns.get(i).describe(ends.getStruct(i), metrics))
            .toList();
    return new Profile(found.numRecords(), described.stream().map(Supplier::get).toList());
  }

  /** The profiler knows numbers, booleans and text. It throws on some other types. */
  private static Column digestible(StructField field) {
    Column value = Fragments.named(field.name());
    DataType type = field.dataType();
    if (type instanceof IntegralType) {
      return value.cast(DataTypes.LongType);
    }
    if (type instanceof BinaryType) {
      return functions.base64(value);
    }
    return type instanceof NumericType || type instanceof BooleanType
        ? value
        : value.cast(DataTypes.StringType);
  }
}
