package dev.sluice.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.plan.Seqs;
import dev.sluice.read.FloatText;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/**
 * The MD5 of a tuple, in hex. Each value is written as its length in bytes, a colon and its text,
 * and NULL as a dash, so that no two tuples have the same encoding.
 */
public final class SurrogateKey {
  private static final ThreadLocal<MessageDigest> MD5 =
      ThreadLocal.withInitial(org.apache.commons.codec.digest.DigestUtils::getMd5Digest);
  private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(UTF_8);

  private SurrogateKey() {}

  /** Whether values of the type have a text that tells them all apart. */
  static boolean supports(DataType type) {
    return type instanceof AtomicType;
  }

  /** Offers the key to SQL as {@code sluice_key(a, b)}. */
  public static void register(SparkSession spark) {
    if (!spark
        .sessionState()
        .functionRegistry()
        .functionExists(new org.apache.spark.sql.catalyst.FunctionIdentifier("sluice_key"))) {
      spark
          .sessionState()
          .functionRegistry()
          .createOrReplaceTempFunction(
              "sluice_key",
              arguments -> {
                List<Expression> values = Seqs.list(arguments);
                if (values.isEmpty()
                    || !values.stream()
                        .allMatch(value ->
                            supports(value.dataType()) || value.dataType() instanceof NullType)) {
                  throw new IllegalArgumentException(
                      "a surrogate key takes one or more values, and no array, map or struct.");
                }
                return of(values);
              },
              "java_udf");
    }
  }

  /** The key of resolved expressions. */
  public static Expression of(List<? extends Expression> values) {
    List<Expression> parts = new ArrayList<>();
    for (Expression value : values) {
      Expression sized =
          Shortcuts.call(SurrogateKey.class, "sized", DataTypes.StringType, text(value));
      parts.add(new Coalesce(Seqs.of(List.of(sized, Literal.create("-", DataTypes.StringType)))));
    }
    return Shortcuts.call(
        SurrogateKey.class, "digest", DataTypes.StringType, new Concat(Seqs.of(parts)));
  }

  /** A text after its length and a colon. Generated code calls this. */
  public static UTF8String sized(UTF8String text) {
    int digits = 1;
    for (int rest = text.numBytes(); rest >= 10; rest /= 10) {
      digits++;
    }
    byte[] bytes = new byte[digits + 1 + text.numBytes()];
    for (int i = digits - 1, rest = text.numBytes(); i >= 0; i--, rest /= 10) {
      bytes[i] = (byte) ('0' + rest % 10);
    }
    bytes[digits] = ':';
    text.writeToMemory(bytes, Platform.BYTE_ARRAY_OFFSET + digits + 1L);
    return UTF8String.fromBytes(bytes);
  }

  /** Spark's md5(), which would look the algorithm up for every row. Generated code calls this. */
  public static UTF8String digest(UTF8String text) {
    byte[] digest = MD5.get().digest(text.getBytes());
    byte[] hex = new byte[2 * digest.length];
    for (int i = 0; i < digest.length; i++) {
      hex[2 * i] = HEX_DIGITS[(digest[i] >> 4) & 0xf];
      hex[2 * i + 1] = HEX_DIGITS[digest[i] & 0xf];
    }
    return UTF8String.fromBytes(hex);
  }

  /**
   * Adding zero turns minus zero into zero, which it equals as a key. Generated code calls this.
   */
  public static UTF8String doubleText(double number) {
    return UTF8String.fromString(FloatText.of(number + 0.0));
  }

  /** Like {@link #doubleText}. */
  public static UTF8String floatText(float number) {
    return UTF8String.fromString(FloatText.of(number + 0.0f));
  }

  private static Expression text(Expression value) {
    DataType type = value.dataType();
    if (type instanceof TimestampType) {
      return cast(new UnixMicros(value), DataTypes.StringType);
    }
    if (type instanceof DoubleType || type instanceof FloatType) {
      return Shortcuts.call(
          SurrogateKey.class, type.typeName() + "Text", DataTypes.StringType, value);
    }
    return type instanceof BinaryType ? new Hex(value) : cast(value, DataTypes.StringType);
  }

  static Expression cast(Expression value, DataType type) {
    return value.dataType().equals(type)
        ? value
        : new org.apache.spark.sql.catalyst.expressions.Cast(value, type, Option.apply("UTC"));
  }
}
