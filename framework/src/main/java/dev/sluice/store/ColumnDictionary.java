package dev.sluice.store;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesUtils;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;

/** The distinct values of a column in one row group, for as long as they are few. */
final class ColumnDictionary {
  private final PageValues entries;
  private final int mostBytes;

  /** An open hash table, at most a quarter full, of each entry's id plus one. */
  private int[] slots = new int[64];

  private long[] keys = new long[slots.length / 4];
  private int[] lastPages = new int[keys.length];
  private int page;

  ColumnDictionary(PageValues entries, int mostBytes) {
    this.entries = entries;
    this.mostBytes = mostBytes;
  }

  PageValues entries() {
    return entries;
  }

  /**
   * The page that gives some values by their ids, with their bounds noted. There is none if they do
   * not fit, or if they are the first and would take more room that way.
   */
  Optional<BytesInput> encode(PageValues values, Statistics<?> statistics) throws IOException {
    page++;
    int[] ids = new int[values.count];
    for (int i = 0; i < ids.length; i++) {
      int id = idOf(values, i);
      if (id < 0) {
        return Optional.empty();
      }
      if (lastPages[id] != page) {
        lastPages[id] = page;
        entries.note(id, statistics);
      }
      ids[i] = id;
    }
    int bits = BytesUtils.getWidthFromMaxInt(Math.max(0, entries.count - 1));
    int packedBytes = bits * ids.length / Byte.SIZE;
    if (page == 1 && entries.bytes() + packedBytes >= values.bytes()) {
      return Optional.empty();
    }
    try (RunLengthBitPackingHybridEncoder packed =
        new RunLengthBitPackingHybridEncoder(
            bits, packedBytes + 64, 2 * packedBytes + 64, HeapByteBufferAllocator.getInstance())) {
      for (int id : ids) {
        packed.writeInt(id);
      }
      return Optional.of(
          BytesInput.from(
              BytesInput.concat(BytesInput.from(new byte[] {(byte) bits}), packed.toBytes())
                  .toByteArray()));
    }
  }

  /** Negative if the dictionary is full, or holds another value with the same key. */
  private int idOf(PageValues values, int index) {
    long key = values.key(index);
    int id = slots[slotOf(key)] - 1;
    if (id >= 0) {
      return values.confirms(index, entries, id) ? id : -1;
    }
    return entries.bytes() < mostBytes ? add(values, index, key) : -1;
  }

  private int add(PageValues values, int index, long key) {
    int id = entries.count;
    if (id == keys.length) {
      keys = Arrays.copyOf(keys, 2 * id);
      lastPages = Arrays.copyOf(lastPages, keys.length);
      slots = new int[4 * keys.length];
      for (int known = 0; known < id; known++) {
        slots[slotOf(keys[known])] = known + 1;
      }
    }
    entries.add(values, index);
    keys[id] = key;
    slots[slotOf(key)] = id + 1;
    return id;
  }

  /** The slot that holds a key, or else the free one where it belongs. */
  private int slotOf(long key) {
    int last = slots.length - 1;
    int slot = (int) ((key * 0x9E37_79B9_7F4A_7C15L) >>> Long.numberOfLeadingZeros(last));
    while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
      slot = (slot + 1) & last;
    }
    return slot;
  }
}
