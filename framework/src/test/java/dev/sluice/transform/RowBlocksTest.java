package dev.sluice.transform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class RowBlocksTest {
  private static final StructType SCHEMA = StructType.fromDDL("bucket int, n bigint, text string");

  @Test
  void everyRowComesOutAsItWentIn() {
    Random random = new Random(7);
    UnsafeProjection unsafe = UnsafeProjection.create(SCHEMA);
    List<InternalRow> rows = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      // Rows end before, at and beyond the words that are compared, and some exceed a block.
      int length = i % 1000 == 0 ? 200_000 : random.nextInt(random.nextBoolean() ? 20 : 300);
      Object[] values = {
        random.nextInt(5),
        random.nextInt(4) == 0 ? null : random.nextLong(-1, 2) << random.nextInt(64),
        UTF8String.fromString(String.valueOf((char) random.nextInt(3)).repeat(length))
      };
      rows.add(unsafe.apply(new GenericInternalRow(values)).copy());
    }

    Map<Object, List<InternalRow>> blocks = new HashMap<>();
    RowBlocks.pack(rows.iterator(), 7, row -> row.getInt(0))
        .forEachRemaining(block ->
            blocks.computeIfAbsent(block._1(), absent -> new ArrayList<>()).add(block._2().copy()));

    assertThat(blocks).containsOnlyKeys(0, 1, 2, 3, 4);
    blocks.forEach((bucket, own) -> {
      List<InternalRow> found = new ArrayList<>();
      RowBlocks.unpack(own.iterator(), 3).forEachRemaining(row -> found.add(row.copy()));
      assertThat(found)
          .isEqualTo(rows.stream().filter(row -> bucket.equals(row.getInt(0))).toList());
    });
  }
}
