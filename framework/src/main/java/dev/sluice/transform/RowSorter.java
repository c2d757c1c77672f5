package dev.sluice.transform;

import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.apache.spark.util.collection.unsafe.sort.RecordComparator;

/**
 * Brings a task's rows of one partition together, and within it those with the same key hash. It is
 * a radix sort on those two numbers, which never compares rows and spills when memory runs short.
 */
final class RowSorter extends UnsafeExternalRowSorter.PrefixComputer {
  private static final long PAGE_BYTES = 4 << 20;

  private static final int SLOT_BITS = 20;
  private static final int OTHER_BITS = Integer.SIZE - SLOT_BITS;

  private final ColumnSet partition;
  private final ColumnSet key;
  private final Map<Long, Integer> partitionNumbers = new HashMap<>();
  private final Prefix prefix = new Prefix();
  private final int[] slotNumbers;
  private int slotsSeen;
  private long lastHash;
  private int lastNumber = -1;

  private RowSorter(ColumnSet partition, ColumnSet key) {
    this.partition = partition;
    this.key = key;
    this.slotNumbers = new int[key.isEmpty() ? 0 : 1 << SLOT_BITS];
  }

  static Iterator<InternalRow> sort(
      Iterator<InternalRow> rows, StructType schema, ColumnSet partition, ColumnSet key)
      throws IOException {
    UnsafeExternalRowSorter sorter =
        UnsafeExternalRowSorter.createWithRecordComparator(
            schema,
            Indifferent::new,
            PrefixComparators.LONG,
            new RowSorter(partition, key),
            PAGE_BYTES,
            true);
    while (rows.hasNext()) {
      sorter.insertRow((UnsafeRow) rows.next());
    }
    return scala.collection.JavaConverters.asJavaIterator(sorter.sort());
  }

  /** The part of a key's hash that rows are sorted by. Buckets use the other half. */
  static int sortedHash(ColumnSet key, UnsafeRow row) {
    return (int) (key.hash(row) >>> 32);
  }

  @Override
  public Prefix computePrefix(InternalRow row) {
    long hash = partition.hash((UnsafeRow) row);
    if (hash != lastHash || lastNumber < 0) {
      lastNumber = partitionNumbers.computeIfAbsent(hash, absent -> partitionNumbers.size());
      lastHash = hash;
    }
    prefix.value = ((long) lastNumber << 32) | (key.isEmpty() ? 0 : place((UnsafeRow) row));
    return prefix;
  }

  /**
   * The key's hash, with its upper bits renumbered in order of appearance. Most rows thus stay in
   * the order in which they came, which is quicker to read from memory and compresses better.
   */
  private long place(UnsafeRow row) {
    int hash = sortedHash(key, row);
    int slot = hash >>> OTHER_BITS;
    if (slotNumbers[slot] == 0) {
      slotNumbers[slot] = ++slotsSeen;
    }
    return ((slotNumbers[slot] - 1L) << OTHER_BITS) | (hash & ((1 << OTHER_BITS) - 1));
  }

  private static final class Indifferent extends RecordComparator {
    @Override
    public int compare(
        Object left,
        long leftOffset,
        int leftLength,
        Object right,
        long rightOffset,
        int rightLength) {
      return 0;
    }
  }
}
