package dev.sluice.store;

import static org.apache.iceberg.util.PropertyUtil.propertyAsInt;
import static org.apache.iceberg.util.PropertyUtil.propertyAsLong;

import dev.sluice.plan.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.parquet.ParquetCodecFactory;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties;
import org.apache.iceberg.shaded.org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.codec.ZstandardCodec;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;
import org.apache.iceberg.spark.data.SparkParquetWriters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What the files that one task writes for a table share: their columns, codec and sizes. */
final class ParquetLayout {
  private final Table table;
  private final StructType row;
  private final MessageType type;
  private final Map<String, String> metadata;
  private final ParquetProperties properties;
  private final long groupBytes;
  private final CompressionCodecFactory.BytesInputCompressor compressor;
  private final List<Integer> flat = new ArrayList<>();
  private final List<Integer> rest = new ArrayList<>();
  private final MessageType restType;

  ParquetLayout(Table table, StructType row) {
    this.table = table;
    this.row = row;
    this.type = ParquetSchemaUtil.convert(table.schema(), "table");
    this.metadata = Map.of("iceberg.schema", SchemaParser.toJson(table.schema()));
    Map<String, String> settings = table.properties();
    this.properties =
        ParquetProperties.builder()
            .withDictionaryPageSize(
                propertyAsInt(
                    settings,
                    TableProperties.PARQUET_DICT_SIZE_BYTES,
                    TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT))
            .build();
    this.groupBytes =
        propertyAsLong(
            settings,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
    Configuration level = new Configuration(false);
    level.set(
        ZstandardCodec.PARQUET_COMPRESS_ZSTD_LEVEL,
        settings.getOrDefault(TableProperties.PARQUET_COMPRESSION_LEVEL, "1"));
    this.compressor =
        new ParquetCodecFactory(level, properties.getPageSizeThreshold())
            .getCompressor(
                CompressionCodecName.fromConf(
                    settings.getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd")));
    for (int i = 0; i < row.size(); i++) {
      boolean optional = type.getType(i).isRepetition(Type.Repetition.OPTIONAL);
      (optional && values(i).isPresent() ? flat : rest).add(i);
    }
    this.restType = new MessageType(type.getName(), rest.stream().map(type::getType).toList());
  }

  Table table() {
    return table;
  }

  MessageType type() {
    return type;
  }

  Map<String, String> metadata() {
    return metadata;
  }

  ParquetProperties properties() {
    return properties;
  }

  long groupBytes() {
    return groupBytes;
  }

  /** Where a new row group's pages wait. */
  ColumnChunkPageWriteStore pages() {
    return new ColumnChunkPageWriteStore(
        compressor, type, properties.getAllocator(), properties.getColumnIndexTruncateLength());
  }

  FlatColumn[] flatColumns(ColumnChunkPageWriteStore pages) {
    return flat.stream()
        .map(i -> {
          ColumnDescriptor column = type.getColumnDescription(new String[] {type.getFieldName(i)});
          return new FlatColumn(
              i, values(i).orElseThrow(), column, pages.getPageWriter(column), properties);
        })
        .toArray(FlatColumn[]::new);
  }

  /** A view of a row's columns that are not flat. */
  ProjectingInternalRow others() {
    return new ProjectingInternalRow(
        new StructType(rest.stream().map(i -> row.fields()[i]).toArray(StructField[]::new)),
        Seqs.of(List.<Object>copyOf(rest)).toIndexedSeq());
  }

  ParquetValueWriter<InternalRow> othersWriter(StructType others) {
    return SparkParquetWriters.buildWriter(
        new Schema(rest.stream().map(table.schema().columns()::get).toList()), restType, others);
  }

  ColumnWriteStore otherColumns(ColumnChunkPageWriteStore pages) {
    return properties.newColumnWriteStore(restType, pages, pages);
  }

  private Optional<PageValues> values(int column) {
    return PageValues.of(row.fields()[column].dataType());
  }
}
