package dev.sluice.run;

import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.project.TableName;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;

/** {@code snapshot}: keeps every version of each key, with the time for which it was current. */
record Snapshots(
    List<Located> key,
    Optional<Located> updatedAt,
    Optional<OnDelete> onDelete,
    Optional<Located> seed)
    implements Materialization {
  private static final String FROM = Versions.FROM;
  private static final String TO = Versions.TO;
  private static final Column NEW = functions.col("new");
  private static final Column OLD = functions.col("old");

  /** What becomes of a key that vanishes. */
  enum OnDelete {
    CLOSE,
    IGNORE
  }

  static Snapshots read(Section section) {
    return new Snapshots(
        Upsert.readKey(section),
        section.located("updated-at"),
        section.choice("on-delete", OnDelete.class),
        section.located("seed"));
  }

  @Override
  public String kind() {
    return "snapshot";
  }

  @Override
  public List<String> identity() {
    return Stream.concat(Located.texts(key).stream(), Stream.of(FROM)).toList();
  }

  @Override
  public String definition() {
    return "snapshot "
        + Located.texts(key)
        + updatedAt.map(Located::text).orElse("")
        + " "
        + onDelete.orElse(OnDelete.CLOSE);
  }

  @Override
  public Layout layout(Layout query, Job job, Fragments columns) {
    Upsert.checkKey(key, columns);
    updatedAt
        .flatMap(columns::column)
        .filter(column -> !(column.dataType() instanceof DatetimeType))
        .ifPresent(column ->
            columns.problem(
                updatedAt.orElseThrow().origin(),
                "updated-at needs a date or timestamp, but the type of "
                    + column.name()
                    + " is "
                    + column.dataType().simpleString()
                    + "."));
    if (Arrays.stream(query.schema().fieldNames())
        .anyMatch(name -> name.equalsIgnoreCase(FROM) || name.equalsIgnoreCase(TO))) {
      columns.problem(
          job.origin(),
          "a snapshot adds " + FROM + " and " + TO + ", so its query cannot have such columns.");
      return query;
    }
    return new Layout(
        query.schema().add(FROM, DataTypes.TimestampType).add(TO, DataTypes.TimestampType),
        query.partitionBy());
  }

  @Override
  public boolean obeysFullRefresh(ModelBuild build) {
    return false;
  }

  @Override
  public Step step(ModelBuild build, SparkSession spark, Layout layout) {
    Instant now = build.run().clock().now();
    if (updatedAt.isEmpty()
        && !build.batches().isEmpty()
        && now.isBefore(Instant.parse(build.batches().get(0)))) {
      throw new Blocked(
          "its last versions date from "
              + build.batches().get(0)
              + ", and the clock shows the earlier "
              + now
              + ". Run it with a later --now.");
    }
    List<String> names = Materializations.spelled(key, layout);
    return new Step(
        "",
        (write, warnings) -> {
          Dataset<Row> rows = build.rows(spark, layout);
          Upsert.requireUnique(rows, names, "its");
          if (updatedAt.isPresent()
              && !rows.where(Fragments.named(updatedAt.get().text()).isNull()).isEmpty()) {
            throw new Blocked(
                updatedAt.get().text()
                    + " is NULL in some rows, so their versions have no start. Nothing was"
                    + " written.");
          }
          Optional<Dataset<Row>> seeded =
              seed.filter(table -> build.kept().isEmpty())
                  .map(table ->
                      Versions.seed(
                          build,
                          spark,
                          TableName.parse(table.text()).orElseThrow(),
                          layout,
                          names));
          Dataset<Row> history =
              build
                  .kept()
                  .map(live -> layout.conform(live.read(spark)))
                  .or(() -> seeded)
                  .orElse(rows.limit(0));
          if (build.kept().isPresent() && build.inputs().isRedefined()) {
            Versions.requireSound(history, names, "the table is no history");
          }
          requireClearDeletions(build, rows, history, names);
          write.write(versions(pairs(rows, history, names), layout, functions.lit(now)));
          build.note(List.of(now.toString()));
          List<String> identity = Stream.concat(names.stream(), Stream.of(FROM)).toList();
          return build
              .kept()
              .map(live -> Upsert.displace(spark, live, write, identity))
              .or(() -> seeded.map(earlier -> Upsert.complete(spark, earlier, write, identity)))
              .orElse(0L);
        });
  }

  private boolean closes() {
    return !onDelete.equals(Optional.of(OnDelete.IGNORE));
  }

  /** Blocks if keys may have vanished by accident. */
  private void requireClearDeletions(
      ModelBuild build, Dataset<Row> rows, Dataset<Row> history, List<String> names) {
    Dataset<Row> open = history.where(functions.col(TO).isNull());
    if (closes() && !build.job().allowEmpty() && rows.isEmpty() && !open.isEmpty()) {
      throw new Blocked("the run would close every row. If that is right, set allow-empty = true.");
    }
    if (onDelete.isEmpty()
        && !build.inputs().losses().isEmpty()
        && !pairs(rows, open, names).where(NEW.isNull()).isEmpty()) {
      throw new Blocked(
          "some keys have vanished, and retention has removed days from "
              + build.inputs().losses().firstKey()
              + ". Set on-delete = ignore to keep such keys open, or on-delete = close to end"
              + " them.");
    }
  }

  /** For each key its new row and its latest version, of which one may be NULL. */
  private static Dataset<Row> pairs(Dataset<Row> rows, Dataset<Row> history, List<String> key) {
    // Structs are equal also where they hold NULL, and with the hash before them they sort quickly.
    // The window and the join go by the same two, so one shuffle of the history serves both.
    Column[] columns = key.stream().map(Fragments::named).toArray(Column[]::new);
    Column hash = functions.xxhash64(columns).as("hash");
    Column values = functions.struct(columns).as("key");
    Column whole = functions.struct(functions.col("*"));
    // To filter on row_number, Spark would sort the history once more, before its shuffle.
    Column next =
        functions
            .lead("hash", 1)
            .over(
                org.apache.spark.sql.expressions.Window.partitionBy("hash", "key")
                    .orderBy(OLD.getField(FROM)));
    return rows.select(hash, values, whole.as("new"))
        .join(
            history
                .select(hash, values, whole.as("old"))
                .withColumn("next", next)
                .where(functions.col("next").isNull()),
            new String[] {"hash", "key"},
            "full_outer");
  }

  /** The versions that end, and those that start. */
  private Dataset<Row> versions(Dataset<Row> pairs, Layout layout, Column now) {
    Column open = OLD.isNotNull().and(OLD.getField(TO).isNull());
    Column earliest = functions.coalesce(OLD.getField(TO), OLD.getField(FROM));
    Column changed = differs(layout);
    Column start = now;
    if (updatedAt.isPresent()) {
      Column updated = NEW.getField(updatedAt.get().text()).cast(DataTypes.TimestampType);
      Column known =
          functions.coalesce(
              OLD.getField(updatedAt.get().text()).cast(DataTypes.TimestampType),
              OLD.getField(FROM));
      changed =
          functions.when(open, updated.gt(known)).otherwise(OLD.isNull().or(updated.geq(known)));
      start = functions.when(NEW.isNull().or(OLD.getField(TO).gt(updated)), now).otherwise(updated);
    } else {
      changed = changed.or(functions.not(open));
    }
    Column starts = NEW.isNotNull().and(changed);
    Column moment = functions.greatest(start, earliest);
    // A version that would last no time is replaced by its successor, which has its key and start.
    Column ends =
        open.and(starts.and(moment.gt(earliest)).or(NEW.isNull().and(functions.lit(closes()))));
    return layout.conform(
        pairs
            .select(
                functions
                    .explode(
                        functions.array(
                            functions.when(ends, OLD.withField(TO, moment)),
                            functions.when(starts, NEW.withField(FROM, moment))))
                    .as("version"))
            .where(functions.col("version").isNotNull())
            .select("version.*"));
  }

  private static Column differs(Layout layout) {
    return Arrays.stream(layout.schema().fields())
        .filter(column -> !column.name().equals(FROM) && !column.name().equals(TO))
        .map(column -> functions.not(comparable(NEW, column).eqNullSafe(comparable(OLD, column))))
        .reduce(Column::or)
        .orElseThrow();
  }

  /** Spark cannot compare maps. */
  private static Column comparable(Column row, StructField column) {
    Column value = row.getField(column.name());
    if (column.dataType() instanceof MapType map && RowOrdering.isOrderable(map.valueType())) {
      return functions.sort_array(functions.map_entries(value));
    }
    return RowOrdering.isOrderable(column.dataType()) ? value : functions.to_json(value);
  }
}
