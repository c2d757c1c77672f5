package dev.sluice.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A list of entries with the same names, for people and for programs. */
public final class Entries {
  private static final int ITEMS_NAMED = 3;

  private Entries() {}

  public static String json(List<ObjectNode> entries) {
    return JsonNodeFactory.instance.arrayNode().addAll(entries).toPrettyString();
  }

  public static List<String> text(List<ObjectNode> entries) {
    return TextTable.lines(
        Stream.concat(
                entries.stream()
                    .limit(1)
                    .map(first -> first.properties().stream().map(Map.Entry::getKey).toList()),
                entries.stream()
                    .map(entry ->
                        entry.properties().stream().map(value -> text(value.getValue())).toList()))
            .toList());
  }

  private static String text(JsonNode value) {
    List<String> items = new ArrayList<>();
    value.forEach(item -> items.add(item.asText()));
    return value.isArray()
        ? TextReport.some(items, ITEMS_NAMED)
        : value.asText("").replaceAll("\n *", "; ");
  }
}
