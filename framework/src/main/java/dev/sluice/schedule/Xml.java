package dev.sluice.schedule;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An element, built so that text can never become markup. */
final class Xml {
  private final String name;
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<Xml> children = new ArrayList<>();
  private String text = "";

  /** An element with attributes, given as name and value in turn. */
  Xml(String name, String... attributes) {
    this.name = name;
    for (int i = 0; i < attributes.length; i += 2) {
      this.attributes.put(attributes[i], attributes[i + 1]);
    }
  }

  /** Adds a child, and returns it. */
  Xml child(String childName, String... childAttributes) {
    Xml child = new Xml(childName, childAttributes);
    children.add(child);
    return child;
  }

  /** Adds a child that holds text, and returns this element. */
  Xml with(String childName, String value) {
    child(childName).text(value);
    return this;
  }

  void text(String value) {
    text = value;
  }

  String document() {
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        + "<!-- Written by sluice generate oozie. Change the project and generate it again. -->\n"
        + render("");
  }

  private String render(String indent) {
    StringBuilder out = new StringBuilder(indent + "<" + name);
    attributes.forEach((key, value) -> out.append(" " + key + "=\"" + escaped(value) + "\""));
    if (children.isEmpty()) {
      return out + (text.isEmpty() ? "/>\n" : ">" + escaped(text) + "</" + name + ">\n");
    }
    out.append(">\n");
    children.forEach(child -> out.append(child.render(indent + "  ")));
    return out + indent + "</" + name + ">\n";
  }

  /** Apostrophes stay, since Oozie's expressions are full of them. */
  private static String escaped(String value) {
    return org.apache.commons.text.StringEscapeUtils.escapeXml10(value).replace("&apos;", "'");
  }
}
