package dev.sluice.scaffold;

import dev.sluice.read.XmlParsers;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Finds the element that is a record of an XML document. */
final class RowTag {
  private final String name;
  private final Map<String, RowTag> children = new LinkedHashMap<>();
  private int count;
  private boolean hasAttributes;

  private RowTag(String name) {
    this.name = name;
  }

  /** The outermost element with fields that repeats, or else the innermost that holds all else. */
  static Optional<String> in(String start) {
    RowTag document = new RowTag("");
    Deque<RowTag> open = new ArrayDeque<>(List.of(document));

    try {
      XMLStreamReader parser = XmlParsers.on(new StringReader(start.strip()));
      while (parser.hasNext()) {
        parser.next();
        if (parser.isStartElement()) {
          RowTag tag = open.element().children.computeIfAbsent(parser.getLocalName(), RowTag::new);
          tag.count++;
          tag.hasAttributes |= parser.getAttributeCount() > 0;
          open.push(tag);
        } else if (parser.isEndElement()) {
          open.pop();
        }
      }
    } catch (XMLStreamException e) {
      // The start may end anywhere. A real fault is for the reader to report.
      return document.row();
    }
    return document.row();
  }

  private Optional<String> row() {
    List<RowTag> nested =
        children.values().stream()
            .filter(tag -> tag.hasAttributes || !tag.children.isEmpty())
            .toList();
    Optional<RowTag> repeated =
        nested.stream().filter(tag -> tag.count > 1).max(Comparator.comparingInt(tag -> tag.count));
    // Rows of a second kind would be left out, so then this element is the record.
    if (repeated.isPresent() && nested.stream().filter(tag -> tag.count > 1).count() == 1) {
      return repeated.map(tag -> tag.name);
    } else if (children.size() == 1 && (nested.size() == 1 || name.isEmpty())) {
      return children.values().iterator().next().row();
    }
    return Optional.of(name).filter(found -> !found.isEmpty());
  }
}
