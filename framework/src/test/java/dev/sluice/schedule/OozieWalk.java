package dev.sluice.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** Follows a workflow's transitions as Oozie would, with every Spark action ending as if well. */
final class OozieWalk {
  private static final Pattern STATUS =
      Pattern.compile("wf:actionData\\('([\\w-]+)-status'\\)\\['status'] eq");

  private final Map<String, Element> nodes = new HashMap<>();
  private final Map<String, String> reports;
  private final Map<String, String> captured = new HashMap<>();
  private final List<String> selections = new ArrayList<>();
  private final String ending;

  /** The statuses in the reports of Spark actions are "ok" unless given. */
  OozieWalk(Element workflow, Map<String, String> reports) {
    this.reports = reports;
    for (Element node : all(workflow, "*")) {
      if (node.hasAttribute("name") && nodes.put(node.getAttribute("name"), node) != null) {
        throw new AssertionError("two nodes are named " + node.getAttribute("name"));
      }
    }
    this.ending = walk(to(workflow, "start"));
  }

  static List<String> texts(Element parent, String tag) {
    return all(parent, tag).stream().map(Node::getTextContent).toList();
  }

  /** The name of the end or kill node that was reached. */
  String ending() {
    return ending;
  }

  /** What each Spark action that ran selected. */
  List<String> selections() {
    return selections;
  }

  /** Goes on to the next join, end or kill node, and returns its name. */
  private String walk(String name) {
    Element node = requireNonNull(nodes.get(name), name);
    return switch (node.getTagName()) {
      case "action" -> {
        List<String> words = texts(node, "arg");
        if (words.contains("--select")) {
          selections.add(words.get(words.indexOf("--select") + 1));
        } else if (name.endsWith("-status")) {
          String action = name.substring(0, name.lastIndexOf('-'));
          captured.put(action, reports.getOrDefault(action, "ok"));
        }
        yield walk(to(node, "ok"));
      }
      case "decision" -> walk(to(node, holds(texts(node, "case").get(0)) ? "case" : "default"));
      case "fork" -> {
        Set<String> joins =
            all(node, "path").stream()
                .map(path -> walk(path.getAttribute("start")))
                .collect(Collectors.toSet());
        org.assertj.core.api.Assertions.assertThat(joins).hasSize(1);
        yield walk(requireNonNull(nodes.get(joins.iterator().next())).getAttribute("to"));
      }
      default -> name;
    };
  }

  /** With its statuses filled in, a condition is also one of SQL. */
  private boolean holds(String condition) {
    String sql =
        STATUS
            .matcher(condition.substring(2, condition.length() - 1))
            .replaceAll(status -> "'" + captured.getOrDefault(status.group(1), "") + "' =");
    return (Boolean) new CatalystSqlParser().parseExpression(sql).eval(InternalRow.empty());
  }

  private static String to(Element parent, String tag) {
    return all(parent, tag).get(0).getAttribute("to");
  }

  private static List<Element> all(Element parent, String tag) {
    NodeList found = parent.getElementsByTagName(tag);
    return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i)).toList();
  }
}
