package dev.sluice.transform;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Stored keys must never change. The expected values come from md5sum. */
class SurrogateKeyTest {
  private static String key(Object... values) {
    return SurrogateKey.of(
            Stream.of(values)
                .map(value ->
                    value == null
                        ? new Literal(null, DataTypes.StringType)
                        : functions.lit(value).expr())
                .toList())
        .eval(InternalRow.empty())
        .toString();
  }

  @Test
  void matchesTheDocumentedVectors() {
    assertThat(key("a-b", "c")).isEqualTo("ad34f127e2c977809e798799e8ca86bd");
    assertThat(key("a", "b-c")).isEqualTo("9f8f61910da440410028ab872e4e5377");
    assertThat(key(null, "")).isEqualTo("e6580deded247c5634ce57bf1e880b1d");
    assertThat(key("é", 7, true)).isEqualTo("8af99b3eab0bab4394ca22c06a3ef0d9");
    assertThat(
            key(
                Instant.parse("2024-03-01T00:00:00Z"),
                LocalDate.of(2024, 3, 1),
                new BigDecimal("1.50")))
        .isEqualTo("8682411a740d502fbdc5dc7ca9cab912");
  }

  @Test
  void aFloatingPointNumberHasItsShortestText() {
    assertThat(key(2e23, 0.1f, -0.0, Double.NaN)).isEqualTo(key("2.0E23", "0.1", "0.0", "NaN"));
  }

  @Test
  void aLengthHasAsManyDigitsAsItNeeds() {
    for (int length : new int[] {9, 10, 99, 100, 1234}) {
      String text = "x".repeat(length);
      assertThat(key(text))
          .isEqualTo(org.apache.commons.codec.digest.DigestUtils.md5Hex(length + ":" + text));
    }
  }
}
