package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The row elements of an XML document. After a syntax error nothing can be trusted. */
final class XmlRecords implements RecordReader {
  private static final int TAGS_NAMED = 8;

  private final LimitedText text;
  private final XMLStreamReader parser;
  private final String rowTag;
  private final Field root;
  private final Values values = new Values();
  private final Set<String> otherTags = new LinkedHashSet<>();
  private boolean otherContent;
  private @Nullable XmlElement row;

  XmlRecords(Reader document, String rowTag, Field root) throws IOException {
    this.text = new LimitedText(document);
    this.rowTag = rowTag;
    this.root = root;

    try {
      this.parser = XmlParsers.on(text);
    } catch (XMLStreamException e) {
      throw unreadable(e);
    }
  }

  @Override
  public boolean next() throws IOException {
    try {
      while (parser.hasNext()) {
        text.startRecord();
        int event = parser.next();
        if (event == XMLStreamConstants.START_ELEMENT
            && parser.getLocalName().equalsIgnoreCase(rowTag)) {
          XmlElement found = element(true);
          row = found;
          bindChildren(root, found);
          return true;
        }
        noteOther(event);
      }
    } catch (XMLStreamException e) {
      throw unreadable(e);
    }
    if (row == null && otherContent) {
      throw new IOException(
          "it has no element that the source's row-tag names, "
              + rowTag
              + ". It has "
              + String.join(", ", otherTags));
    }
    return false;
  }

  @Override
  public @Nullable String damage() {
    return null;
  }

  @Override
  public String raw() {
    try {
      return values.json(requireNonNull(row).value(new StructType()), false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  /** A document that has data but no row was not meant to be empty. */
  private void noteOther(int event) {
    if (event == XMLStreamConstants.START_ELEMENT && otherTags.size() < TAGS_NAMED) {
      otherContent |= !otherTags.isEmpty() && parser.getAttributeCount() > 0;
      otherTags.add(parser.getLocalName());
    }
    otherContent |= event == XMLStreamConstants.CHARACTERS && !parser.isWhiteSpace();
  }

  /** Reads the element that the parser is on. */
  private XmlElement element(boolean isRow) throws XMLStreamException {
    Map<String, List<XmlElement>> children = new LinkedHashMap<>();
    boolean nil = false;
    for (int i = 0; i < parser.getAttributeCount(); i++) {
      if (!XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(parser.getAttributeNamespace(i))) {
        add(children, parser.getAttributeLocalName(i), XmlElement.of(parser.getAttributeValue(i)));
      } else if (parser.getAttributeLocalName(i).equals("nil")) {
        nil = parser.getAttributeValue(i).matches("true|1");
      }
    }
    StringBuilder own = new StringBuilder();
    boolean leaf = true;
    while (parser.next() != XMLStreamConstants.END_ELEMENT) {
      if (parser.isStartElement()) {
        leaf = false;
        add(children, parser.getLocalName(), element(false));
      } else if (parser.hasText() && parser.getEventType() != XMLStreamConstants.COMMENT) {
        own.append(parser.getText());
      }
    }
    String content = own.toString();
    if ((isRow || !children.isEmpty()) && !content.isBlank()) {
      add(children, XmlElement.TEXT, XmlElement.of(content));
    }
    return new XmlElement(nil ? null : content, children, leaf);
  }

  private static void add(Map<String, List<XmlElement>> children, String name, XmlElement child) {
    children.computeIfAbsent(name, absent -> new ArrayList<>(1)).add(child);
  }

  private void bindChildren(Field parent, XmlElement element) throws IOException {
    for (Map.Entry<String, List<XmlElement>> child : element.children().entrySet()) {
      Field.Match match = parent.match(child.getKey());
      Field exact = match.exact();
      if (exact != null && exact.claim(true)) {
        bind(exact, child.getValue());
      }
      for (Field field : match.loose()) {
        if (field.claim(false)) {
          bind(field, child.getValue());
        }
      }
    }
  }

  private void bind(Field field, List<XmlElement> elements) throws IOException {
    if (field.isDeclared()) {
      values.copy(XmlElement.value(elements, field.type()), field.cell());
    }
    XmlElement first = elements.get(0);
    if (elements.size() == 1
        && first.holdsJson(field.hasIndexes() ? '[' : '{')
        && (field.hasKeys() || field.hasIndexes())) {
      char[] payload = requireNonNull(first.text()).toCharArray();
      JsonFields.stepInto(field, Cell.Kind.TEXT, payload, 0, payload.length);
      bindChildren(field, first);
    } else if (field.hasIndexes()) {
      for (int i = 0; i < elements.size(); i++) {
        Field element = field.element(i);
        if (element != null && element.claim(true)) {
          bind(element, List.of(elements.get(i)));
        }
      }
      field.settleBelow(null);
    } else if (field.hasKeys() && elements.size() > 1) {
      field.settleBelow(
          field.path()
              + " is repeated. Choose one, as in "
              + field.path()
              + "[0], or read all as an array");
    } else if (field.hasKeys()) {
      bindChildren(field, first);
    }
  }

  private static IOException unreadable(XMLStreamException error) {
    if (error.getNestedException() instanceof IOException cause) {
      return cause;
    }
    String message = String.valueOf(error.getMessage()).replaceFirst("(?s).*?Message: ", "");
    return new IOException(
        message.contains("maxElementDepth")
            ? "it is nested deeper than the limit of " + Limits.NESTING + " levels"
            : "it is not XML"
                + (error.getLocation() == null
                    ? ""
                    : " at line " + error.getLocation().getLineNumber())
                + ": "
                + message.replaceFirst("\\.$", ""),
        error);
  }
}
