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
 * poses as one row, and holds rows that each follow their size.
 */
final class RowBlocks {
  /** A multiple of eight, which keeps rows aligned. */
  private static final int HEADER = 8;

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

    Cursor(int columns) {
      this.row = new UnsafeRow(columns);
    }

    Cursor on(InternalRow next) {
      block = (UnsafeRow) next;
      position = 0;
      return this;
    }

    /** The next row, valid until the next call, or null at the end. */
    @Nullable UnsafeRow next() {
      if (position == block.getSizeInBytes()) {
        return null;
      }
      long start = block.getBaseOffset() + position;
      int size = Platform.getInt(block.getBaseObject(), start);
      row.pointTo(block.getBaseObject(), start + HEADER, size);
      position += HEADER + size;
      return row;
    }
  }

  private static final class Packer extends RowIterator {
    private final Iterator<InternalRow> rows;
    private final ToIntFunction<UnsafeRow> bucketOf;
    private final int blockBytes;
    private final byte[][] buffers;
    private final int[] filled;
    private final UnsafeRow block = new UnsafeRow(0);
    private int bucket;
    private int drained;

    Packer(Iterator<InternalRow> rows, int buckets, ToIntFunction<UnsafeRow> bucketOf) {
      this.rows = rows;
      this.bucketOf = bucketOf;
      this.blockBytes = Math.min(LARGEST_BLOCK, BYTES_PER_TASK / buckets);
      this.buffers = new byte[buckets][0];
      this.filled = new int[buckets];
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
      int start = filled[bucket];
      int end = start + HEADER + row.getSizeInBytes();
      if (buffers[bucket].length < end) {
        buffers[bucket] = Arrays.copyOf(buffers[bucket], end + Math.min(end, blockBytes));
      }
      Platform.putInt(
          buffers[bucket], Platform.BYTE_ARRAY_OFFSET + (long) start, row.getSizeInBytes());
      row.writeToMemory(buffers[bucket], Platform.BYTE_ARRAY_OFFSET + (long) start + HEADER);
      filled[bucket] = end;
      return end;
    }

    private UnsafeRow flush() {
      block.pointTo(buffers[bucket], filled[bucket]);
      filled[bucket] = 0;
      // One huge row for each bucket must not pin that much memory.
      if (buffers[bucket].length > 4 * blockBytes) {
        buffers[bucket] = new byte[0];
      }
      return block;
    }
  }
}
