package dev.sluice.dbt;

import com.hubspot.jinjava.shaded.yaml.snakeyaml.LoaderOptions;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.Yaml;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.constructor.SafeConstructor;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.error.MarkedYAMLException;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.error.YAMLException;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.nodes.MappingNode;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.nodes.Node;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.nodes.NodeTuple;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.nodes.ScalarNode;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.nodes.SequenceNode;
import com.hubspot.jinjava.shaded.yaml.snakeyaml.nodes.Tag;
import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads YAML as a tree of nodes, so that lines are known and no tag can construct an object. The
 * SnakeYAML is Jinjava's relocated one, which a cluster's own version cannot replace.
 */
final class YamlFile {
  private static final int MOST_ALIASES = 10_000;

  private final String file;
  private final Notes notes;

  private YamlFile(String file, Notes notes) {
    this.file = file;
    this.notes = notes;
  }

  /**
   * The file's content.
   *
   * @throws Mistake if it is no YAML
   */
  static Value parse(Script file, Notes notes) {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(MOST_ALIASES);
    String name = file.origin().file();
    try {
      Node root = new Yaml(new SafeConstructor(options)).compose(new StringReader(file.text()));
      return root == null
          ? new Value(file.origin(), null)
          : new YamlFile(name, notes).value(root, root);
    } catch (MarkedYAMLException e) {
      throw new Mistake(
          new Origin(name, e.getProblemMark().getLine() + 1),
          "this is no valid YAML: " + e.getProblem() + ".");
    } catch (YAMLException e) {
      throw new Mistake(file.origin(), "this is no valid YAML: " + e.getMessage());
    }
  }

  private Value value(Node node, Node place) {
    Origin origin = new Origin(file, place.getStartMark().getLine() + 1);
    if (node.isTwoStepsConstruction()) {
      throw new Mistake(origin, "an anchor contains itself.");
    } else if (node instanceof MappingNode mapping) {
      return new Value(origin, entries(mapping));
    } else if (node instanceof SequenceNode list) {
      return new Value(origin, list.getValue().stream().map(item -> value(item, item)).toList());
    }
    return new Value(origin, scalar(node.getTag(), ((ScalarNode) node).getValue()));
  }

  private Map<String, Value> entries(MappingNode mapping) {
    Map<String, Value> entries = new LinkedHashMap<>();
    Map<String, Value> merged = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      Value value = value(entry.getValueNode(), entry.getKeyNode());
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw new Mistake(value.origin(), "a key must be text. Put quotes around {{ … }}.");
      } else if (key.getTag().equals(Tag.MERGE)) {
        value.items().forEach(item -> item.entries().forEach(merged::putIfAbsent));
      } else {
        Value hidden = entries.put(key.getValue(), value);
        if (hidden != null) {
          notes.left(
              hidden.origin(),
              "\"" + key.getValue() + "\" comes again, and as in dbt the last counts.");
        }
      }
    }
    merged.forEach(entries::putIfAbsent);
    return entries;
  }

  private static @Nullable Object scalar(Tag tag, String text) {
    if (tag.equals(Tag.NULL)) {
      return null;
    } else if (tag.equals(Tag.BOOL)) {
      return text.matches("(?i)true|yes|on");
    }
    String digits = text.replace("_", "");
    if (tag.equals(Tag.INT) && digits.matches("[-+]?(0|[1-9]\\d{0,17})")) {
      return Long.valueOf(digits);
    }
    return tag.equals(Tag.FLOAT) && digits.matches("[-+]?\\d*\\.\\d+")
        ? new BigDecimal(digits)
        : text;
  }
}
