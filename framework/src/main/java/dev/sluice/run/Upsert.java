package dev.sluice.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.store.PendingWrite;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Candidates;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Repeats;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Replaces stored rows by those with the same key, where NULL equals NULL. */
final class Upsert {
  private static final long BROADCAST_ROWS = 200_000;

  /** Keys of a fixed width are known to be small. */
  private static final long BROADCAST_FIXED_VALUES = 1_000_000;

  private Upsert() {}

  static List<Located> readKey(Section section) {
    List<Located> key = section.list("key");
    if (key.isEmpty()) {
      section.problem("key", "\"key\" is required.");
    }
    return key;
  }

  static void checkKey(List<Located> key, Fragments columns) {
    for (Located name : key) {
      columns
          .column(name)
          .filter(column -> !RowOrdering.isOrderable(column.dataType()))
          .ifPresent(column ->
              columns.problem(
                  name.origin(),
                  "maps cannot be compared, so " + name.text() + " cannot be part of a key."));
    }
  }

  /** Blocks if rows share a key, since nothing says which of them is meant. */
  static void requireUnique(Dataset<Row> rows, List<String> key, String whose) {
    Column[] columns = key.stream().map(Fragments::named).toArray(Column[]::new);
    if (Repeats.ofHashes(rows, columns, 0) == 0) {
      return;
    }
    List<Row> shared =
        rows.groupBy(functions.struct(columns).as("key"))
            .count()
            .where(functions.col("count").gt(1))
            .select(
                functions.substring(functions.col("key").cast(DataTypes.StringType), 1, 80),
                functions.col("count"))
            .takeAsList(3);
    if (!shared.isEmpty()) {
      throw new Blocked(
          shared.stream()
              .map(row -> "\n  " + row.getLong(1) + " rows have " + row.getString(0))
              .collect(
                  joining(
                      "",
                      whose
                          + " rows hold duplicates of the key ("
                          + String.join(", ", key)
                          + "), so nothing was written.",
                      "")));
    }
  }

  /**
   * Takes out the live rows whose key is among the rows already written, by writing the rest of
   * their partitions again. Returns how many rows that was.
   */
  static long displace(SparkSession spark, StoredTable live, PendingWrite write, List<String> key) {
    List<StoredFile> fresh = write.addedFiles();
    if (fresh.isEmpty()) {
      return 0;
    }
    Dataset<Row> keys = keys(spark, write, key);
    Column same = same(key);
    List<StoredFile> suspects =
        key.containsAll(write.layout().partitionBy())
            ? StoredFile.within(
                fresh.stream().map(StoredFile::partition).collect(toSet()), live.files())
            : live.files();
    List<StoredFile> stale =
        StoredFile.within(
            Candidates.partitionsOf(
                write.read(spark, suspects).join(keys, same, "left_semi"), write.layout()),
            suspects);
    if (!stale.isEmpty()) {
      write.remove(stale);
      write.write(write.layout().conform(write.read(spark, stale).join(keys, same, "left_anti")));
    }
    return StoredFile.rows(write.addedFiles()) - StoredFile.rows(fresh);
  }

  /** Adds those of some earlier rows whose key is not among the rows written. Returns how many. */
  static long complete(
      SparkSession spark, Dataset<Row> earlier, PendingWrite write, List<String> key) {
    long fresh = StoredFile.rows(write.addedFiles());
    write.write(earlier.join(keys(spark, write, key), same(key), "left_anti"));
    return StoredFile.rows(write.addedFiles()) - fresh;
  }

  /**
   * The keys of the rows written. Spark cannot estimate the size of files that are not committed.
   */
  private static Dataset<Row> keys(SparkSession spark, PendingWrite write, List<String> key) {
    boolean fixed =
        key.stream()
            .allMatch(
                name -> UnsafeRow.isFixedLength(write.layout().schema().apply(name).dataType()));
    long most = Math.max(BROADCAST_ROWS, fixed ? BROADCAST_FIXED_VALUES / key.size() : 0);
    return write
        .read(spark, write.addedFiles())
        .select(
            IntStream.range(0, key.size())
                .mapToObj(i -> Fragments.named(key.get(i)).as("_sluice_key" + i))
                .toArray(Column[]::new))
        .hint(StoredFile.rows(write.addedFiles()) <= most ? "broadcast" : "merge");
  }

  private static Column same(List<String> key) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> Fragments.named(key.get(i)).eqNullSafe(functions.col("_sluice_key" + i)))
        .reduce(Column::and)
        .orElseThrow();
  }
}
