package dev.sluice.run;

import static java.util.stream.Collectors.joining;

import dev.sluice.project.TableName;
import dev.sluice.read.Records;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** What the checks on the history of a snapshot have in common: it is SCD2 by a key. */
final class Versions {
  static final String FROM = "valid_from";
  static final String TO = "valid_to";

  private Versions() {}

  /**
   * Blocks unless each version starts, and ends before the next one of its key does.
   *
   * @param what the start of the message
   */
  static void requireSound(Dataset<Row> history, List<String> key, String what) {
    Column[] columns = key.stream().map(Fragments::named).toArray(Column[]::new);
    Column from = functions.col(FROM);
    Column to = functions.col(TO);
    Column next =
        functions
            .lead(from, 1)
            .over(org.apache.spark.sql.expressions.Window.partitionBy(columns).orderBy(from, to));
    List<Row> faults =
        history
            .select(
                functions.substring(functions.struct(columns).cast(DataTypes.StringType), 1, 80),
                functions
                    .when(from.isNull(), "a version without " + FROM)
                    .when(to.lt(from), "a version that ends before it starts")
                    .when(
                        next.equalTo(from).or(next.lt(to)).or(next.isNotNull().and(to.isNull())),
                        "versions that overlap")
                    .as("fault"))
            .where(functions.col("fault").isNotNull())
            .takeAsList(3);
    if (!faults.isEmpty()) {
      throw new Blocked(
          faults.stream()
              .map(row -> "\n  " + row.getString(0) + " has " + row.getString(1))
              .collect(
                  joining(
                      "",
                      what
                          + " by the key ("
                          + String.join(", ", key)
                          + "), so nothing was written.",
                      "")));
    }
  }

  /** An existing history with a snapshot's columns, of which it may lack some but have no more. */
  static Dataset<Row> seed(
      ModelBuild build, SparkSession spark, TableName seed, Layout layout, List<String> key) {
    Dataset<Row> given =
        new Gating(build.run(), build.job().name()).other(spark, seed).drop(Records.FILE);
    Layout columns = new Layout(given.schema(), List.of());
    List<String> faults = new ArrayList<>();
    Stream.concat(key.stream(), Stream.of(FROM, TO))
        .filter(name -> columns.column(name).isEmpty())
        .forEach(name -> faults.add("it lacks " + name));
    Arrays.stream(given.columns())
        .filter(name -> layout.column(name).isEmpty())
        .forEach(name -> faults.add("its column " + name + " would be lost"));
    layout.narrowingOf(columns).ifPresent(faults::add);
    if (!faults.isEmpty()) {
      throw new Blocked(
          seed
              + " cannot seed it: "
              + String.join(", and ", faults)
              + ". Give it the snapshot's columns and types.");
    }
    Dataset<Row> history = layout.conform(given);
    requireSound(history, key, seed + " is no history");
    if (!history.where(functions.col(TO).gt(functions.lit(build.run().clock().now()))).isEmpty()) {
      throw new Blocked(
          seed
              + " cannot seed it: some versions end in the future. A current one has NULL in "
              + TO
              + ".");
    }
    return history;
  }
}
