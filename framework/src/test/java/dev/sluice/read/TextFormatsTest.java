package dev.sluice.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormatsTest extends ProjectTestBase {
  private void source(String settings, String columns) {
    project
        .staging("t", "columns = [" + columns + "]")
        .file("raw/t.conf", "path = data\n" + settings);
  }

  /** Two packed streams, joined as cat joins them. */
  private static byte[] packed(String suffix, String first, String second) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String text : List.of(first, second)) {
      try (OutputStream out =
          switch (suffix) {
            case "gz" -> new GZIPOutputStream(bytes);
            case "bz2" -> new BZip2CompressorOutputStream(bytes);
            default -> new com.github.luben.zstd.ZstdOutputStream(bytes);
          }) {
        out.write(text.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void packedFilesAreReadToTheirEndOrNotAtAll() throws IOException {
    source("format = text", "{name = n, field = value.n, type = int}");
    for (String suffix : List.of("gz", "bz2", "zst")) {
      project.file("data/a." + suffix, packed(suffix, "\uFEFF{\"n\": 1}\r\n\n", "{\"n\": 2}"));
    }
    project.run();
    assertThat(project.query("select count(*), sum(n) from staged.t")).containsExactly("6,9");

    for (String suffix : List.of("gz", "bz2", "zst")) {
      byte[] whole = packed(suffix, "{\"n\": 1}\n", "{\"n\": 2}\n");
      project.file("data/b." + suffix, Arrays.copyOf(whole, whole.length - 6));
    }
    assertThat(project.run(ExitCode.STOPPED).message("staged.t"))
        .contains("b.gz cannot be read", "b.bz2 cannot be read", "b.zst cannot be read");
  }

  @Test
  void xmlElementsAndAttributesAreFields() {
    source(
        "format = xml, row-tag = order",
        """
        {name = id, type = int}, {name = price, type = "decimal(5,2)"}, {name = currency, field = price.currency}
        {name = skus, field = lines.line, type = "array<struct<sku:string,tag:array<int>>>"}
        {name = first, field = "lines.line[0].sku"}, {name = n, field = payload.n}, {name = note}
        """);
    project.file(
        "data/a.xml",
        """
        <?xml version="1.0"?>
        <s:orders xmlns:s="urn:shop" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
          <s:order id="1"><price currency="EUR">1.5</price><note>a &amp; <!-- c --><![CDATA[<b>]]></note>
            <lines><line sku="x"><tag>1</tag></line></lines><payload>{"n": 7}</payload></s:order>
          <order><ID>2</ID><price>2</price><note xsi:nil="true"/>
            <lines><line sku="y"/><line><sku>z</sku></line></lines></order>
        </s:orders>
        """);
    project.file("data/empty.xml", "<orders count=\"0\"/>");

    project.run();

    assertThat(project.query("select * from staged.t order by id"))
        .containsExactly(
            "1,1.50,EUR,\"[{x, [1]}]\",x,7,a & <b>", "2,2.00,,\"[{y, null}, {z, null}]\",y,,");
  }

  @Test
  void anXmlElementMayHaveHundredsOfAttributes() {
    source("format = xml, row-tag = r", "{name = a299}");
    project.file(
        "data/a.xml",
        IntStream.range(0, 300)
            .mapToObj(" a%1$d='%1$d'"::formatted)
            .collect(Collectors.joining("", "<r", "/>")));

    project.run();

    assertThat(project.query("select * from staged.t")).containsExactly("299");
  }

  @Test
  void xmlThatCannotBeTrustedBlocks() {
    source("format = xml, row-tag = r", "{name = a}");
    project
        .file("secret.txt", "hidden")
        .file("data/a.xml", "<x><r><a>1</a></r>\n<r><a>2")
        .file("data/b.xml", "<x><row><a>1</a></row></x>")
        .file("data/c.xml", "<r>" + "<a>".repeat(600))
        .file(
            "data/d.xml",
            "<!DOCTYPE r [<!ENTITY e SYSTEM \""
                + project.path("secret.txt").toUri()
                + "\">]><r><a>&e;</a></r>")
        .file("data/e.xml", "<r><a>é</a></r>".getBytes(StandardCharsets.ISO_8859_1));

    assertThat(project.run(ExitCode.STOPPED).message("staged.t"))
        .contains(
            "a.xml cannot be read: it is not XML at line 2",
            "b.xml cannot be read: it has no element that the source's row-tag names, r. It has x,"
                + " row, a",
            "c.xml cannot be read: it is nested deeper than the limit of 500",
            "d.xml cannot be read: it is not XML",
            "e.xml cannot be read: it holds bytes that are not valid UTF-8");
  }

  @ParameterizedTest
  @CsvSource({
    "text, ''",
    "csv, 'value\n\"'",
    "'xml, row-tag = r', <r><value>",
    "json, '{\"value\": \"'"
  })
  void aRecordBeyondTheLimitIsRefused(String format, String start) {
    source("format = " + format, "{name = value}");
    ByteArrayOutputStream endless = new ByteArrayOutputStream();
    endless.writeBytes(Zstd.compress(start.getBytes(UTF_8)));
    byte[] megabyte = Zstd.compress("x".repeat(1 << 20).getBytes(UTF_8));
    IntStream.range(0, 5000).forEach(i -> endless.writeBytes(megabyte));
    project.file("data/a.zst", endless.toByteArray());

    assertThat(project.run(ExitCode.STOPPED).message("staged.t"))
        .contains("a.zst cannot be read", "limit of 64 MB");
  }
}
