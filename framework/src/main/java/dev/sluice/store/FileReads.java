package dev.sluice.store;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.spark.ScanTaskSetManager;
import org.apache.iceberg.spark.SparkReadOptions;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/**
 * Hands tables to Spark directly. No Spark catalog is involved, so a job sees exactly the version
 * or the files that it was given, whatever the cluster's own catalogs hold.
 */
final class FileReads implements AutoCloseable {
  private final Map<String, Table> staged = new ConcurrentHashMap<>();

  Dataset<Row> read(SparkSession spark, Table table) {
    return read(spark, table, Map.of());
  }

  /** Reads chosen files, committed or not. Spark's size estimate for the result means nothing. */
  Dataset<Row> read(SparkSession spark, Table table, Collection<StoredFile> files) {
    if (files.isEmpty()) {
      return spark.createDataFrame(List.<Row>of(), SparkSchemaUtil.convert(table.schema()));
    }
    String schema = SchemaParser.toJson(table.schema());
    Map<Integer, String> specs = new HashMap<>();
    ResidualEvaluator everything = ResidualEvaluator.unpartitioned(Expressions.alwaysTrue());
    String id = UUID.randomUUID().toString();
    ScanTaskSetManager.get()
        .stageTasks(
            table,
            id,
            files.stream()
                .map(file ->
                    new BaseFileScanTask(
                        file.file(),
                        file.deletes().toArray(DeleteFile[]::new),
                        schema,
                        specs.computeIfAbsent(
                            file.file().specId(),
                            spec -> PartitionSpecParser.toJson(table.specs().get(spec))),
                        everything))
                .toList());
    staged.put(id, table);
    // Small enough to use every core, large enough to keep the tasks few.
    long split =
        Math.max(
            1 << 20,
            Math.min(
                128 << 20,
                StoredFile.bytes(files) / spark.sparkContext().defaultParallelism() * 11 / 10));
    return read(
        spark,
        table,
        Map.of(
            SparkReadOptions.SCAN_TASK_SET_ID,
            id,
            SparkReadOptions.SPLIT_SIZE,
            String.valueOf(split),
            SparkReadOptions.FILE_OPEN_COST,
            "16384"));
  }

  @Override
  public void close() {
    staged.forEach((id, table) -> ScanTaskSetManager.get().removeTasks(table, id));
  }

  /** Iceberg's reader keeps names such as {@code _file} for itself, so it is shown other names. */
  private static Dataset<Row> read(SparkSession spark, Table table, Map<String, String> options) {
    String[] names =
        table.schema().columns().stream().map(Types.NestedField::name).toArray(String[]::new);
    List<String> reserved =
        Arrays.stream(names).filter(org.apache.iceberg.MetadataColumns::isMetadataColumn).toList();
    if (reserved.isEmpty()) {
      return scan(spark, table, options);
    }
    TableOperations operations = ((HasTableOperations) table).operations();
    Table renamed =
        new BaseTable(new DraftOperations(operations, operations.current()), table.name());
    UpdateSchema update = renamed.updateSchema();
    reserved.forEach(name -> update.renameColumn(name, "_sluice_own" + name));
    update.commit();
    return scan(spark, renamed, options).toDF(names);
  }

  private static Dataset<Row> scan(SparkSession spark, Table table, Map<String, String> options) {
    return Dataset.ofRows(
        spark,
        DataSourceV2Relation.create(
            new SparkTable(table, false),
            Option.empty(),
            Option.empty(),
            new CaseInsensitiveStringMap(options)));
  }
}
