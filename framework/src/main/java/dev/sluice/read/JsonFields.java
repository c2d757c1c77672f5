package dev.sluice.read;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Walks JSON tokens once and hands the values of declared fields to their nodes. */
public final class JsonFields {
  private static final TextParser.Factory FACTORY = new TextParser.Factory();

  /** Text in a payload that is itself a payload, or stands for none. */
  private static final Pattern ENCODED_AGAIN =
      Pattern.compile("(?s)\\s*([{\\[].*|\".*\"|null)?\\s*");

  private JsonFields() {}

  public static JsonParser parser(char[] chars, int offset, int length) throws IOException {
    return FACTORY.createParser(chars, offset, length);
  }

  static TextParser reusableParser() {
    return FACTORY.reusableParser();
  }

  static JsonParser parser(Reader reader) throws IOException {
    return FACTORY.createParser(reader);
  }

  /** Reads the value that the parser is on into a cell. */
  public static void capture(JsonParser parser, Cell cell) throws IOException {
    if (parser.currentToken().isStructStart()) {
      cell.set(Cell.Kind.JSON, copy(parser));
    } else {
      cell.set(
          kind(parser.currentToken()),
          parser.getTextCharacters(),
          parser.getTextOffset(),
          parser.getTextLength());
    }
  }

  /** Reads the object that the parser is on into the fields below a root. */
  public static void object(JsonParser parser, Field root) throws IOException {
    root.clear();
    descend(parser, root);
  }

  /** The parser's complaint, without its notes for programmers. */
  public static String describe(IOException error) {
    String message =
        error instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : String.valueOf(error.getMessage());
    return error instanceof StreamConstraintsException && message.startsWith("Depth")
        ? "it is nested deeper than the limit of " + Limits.NESTING + " levels"
        : message.replaceFirst("(?s)( \\(start marker| \\(for \\w+ starting at|\n).*", "");
  }

  /** Reads the record that the parser is on, and says what is wrong with it if it is none. */
  static @Nullable String record(JsonParser parser, Field root) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT || (token == JsonToken.START_ARRAY && root.hasIndexes())) {
      descend(parser, root);
      return null;
    }
    parser.skipChildren();
    return "the record is not a JSON object";
  }

  /** Reaches the fields inside a value that did not come as an object or array: a payload. */
  static void stepInto(Field field, Cell.Kind kind, char[] chars, int offset, int length) {
    if (kind == Cell.Kind.NULL) {
      field.settleBelow(null);
    } else {
      stepInto(field, field.payloadParser().on(chars, offset, length));
    }
  }

  private static void stepInto(Field field, JsonParser parser) {
    try {
      JsonToken token = parser.nextToken();
      if (token == null || token == JsonToken.VALUE_NULL) {
        field.settleBelow(null);
      } else if (token.isStructStart()) {
        descend(parser, field);
      } else if (token == JsonToken.VALUE_STRING
          && ENCODED_AGAIN.matcher(parser.getText()).matches()) {
        try (JsonParser inner =
            parser(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength())) {
          stepInto(field, inner);
        }
      } else {
        field.lacksBelow(field.path() + " is " + parser.getText() + ", which has no fields");
      }
      if (token != null && parser.nextToken() != null) {
        field.settleBelow(field.path() + " holds more than one JSON value");
      }
    } catch (IOException e) {
      field.settleBelow(field.path() + " is not JSON: " + describe(e));
    }
  }

  private static void descend(JsonParser parser, Field field) throws IOException {
    boolean empty = true;
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      for (Field.Match name = nextName(parser, field, field.opening());
          name != null;
          name = nextName(parser, field, name)) {
        empty = false;
        parser.nextToken();
        bind(parser, name);
      }
      if (!empty && field.hasIndexes() && !field.hasKeys()) {
        field.lacksBelow(field.path() + " is an object, not an array");
      }
      return;
    }
    for (int position = 0; parser.nextToken() != JsonToken.END_ARRAY; position++) {
      empty = false;
      Field element = field.element(position);
      if (element != null && element.claim(true)) {
        bind(parser, element);
      } else {
        parser.skipChildren();
      }
    }
    if (empty || field.hasIndexes()) {
      field.settleBelow(null);
    } else {
      field.lacksBelow(field.path() + " is an array, not an object");
    }
  }

  /** The next name of an object, or null at its end. A right guess spares looking the name up. */
  private static Field.@Nullable Match nextName(JsonParser parser, Field object, Field.Match last)
      throws IOException {
    Field.Match guess = last.follower;
    if (parser.nextFieldName((guess == null ? last : guess).name()) && guess != null) {
      return guess;
    }
    if (parser.currentToken() != JsonToken.FIELD_NAME) {
      return null;
    }
    last.follower = object.match(parser.currentName());
    return last.follower;
  }

  private static void bind(JsonParser parser, Field.Match match) throws IOException {
    Field exact = match.exact();
    Field[] loose = match.loose();
    if (loose.length + (exact == null ? 0 : 1) > 1) {
      Cell cell = new Cell();
      capture(parser, cell);
      match.set(cell.kind(), cell.chars(), 0, cell.length());
    } else if (exact != null && exact.claim(true)) {
      bind(parser, exact);
    } else if (loose.length == 1 && loose[0].claim(false)) {
      bind(parser, loose[0]);
    } else {
      parser.skipChildren();
    }
  }

  private static void bind(JsonParser parser, Field field) throws IOException {
    JsonToken token = parser.currentToken();
    if (!token.isStructStart()) {
      field.set(
          kind(token), parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
    } else if (field.isDeclared()) {
      char[] json = copy(parser).toCharArray();
      field.set(Cell.Kind.JSON, json, 0, json.length);
    } else {
      descend(parser, field);
    }
  }

  private static Cell.Kind kind(JsonToken token) {
    if (token == JsonToken.VALUE_STRING) {
      return Cell.Kind.TEXT;
    }
    if (token == JsonToken.VALUE_NULL) {
      return Cell.Kind.NULL;
    }
    return token.isNumeric() ? Cell.Kind.NUMBER : Cell.Kind.BOOLEAN;
  }

  /** An object or array as compact JSON, with each number as it was written. */
  private static String copy(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        if (token.isNumeric()) {
          out.writeNumber(parser.getText());
        } else {
          out.copyCurrentEvent(parser);
        }
        depth += (token.isStructStart() ? 1 : 0) - (token.isStructEnd() ? 1 : 0);
      } while (depth > 0 && parser.nextToken() != null);
    }
    return text.toString();
  }
}
