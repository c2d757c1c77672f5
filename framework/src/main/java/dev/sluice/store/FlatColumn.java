package dev.sluice.store;

import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.Encoding;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DictionaryPage;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageWriter;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.ValuesWriter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Writes a nullable top-level column of a row group. It gathers a page's values and encodes them in
 * one go, where Parquet's own writer takes each value through a dozen calls.
 */
@SuppressWarnings("deprecation") // These are the encodings of version 1 pages, which all can read.
final class FlatColumn {
  private final int ordinal;
  private final PageValues values;
  private final ColumnDescriptor descriptor;
  private final PageWriter pages;
  private final ValuesWriter levels;
  private final int pageRows;
  private final int pageBytes;
  private final BitSet nulls = new BitSet();
  private @Nullable ColumnDictionary dictionary;

  /** The dictionary's values, once a page refers to them. */
  private @Nullable PageValues entries;

  private int rows;

  FlatColumn(
      int ordinal,
      PageValues values,
      ColumnDescriptor descriptor,
      PageWriter pages,
      ParquetProperties properties) {
    this.ordinal = ordinal;
    this.values = values;
    this.descriptor = descriptor;
    this.pages = pages;
    this.levels = properties.newDefinitionLevelWriter(descriptor);
    this.pageRows = properties.getPageRowCountLimit();
    this.pageBytes = properties.getPageSizeThreshold();
    this.dictionary =
        new ColumnDictionary(values.another(), properties.getDictionaryPageSizeThreshold());
  }

  void write(InternalRow row) throws IOException {
    if (row.isNullAt(ordinal)) {
      nulls.set(rows);
    } else {
      values.add(row, ordinal);
    }
    if (++rows == pageRows || values.bytes() >= pageBytes) {
      writePage();
    }
  }

  long bufferedBytes() {
    return pages.getMemSize() + values.bytes() + (entries == null ? 0 : entries.bytes());
  }

  void finish() throws IOException {
    if (rows > 0) {
      writePage();
    }
    if (entries != null) {
      pages.writeDictionaryPage(
          new DictionaryPage(entries.encoded(), entries.count, Encoding.PLAIN_DICTIONARY));
    }
  }

  private void writePage() throws IOException {
    Statistics<?> statistics = Statistics.createStats(descriptor.getPrimitiveType());
    statistics.incrementNumNulls(rows - values.count);
    Optional<BytesInput> ids =
        dictionary == null ? Optional.empty() : dictionary.encode(values, statistics);
    if (dictionary != null && ids.isPresent()) {
      entries = dictionary.entries();
    } else {
      dictionary = null;
      values.noteBounds(statistics);
    }
    pages.writePage(
        BytesInput.concat(levels(), ids.orElseGet(values::encoded)),
        rows,
        rows,
        statistics,
        Encoding.BIT_PACKED,
        Encoding.RLE,
        ids.isEmpty() ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY);
    rows = 0;
    values.count = 0;
    nulls.clear();
    levels.reset();
  }

  /** Which rows have a value. If all do, that is one run: its length, doubled, and a one. */
  private BytesInput levels() {
    if (nulls.isEmpty()) {
      BytesInput run = BytesInput.fromUnsignedVarInt(2 * rows);
      return BytesInput.concat(
          BytesInput.fromInt((int) run.size() + 1), run, BytesInput.from(new byte[] {1}));
    }
    for (int row = 0; row < rows; row++) {
      levels.writeInteger(nulls.get(row) ? 0 : 1);
    }
    return levels.getBytes();
  }
}
