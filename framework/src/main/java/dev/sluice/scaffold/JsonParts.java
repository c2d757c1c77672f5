package dev.sluice.scaffold;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.read.Cell;
import dev.sluice.read.JsonFields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a value holds, if it is a JSON object or array. Of a repeated key the last counts. */
record JsonParts(boolean isArray, Map<String, Cell> members, List<Cell> elements) {
  static Optional<JsonParts> of(Cell cell) {
    char[] chars = cell.chars();
    int start = 0;
    while (start < cell.length() && Character.isWhitespace(chars[start])) {
      start++;
    }
    if (start == cell.length() || (chars[start] != '{' && chars[start] != '[')) {
      return Optional.empty();
    }
    try (JsonParser parser = JsonFields.parser(chars, 0, cell.length())) {
      JsonParts parts =
          new JsonParts(
              parser.nextToken() == JsonToken.START_ARRAY,
              new LinkedHashMap<>(),
              new ArrayList<>());
      while (!parser.nextToken().isStructEnd()) {
        Cell part = new Cell();
        if (parts.isArray) {
          parts.elements.add(part);
        } else {
          parts.members.put(parser.currentName(), part);
          parser.nextToken();
        }
        JsonFields.capture(parser, part);
      }
      return parser.nextToken() == null ? Optional.of(parts) : Optional.empty();
    } catch (IOException e) {
      // Text may start with a bracket.
      return Optional.empty();
    }
  }
}
