package dev.sluice.read;

import java.io.Reader;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Java's XML parser with Sluice's limits. Its own differ from one version of Java to the next. */
public final class XmlParsers {
  private XmlParsers() {}

  public static XMLStreamReader on(Reader text) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Without a DTD only entities such as &amp; remain, and a large file may hold any number.
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.maxElementDepth", Limits.NESTING);
    factory.setProperty("jdk.xml.elementAttributeLimit", Limits.ATTRIBUTES);
    return factory.createXMLStreamReader(text);
  }
}
