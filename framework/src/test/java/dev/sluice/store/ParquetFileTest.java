package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ProjectTestBase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Sluice encodes is read back by three readers that it has no part in. */
class ParquetFileTest extends ProjectTestBase {

  /** With pages of 20,000 rows, these take each way from a dictionary to plain values. */
  private static final List<String> COLUMNS =
      List.of(
          "id",
          "int(id % 7 - 3) as few",
          "hash(id) as many",
          "if(id < 30000, id % 5, xxhash64(id)) as outgrown",
          "if(id % 3 = 0, null, -id % 100) as holes",
          "if(id < 25000, null, id % 2) as late",
          "if(id < 19000, id % 2, null) as early",
          "string(null) as nothing",
          "'same' as constant",
          "element_at(array('', 'a', 'é', '😀', 'ｚ', null), int(id % 6 + 1)) as words",
          "if(id < 45000, string(id % 9), concat('ü', md5(string(id)))) as texts",
          "if(id % 9000 = 1, repeat(string(id), 300000), 'short') as huge",
          "date '1969-12-25' + int(id % 40) as day",
          "timestamp_micros(id * 1000003 - 5000000) as moment",
          "cast(timestamp_seconds(id % 50) as timestamp_ntz) as local",
          "cast((id - 500) / 100 as decimal(9,2)) as price",
          "cast((id % 11 - 5) * 1e12 as decimal(18,3)) as total",
          "cast(id * 1e20 as decimal(38,1)) as vast",
          "id / 4 as ratio",
          "id % 2 = 0 as even",
          "array(id, null) as list");

  @ParameterizedTest
  @CsvSource({"48000000, 70000, false", "1500000, 70000, true", "48000000, 1, false"})
  void rowsAndBoundsSurvive(long groupBytes, int count, boolean severalGroups, @TempDir Path folder)
      throws IOException {
    SparkSession spark = project.spark().newSession();
    Dataset<Row> rows =
        spark.range(0, count, 1, 1).selectExpr(COLUMNS.toArray(String[]::new)).cache();
    StructType schema = rows.schema().asNullable();
    Table table =
        new HadoopTables(new Configuration())
            .create(
                SparkSchemaUtil.convert(schema),
                PartitionSpec.unpartitioned(),
                Map.of(
                    TableProperties.PARQUET_DICT_SIZE_BYTES,
                    "65536",
                    TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                    String.valueOf(groupBytes)),
                folder.toString());
    DataFileWriter writer = new DataFileWriter(table, schema, false);
    for (InternalRow row : rows.queryExecution().executedPlan().executeCollect()) {
      writer.write(row);
    }
    List<StoredFile> files = writer.finish();

    assertThat(files).hasSize(1);
    DataFile file = files.get(0).file();
    assertThat(file.recordCount()).isEqualTo(count);
    assertThat(file.fileSizeInBytes())
        .isEqualTo(table.io().newInputFile(file.location()).getLength());
    assertThat(file.splitOffsets().size() > 1).isEqualTo(severalGroups);
    Row expected = digest(rows);
    for (boolean vectors : List.of(true, false)) {
      spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectors);
      assertThat(digest(spark.read().parquet(file.location()))).isEqualTo(expected);
    }
    try (FileReads reads = new FileReads()) {
      // Iceberg reads vectors only where no column is nested.
      assertThat(digest(reads.read(spark, table, files).drop("list")))
          .isEqualTo(digest(rows.drop("list")));
    }
    requireBounds(rows, table, file);
    rows.unpersist();
  }

  private static void requireBounds(Dataset<Row> rows, Table table, DataFile file) {
    List<String> names = List.of("few", "many", "outgrown", "holes", "late", "words", "price");
    Row expected =
        rows.selectExpr(
                names.stream()
                    .map("struct(min(%1$s), max(%1$s), count_if(%1$s is null))"::formatted)
                    .toArray(String[]::new))
            .first();
    for (int i = 0; i < names.size(); i++) {
      org.apache.iceberg.types.Types.NestedField column = table.schema().findField(names.get(i));
      int id = column.fieldId();
      Object least = Conversions.fromByteBuffer(column.type(), file.lowerBounds().get(id));
      Object greatest = Conversions.fromByteBuffer(column.type(), file.upperBounds().get(id));
      assertThat("[" + least + "," + greatest + "," + file.nullValueCounts().get(id) + "]")
          .as(column.name())
          .isEqualTo(expected.getStruct(i).toString());
    }
  }

  private static Row digest(Dataset<Row> rows) {
    return rows.selectExpr(
            Stream.of(rows.columns())
                .map("bit_xor(xxhash64(id, %1$s, %1$s is null))"::formatted)
                .toArray(String[]::new))
        .first();
  }
}
