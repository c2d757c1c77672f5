package dev.sluice.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.project.StoredFormat;
import java.io.UncheckedIOException;

/** Sluice's own records as JSON objects that name their format. */
final class StoredJson {
  static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private StoredJson() {}

  static String of(Record value) {
    return JSON.<ObjectNode>valueToTree(value)
        .put(StoredFormat.KEY, StoredFormat.VERSION)
        .toString();
  }

  /** Reads a record that belongs to the given table or file. */
  static <T extends Record> T parse(String json, Class<T> type, Object holder) {
    try {
      JsonNode tree = JSON.readTree(json);
      StoredFormat.require(tree.path(StoredFormat.KEY).asInt(), holder);
      return JSON.treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException("the state stored with " + holder + " is damaged", e);
    }
  }
}
