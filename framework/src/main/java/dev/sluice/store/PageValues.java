package dev.sluice.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Values of one column, none of them NULL, on their way into a Parquet page. */
abstract sealed class PageValues {
  int count;

  /** An empty list for values of a type, if it is one of the commonest. */
  static Optional<PageValues> of(DataType type) {
    if (type instanceof IntegerType || type instanceof DateType) {
      return Optional.of(new Numbers(Integer.BYTES, null));
    } else if (type instanceof LongType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType) {
      return Optional.of(new Numbers(Long.BYTES, null));
    } else if (type instanceof DecimalType decimal && DecimalType.is64BitDecimalType(type)) {
      return Optional.of(
          new Numbers(DecimalType.is32BitDecimalType(type) ? Integer.BYTES : Long.BYTES, decimal));
    }
    return type instanceof StringType ? Optional.of(new Texts()) : Optional.empty();
  }

  /** An empty list of the same kind. */
  abstract PageValues another();

  abstract void add(InternalRow row, int ordinal);

  abstract void add(PageValues source, int index);

  /** A number that equal values share, and that others almost never do. */
  abstract long key(int index);

  /** Whether a value is the one in another list that has its key. */
  abstract boolean confirms(int index, PageValues other, int otherIndex);

  abstract int compare(int one, int other);

  abstract void note(int index, Statistics<?> statistics);

  /** The size of {@link #encoded}. */
  abstract int bytes();

  /** The values in Parquet's plain encoding, valid until the list changes. */
  abstract BytesInput encoded();

  void noteBounds(Statistics<?> statistics) {
    int least = 0;
    int greatest = 0;
    for (int i = 1; i < count; i++) {
      if (compare(i, greatest) > 0) {
        greatest = i;
      } else if (compare(i, least) < 0) {
        least = i;
      }
    }
    if (count > 0) {
      note(least, statistics);
      note(greatest, statistics);
    }
  }

  private static final class Numbers extends PageValues {
    private final int width;
    private final @Nullable DecimalType decimal;
    private long[] values = new long[64];

    Numbers(int width, @Nullable DecimalType decimal) {
      this.width = width;
      this.decimal = decimal;
    }

    @Override
    PageValues another() {
      return new Numbers(width, decimal);
    }

    @Override
    void add(InternalRow row, int ordinal) {
      if (decimal != null) {
        add(row.getDecimal(ordinal, decimal.precision(), decimal.scale()).toUnscaledLong());
      } else {
        add(width == Integer.BYTES ? row.getInt(ordinal) : row.getLong(ordinal));
      }
    }

    @Override
    void add(PageValues source, int index) {
      add(source.key(index));
    }

    private void add(long value) {
      if (count == values.length) {
        values = Arrays.copyOf(values, 2 * count);
      }
      values[count++] = value;
    }

    @Override
    long key(int index) {
      return values[index];
    }

    @Override
    boolean confirms(int index, PageValues other, int otherIndex) {
      return true;
    }

    @Override
    int compare(int one, int other) {
      return Long.compare(values[one], values[other]);
    }

    @Override
    void note(int index, Statistics<?> statistics) {
      if (width == Integer.BYTES) {
        statistics.updateStats((int) values[index]);
      } else {
        statistics.updateStats(values[index]);
      }
    }

    @Override
    int bytes() {
      return count * width;
    }

    @Override
    BytesInput encoded() {
      byte[] bytes = new byte[bytes()];
      ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
      if (width == Long.BYTES) {
        buffer.asLongBuffer().put(values, 0, count);
      } else {
        for (int i = 0; i < count; i++) {
          buffer.putInt((int) values[i]);
        }
      }
      return BytesInput.from(bytes);
    }
  }

  /** Each text follows its length, as in the page. */
  private static final class Texts extends PageValues {
    private byte[] bytes = new byte[256];

    /** Where each value's length starts, and where the next one's would. */
    private int[] starts = new int[64];

    @Override
    PageValues another() {
      return new Texts();
    }

    @Override
    void add(InternalRow row, int ordinal) {
      UTF8String text = row.getUTF8String(ordinal);
      int start = reserve(text.numBytes());
      text.writeToMemory(bytes, Platform.BYTE_ARRAY_OFFSET + (long) start);
    }

    @Override
    void add(PageValues source, int index) {
      Texts texts = (Texts) source;
      int start = reserve(texts.length(index));
      System.arraycopy(texts.bytes, texts.start(index), bytes, start, texts.length(index));
    }

    /** Writes a length, and returns where its text goes. */
    private int reserve(int length) {
      int start = starts[count];
      int end = Math.addExact(start + Integer.BYTES, length);
      if (bytes.length < end) {
        bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
      }
      if (++count == starts.length) {
        starts = Arrays.copyOf(starts, 2 * count);
      }
      starts[count] = end;
      bytes[start] = (byte) length;
      bytes[start + 1] = (byte) (length >> 8);
      bytes[start + 2] = (byte) (length >> 16);
      bytes[start + 3] = (byte) (length >> 24);
      return start + Integer.BYTES;
    }

    private int start(int index) {
      return starts[index] + Integer.BYTES;
    }

    private int length(int index) {
      return starts[index + 1] - start(index);
    }

    @Override
    long key(int index) {
      return XXH64.hashUnsafeBytes(
          bytes, Platform.BYTE_ARRAY_OFFSET + (long) start(index), length(index), 0);
    }

    @Override
    boolean confirms(int index, PageValues other, int otherIndex) {
      Texts texts = (Texts) other;
      return length(index) == texts.length(otherIndex)
          && ByteArrayMethods.arrayEquals(
              bytes,
              Platform.BYTE_ARRAY_OFFSET + (long) start(index),
              texts.bytes,
              Platform.BYTE_ARRAY_OFFSET + (long) texts.start(otherIndex),
              length(index));
    }

    @Override
    int compare(int one, int other) {
      return Arrays.compareUnsigned(
          bytes, start(one), starts[one + 1], bytes, start(other), starts[other + 1]);
    }

    @Override
    void note(int index, Statistics<?> statistics) {
      statistics.updateStats(Binary.fromReusedByteArray(bytes, start(index), length(index)));
    }

    @Override
    int bytes() {
      return starts[count];
    }

    @Override
    BytesInput encoded() {
      return BytesInput.from(bytes, 0, bytes());
    }
  }
}
