package dev.sluice.catalogue;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.typesafe.config.ConfigFactory;
import dev.sluice.project.Check;

/** Reads a check's settings back, as plain keys and values. */
final class Definitions {
  private Definitions() {}

  static JsonNode of(Check check) {
    try {
      return Catalogue.JSON.readTree(check.definition());
    } catch (JsonProcessingException e) {
      // HOCON keeps a number as it was written, which JSON may not allow.
      return Catalogue.JSON.valueToTree(
          ConfigFactory.parseString(check.definition()).root().unwrapped());
    }
  }
}
