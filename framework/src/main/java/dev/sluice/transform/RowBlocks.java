package dev.sluice.transform;

import java.util.Arrays;
import java.util.Iterator;
import java.util.function.ToIntFunction;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Rows cross a shuffle in blocks, since Spark spends more on each record than on its bytes. A block
 * poses as one row. Neighbouring rows have much in common, so each is a header, those of its first
 * 32 words that differ from the row's before it, and its other words. The header holds the row's
 * size and a bit for each word that differs.
 */
final class RowBlocks {
  private static final int WORD = Long.BYTES;
  private static final int HEAD_WORDS = Integer.SIZE;
  private static final int HEAD = HEAD_WORDS * WORD;

  private static final int LARGEST_BLOCK = 32 << 10;
  private static final int BYTES_PER_TASK = 16 << 20;

  private RowBlocks() {}

  /** Blocks of UnsafeRows with their buckets. Each is valid until the next is asked for. */
  static Iterator<Tuple2<Object, InternalRow>> pack(
      Iterator<InternalRow> rows, int buckets, ToIntFunction<UnsafeRow> bucketOf) {
    Packer blocks = new Packer(rows, buckets, bucketOf);
    return IteratorUtils.transformedIterator(blocks, block -> new Tuple2<>(blocks.bucket, block));
  }

  /** Blocks of UnsafeRows that cross no shuffle. */
  static Iterator<InternalRow> pack(Iterator<InternalRow> rows) {
    return new Packer(rows, 1, row -> 0);
  }

  /** The rows in some blocks. Each is valid until the next is asked for. */
  static Iterator<InternalRow> unpack(Iterator<InternalRow> blocks, int columns) {
    return new RowIterator() {
      private final Cursor rows = new Cursor(columns);

      @Override
      @Nullable InternalRow produce() {
        UnsafeRow row = rows.next();
        return row == null && blocks.hasNext() ? rows.on(blocks.next()).next() : row;
      }
    };
  }

  /** Steps through the rows of one block, of which there is at least one. */
  static final class Cursor {
    private final UnsafeRow row;
    private UnsafeRow block = new UnsafeRow(0);
    private int position;
    private long[] words = new long[HEAD_WORDS];

    Cursor(int columns) {
      this.row = new UnsafeRow(columns);
    }

    Cursor on(InternalRow next) {
      block = (UnsafeRow) next;
      position = 0;
      Arrays.fill(words, 0, HEAD_WORDS, 0);
      return this;
    }

    /**
     * The next row, or null at the end. It is valid until the next call, and must not be changed.
     */
    @Nullable UnsafeRow next() {
      if (position == block.getSizeInBytes()) {
        return null;
      }
      Object base = block.getBaseObject();
      long next = block.getBaseOffset() + position;
      long header = Platform.getLong(base, next);
      next += WORD;
      int size = (int) (header >>> Integer.SIZE);
      for (int changed = (int) header; changed != 0; changed &= changed - 1, next += WORD) {
        words[Integer.numberOfTrailingZeros(changed)] = Platform.getLong(base, next);
      }
      if (size > HEAD) {
        if (words.length < size / WORD) {
          words = Arrays.copyOf(words, size / WORD);
        }
        Platform.copyMemory(
            base, next, words, Platform.LONG_ARRAY_OFFSET + (long) HEAD, size - HEAD);
        next += size - HEAD;
      }
      row.pointTo(words, Platform.LONG_ARRAY_OFFSET, size);
      position = (int) (next - block.getBaseOffset());
      return row;
    }
  }

  private static final class Packer extends RowIterator {
    private final Iterator<InternalRow> rows;
    private final ToIntFunction<UnsafeRow> bucketOf;
    private final int blockBytes;
    private final byte[][] buffers;
    private final int[] filled;

    /** For each bucket, the first words as a reader will have them after the block's last row. */
    private final long[] heads;

    private final UnsafeRow block = new UnsafeRow(0);
    private int bucket;
    private int drained;

    Packer(Iterator<InternalRow> rows, int buckets, ToIntFunction<UnsafeRow> bucketOf) {
      this.rows = rows;
      this.bucketOf = bucketOf;
      this.blockBytes = Math.min(LARGEST_BLOCK, BYTES_PER_TASK / buckets);
      this.buffers = new byte[buckets][0];
      this.filled = new int[buckets];
      this.heads = new long[buckets * HEAD_WORDS];
    }

    @Override
    @Nullable InternalRow produce() {
      while (rows.hasNext()) {
        UnsafeRow row = (UnsafeRow) rows.next();
        bucket = bucketOf.applyAsInt(row);
        if (append(row) >= blockBytes) {
          return flush();
        }
      }
      while (drained < filled.length) {
        bucket = drained++;
        if (filled[bucket] > 0) {
          return flush();
        }
      }
      return null;
    }

    private int append(UnsafeRow row) {
      int size = row.getSizeInBytes();
      int most = filled[bucket] + WORD + size;
      if (buffers[bucket].length < most) {
        buffers[bucket] = Arrays.copyOf(buffers[bucket], most + Math.min(most, blockBytes));
      }
      byte[] buffer = buffers[bucket];
      Object base = row.getBaseObject();
      long source = row.getBaseOffset();
      long start = Platform.BYTE_ARRAY_OFFSET + (long) filled[bucket];
      long next = start + WORD;
      long header = (long) size << Integer.SIZE;
      int head = bucket * HEAD_WORDS;
      for (int i = 0, count = Math.min(HEAD_WORDS, size / WORD); i < count; i++) {
        long word = Platform.getLong(base, source + (long) i * WORD);
        long difference = word ^ heads[head + i];
        // One or zero, without a branch that the processor could not foresee.
        long differs = (difference | -difference) >>> (Long.SIZE - 1);
        heads[head + i] = word;
        Platform.putLong(buffer, next, word);
        next += differs * WORD;
        header |= differs << i;
      }
      Platform.putLong(buffer, start, header);
      if (size > HEAD) {
        Platform.copyMemory(base, source + HEAD, buffer, next, size - HEAD);
        next += size - HEAD;
      }
      filled[bucket] = (int) (next - Platform.BYTE_ARRAY_OFFSET);
      return filled[bucket];
    }

    private UnsafeRow flush() {
      block.pointTo(buffers[bucket], filled[bucket]);
      filled[bucket] = 0;
      Arrays.fill(heads, bucket * HEAD_WORDS, (bucket + 1) * HEAD_WORDS, 0);
      // One huge row for each bucket must not pin that much memory.
      if (buffers[bucket].length > 4 * blockBytes) {
        buffers[bucket] = new byte[0];
      }
      return block;
    }
  }
}
