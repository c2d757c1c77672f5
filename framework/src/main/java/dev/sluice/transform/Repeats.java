package dev.sluice.transform;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * Finds repeated values by a radix sort, where grouping would build two hash tables of them all.
 */
public final class Repeats {
  private static final int BYTES_PER_ROW = 24;

  private Repeats() {}

  /** How often a hash of the values comes again. Distinct hashes prove distinct values. */
  public static long ofHashes(Dataset<Row> rows, Column[] values, long estimatedRows) {
    Dataset<Row> hashes = rows.select(functions.xxhash64(values).as("hash"));
    List<String> key = List.of(hashes.columns());
    ColumnSet columns = new ColumnSet(hashes.schema(), key);
    Exchange exchange =
        new Exchange(
            rows.sparkSession().sparkContext(),
            hashes.schema(),
            List.of(),
            key,
            estimatedRows * BYTES_PER_ROW);
    exchange.add(hashes.queryExecution().toRdd().toJavaRDD());
    return exchange.rows().mapPartitions(sorted -> new Again(sorted, columns)).count();
  }

  private static final class Again extends RowIterator {
    private final Iterator<InternalRow> sorted;
    private final ColumnSet columns;

    /** The values of the rows that sort alike: nearly always one. */
    private final List<Long> seen = new ArrayList<>();

    private int place;

    Again(Iterator<InternalRow> sorted, ColumnSet columns) {
      this.sorted = sorted;
      this.columns = columns;
    }

    @Override
    @Nullable InternalRow produce() {
      while (sorted.hasNext()) {
        UnsafeRow row = (UnsafeRow) sorted.next();
        int own = RowSorter.sortedHash(columns, row);
        if (own != place) {
          seen.clear();
          place = own;
        } else if (seen.contains(row.getLong(0))) {
          return row;
        }
        seen.add(row.getLong(0));
      }
      return null;
    }
  }
}
