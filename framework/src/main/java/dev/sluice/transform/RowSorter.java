package dev.sluice.transform;

import java.io.IOException;
import java.util.Arrays;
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

  // Where each row of the current block goes within its partition, and which row comes next.
  private int[] places = new int[64];
  private int next;

  private RowSorter(ColumnSet partition, ColumnSet key) {
    this.partition = partition;
    this.key = key;
    this.slotNumbers = new int[key.isEmpty() ? 1 : 1 << SLOT_BITS];
  }

  /** The rows in some {@link RowBlocks}. */
  static Iterator<InternalRow> sort(
      Iterator<InternalRow> blocks, StructType schema, ColumnSet partition, ColumnSet key)
      throws IOException {
    RowSorter order = new RowSorter(partition, key);
    UnsafeExternalRowSorter sorter =
        UnsafeExternalRowSorter.createWithRecordComparator(
            schema, Indifferent::new, PrefixComparators.LONG, order, PAGE_BYTES, true);
    RowBlocks.Cursor rows = new RowBlocks.Cursor(schema.size());
    while (blocks.hasNext()) {
      InternalRow block = blocks.next();
      order.place(rows.on(block));
      insert(rows.on(block), sorter);
    }
    return scala.collection.JavaConverters.asJavaIterator(sorter.sort());
  }

  private static void insert(RowBlocks.Cursor rows, UnsafeExternalRowSorter sorter)
      throws IOException {
    for (UnsafeRow row = rows.next(); row != null; row = rows.next()) {
      sorter.insertRow(row);
    }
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
    prefix.value = ((long) lastNumber << 32) | Integer.toUnsignedLong(places[next++]);
    return prefix;
  }

  /**
   * A row's place is its key's hash, with the upper bits renumbered in order of appearance. Most
   * rows thus stay in the order in which they came, which is quicker to read from memory and
   * compresses better. The numbers are looked up in a loop of their own, so that the processor
   * waits for many of them at once.
   */
  private void place(RowBlocks.Cursor rows) {
    int count = 0;
    for (UnsafeRow row = rows.next(); row != null; row = rows.next()) {
      if (count == places.length) {
        places = Arrays.copyOf(places, 2 * count);
      }
      places[count++] = sortedHash(key, row);
    }
    int seen = slotsSeen;
    for (int i = 0; i < count; i++) {
      int slot = (places[i] >>> OTHER_BITS) & (slotNumbers.length - 1);
      int number = slotNumbers[slot];
      int isNew = (number - 1) >>> 31;
      seen += isNew;
      number |= seen & -isNew;
      slotNumbers[slot] = number;
      places[i] = ((number - 1) << OTHER_BITS) | (places[i] & ((1 << OTHER_BITS) - 1));
    }
    slotsSeen = seen;
    next = 0;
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
