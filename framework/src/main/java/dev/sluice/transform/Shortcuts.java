package dev.sluice.transform;

import dev.sluice.plan.Seqs;
import dev.sluice.plan.Trees;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.util.DateTimeConstants;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Quicker ways to the same result for functions that staging jobs call on every row. The methods
 * are public because generated code calls them.
 */
public final class Shortcuts {

  private Shortcuts() {}

  static Expression in(Expression expression) {
    return expression.transformUp(Trees.rule(Shortcuts::instead));
  }

  private static Expression instead(Expression node) {
    if (node instanceof Lower lower) {
      return call(Shortcuts.class, "lower", DataTypes.StringType, lower.child());
    } else if (node instanceof Upper upper) {
      return call(Shortcuts.class, "upper", DataTypes.StringType, upper.child());
    } else if (node instanceof org.apache.spark.sql.catalyst.expressions.Cast cast
        && cast.dataType() instanceof DateType
        && cast.child().dataType() instanceof TimestampType
        && cast.zoneId().normalized().equals(ZoneOffset.UTC)) {
      return call(Shortcuts.class, "utcDay", DataTypes.DateType, cast.child());
    }
    return node;
  }

  /** A static method's result, or NULL for a NULL argument. */
  static Expression call(Class<?> owner, String method, DataType result, Expression argument) {
    return new StaticInvoke(
        owner,
        result,
        method,
        Seqs.of(List.of(argument)),
        Seqs.of(List.<AbstractDataType>of()),
        true,
        false,
        true);
  }

  public static UTF8String lower(UTF8String text) {
    UTF8String ascii = swapCase(text, 'A');
    return ascii == null ? text.toLowerCase() : ascii;
  }

  public static UTF8String upper(UTF8String text) {
    UTF8String ascii = swapCase(text, 'a');
    return ascii == null ? text.toUpperCase() : ascii;
  }

  public static int utcDay(long micros) {
    return (int) Math.floorDiv(micros, DateTimeConstants.MICROS_PER_DAY);
  }

  /** The text with the letters of one case in the other, or null unless it is all ASCII. */
  private static @Nullable UTF8String swapCase(UTF8String text, char firstLetter) {
    byte[] source = text.getBytes();
    byte[] result = new byte[source.length];
    int bits = 0;
    for (int i = 0; i < source.length; i++) {
      bits |= source[i];
      result[i] = (byte) ((char) (source[i] - firstLetter) < 26 ? source[i] ^ 0x20 : source[i]);
    }
    return bits < 0 ? null : UTF8String.fromBytes(result);
  }
}
