package dev.sluice.transform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import scala.Option;

/** Each shortcut against the function of Spark's that it stands in for. */
class ShortcutsTest {
  private static void assertSame(Expression original, boolean shortened) {
    Expression quick = Shortcuts.in(original);
    assertThat(quick instanceof StaticInvoke).isEqualTo(shortened);
    assertThat(quick.eval(InternalRow.empty())).isEqualTo(original.eval(InternalRow.empty()));
  }

  @Test
  void caseChangesAsSparkChangesIt() {
    String ascii =
        IntStream.range(0, 128).mapToObj(Character::toString).collect(Collectors.joining());
    for (String text : Arrays.asList(ascii, "", "Größe İ ΟΔΟΣ", null)) {
      Literal value = Literal.create(text, DataTypes.StringType);
      assertSame(new Lower(value), true);
      assertSame(new Upper(value), true);
    }
  }

  @Test
  void aTimeFallsOnTheDayThatSparkGivesIt() {
    for (long micros :
        new long[] {0, -1, 86_399_999_999L, 86_400_000_000L, -62_135_596_800_000_000L}) {
      for (String zone : List.of("UTC", "Z", "Europe/London", "+01:00")) {
        assertSame(
            new org.apache.spark.sql.catalyst.expressions.Cast(
                new Literal(micros, DataTypes.TimestampType),
                DataTypes.DateType,
                Option.apply(zone)),
            zone.equals("UTC") || zone.equals("Z"));
      }
    }
  }
}
