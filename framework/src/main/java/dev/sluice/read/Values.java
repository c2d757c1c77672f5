package dev.sluice.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.MalformedInputException;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Spells typed values as text, so that every format goes through the same casts. A value is null, a
 * String or UTF8String, a Boolean, a Number, a LocalDate, LocalDateTime or Instant, bytes, or a
 * List or Map of values.
 */
final class Values {
  private static final JsonFactory JSON = new JsonFactory();

  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private CharBuffer chars = CharBuffer.allocate(256);
  private Cell.Kind kind = Cell.Kind.NULL;

  /** Hands a value to its fields. */
  void bind(@Nullable Object value, Field.Match fields) throws IOException {
    if (value instanceof Temporal time) {
      fields.set(time);
      return;
    }
    spell(value);
    fields.set(kind, chars.array(), 0, chars.position());
  }

  void copy(@Nullable Object value, Cell cell) throws IOException {
    spell(value);
    cell.set(kind, chars.array(), 0, chars.position());
  }

  /** The value as JSON, in which bytes are Base64. */
  String json(@Nullable Object value, boolean strict) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      write(value, out, strict);
    }
    return text.toString();
  }

  private void spell(@Nullable Object value) throws IOException {
    if (value == null) {
      put(Cell.Kind.NULL, "");
    } else if (value instanceof UTF8String text) {
      requireText(text);
    } else if (value instanceof byte[] bytes) {
      if (decode(ByteBuffer.wrap(bytes))) {
        kind = Cell.Kind.TEXT_BYTES;
      } else {
        put(Cell.Kind.BYTES, Base64.getEncoder().encodeToString(bytes));
      }
    } else if (value instanceof Number) {
      put(Cell.Kind.NUMBER, plain(value));

    } else if (value instanceof List || value instanceof Map) {
      put(Cell.Kind.JSON, json(value, true));
    } else {
      put(value instanceof Boolean ? Cell.Kind.BOOLEAN : Cell.Kind.TEXT, value.toString());
    }
  }

  private void write(@Nullable Object value, JsonGenerator out, boolean strict) throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Map<?, ?> entries) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        Object key = entry.getKey();
        out.writeFieldName(
            key instanceof Map || key instanceof List ? json(key, strict) : plain(key));
        write(entry.getValue(), out, strict);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> elements) {
      out.writeStartArray();
      for (Object element : elements) {
        write(element, out, strict);
      }
      out.writeEndArray();
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Number) {
      out.writeNumber(plain(value));
    } else if (strict && value instanceof UTF8String text) {
      requireText(text);
      out.writeString(chars.array(), 0, chars.position());
    } else {
      out.writeString(plain(value));
    }
  }

  private static String plain(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Temporal time) {
      return Times.iso(time);
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof Double number) {
      return FloatText.of(number);
    } else if (value instanceof Float number) {
      return FloatText.of(number);
    }
    return value.toString();
  }

  private void requireText(UTF8String text) throws IOException {
    if (!decode(text.getByteBuffer())) {
      throw new MalformedInputException(text.numBytes());
    }
    kind = Cell.Kind.TEXT;
  }

  private boolean decode(ByteBuffer bytes) throws IOException {
    makeRoom(bytes.remaining());
    return !decoder.reset().decode(bytes, chars, true).isError();
  }

  private void put(Cell.Kind newKind, String text) throws IOException {
    makeRoom(text.length());
    chars.put(text);
    kind = newKind;
  }

  private void makeRoom(int length) throws IOException {
    if (length > Limits.RECORD_CHARACTERS) {
      throw Limits.recordTooLarge();
    }
    chars =
        length > chars.capacity()
            ? CharBuffer.allocate(Math.max(length, 2 * chars.capacity()))
            : chars.clear();
  }
}
