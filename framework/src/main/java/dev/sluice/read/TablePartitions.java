package dev.sluice.read;

import dev.sluice.plan.Fingerprint;
import dev.sluice.plan.RawFile;
import dev.sluice.plan.Seqs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The partitions of a Hive or Iceberg table, found without reading a row of it. */
final class TablePartitions {
  private static final String PARTITION = "partition";
  private static final String FILE = "file_path";
  private static final String SHARED = "shared";

  private final Dataset<Row> rows;
  private final Column partitionOfRow;
  private final Dataset<Row> files;

  /**
   * A partition, or all of a table that has none.
   *
   * @param id a name for it that is safe in a path
   * @param version it changes whenever the partition's files or the table's columns do
   */
  record Partition(String name, String id, Row values, String version) {}

  /**
   * Takes the table's files as a struct {@code partition}, text {@code file_path} that changes with
   * the file, and whether the file is {@code shared} by all partitions.
   */
  private TablePartitions(Dataset<Row> rows, Column partitionOfRow, Dataset<Row> files) {
    this.rows = rows;
    this.partitionOfRow = partitionOfRow;
    this.files = files;
  }

  /** Nothing if the table does not show its files, as a view does not. */
  static Optional<TablePartitions> of(String name, Dataset<Row> rows) {
    LogicalPlan plan = rows.queryExecution().analyzed();
    if (plan.exists(View.class::isInstance)) {
      return Optional.empty();
    }
    LogicalPlan leaf = plan.collectLeaves().head();
    if (leaf instanceof DataSourceV2Relation relation
        && relation.table().properties().getOrDefault("format", "").startsWith("iceberg")) {
      return Optional.of(iceberg(name, rows));
    } else if (leaf instanceof HiveTableRelation relation) {
      return Optional.of(hive(relation.tableMeta(), rows));
    } else if (leaf instanceof LogicalRelation relation
        && relation.relation() instanceof HadoopFsRelation
        && relation.catalogTable().isDefined()) {
      return Optional.of(hive(relation.catalogTable().get(), rows));
    }
    return Optional.empty();
  }

  private static TablePartitions iceberg(String name, Dataset<Row> rows) {
    Dataset<Row> files = rows.sparkSession().table(name + ".files");
    if (files.schema().getFieldIndex(PARTITION).isEmpty()) {
      return new TablePartitions(
          rows,
          whole(),
          files.withColumn(PARTITION, whole()).withColumn(SHARED, functions.lit(false)));
    }
    // Deletes by value that belong to no partition apply to every one.
    Column shared =
        functions
            .col("content")
            .equalTo(2)
            .and(RowDigest.text(functions.col(PARTITION)).equalTo("{}"));
    return new TablePartitions(rows, functions.col("_partition"), files.withColumn(SHARED, shared));
  }

  private static TablePartitions hive(CatalogTable table, Dataset<Row> rows) {
    Map<String, String> properties =
        scala.collection.JavaConverters.mapAsJavaMap(table.properties());
    if ("true".equalsIgnoreCase(properties.get("transactional"))) {
      throw new ExtractionFailed(
          "it is a transactional Hive table, which Spark cannot read. Read it through JDBC.");
    }
    SparkSession spark = rows.sparkSession();
    Configuration hadoop = spark.sessionState().newHadoopConf();
    List<StructField> keys =
        table.tracksPartitionsInCatalog() ? List.of(table.partitionSchema().fields()) : List.of();
    List<Row> folders =
        keys.isEmpty()
            ? List.of(RowFactory.create(new String[0], contents(table.location(), hadoop)))
            : Seqs.list(
                    spark
                        .sessionState()
                        .catalog()
                        .listPartitions(table.identifier(), scala.Option.empty()))
                .parallelStream()
                .map(partition ->
                    RowFactory.create(
                        values(partition, keys), contents(partition.location(), hadoop)))
                .toList();
    Column partition =
        functions.struct(
            IntStream.range(0, keys.size())
                .mapToObj(i ->
                    functions
                        .col("spec")
                        .getItem(i)
                        .cast(rows.schema().apply(keys.get(i).name()).dataType())
                        .as(keys.get(i).name()))
                .toArray(Column[]::new));
    return new TablePartitions(
        rows,
        keys.isEmpty()
            ? whole()
            : functions.struct(
                keys.stream().map(key -> RowDigest.column(key.name())).toArray(Column[]::new)),
        spark
            .createDataFrame(folders, StructType.fromDDL("spec array<string>, " + FILE + " string"))
            .withColumn(PARTITION, keys.isEmpty() ? whole() : partition)
            .withColumn(SHARED, functions.lit(false)));
  }

  private static Object values(CatalogTablePartition partition, List<StructField> keys) {
    return keys.stream()
        .map(key -> partition.spec().apply(key.name()))
        .map(value -> ExternalCatalogUtils.DEFAULT_PARTITION_NAME().equals(value) ? null : value)
        .toArray(String[]::new);
  }

  private static String contents(URI folder, Configuration hadoop) {
    try {
      return Fingerprint.of(
          SourceFiles.under(new Path(folder), hadoop).stream().map(RawFile::toString).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Column whole() {
    return functions.struct(functions.lit(null).cast(DataTypes.StringType).as("_sluice_all"));
  }

  List<Partition> list() {
    Column file = functions.col(FILE);
    List<Row> found =
        files
            .groupBy(PARTITION)
            .agg(RowDigest.sum(file).as("own"), functions.max(SHARED).as(SHARED))
            .select(
                RowDigest.text(functions.col(PARTITION)),
                id(functions.col(PARTITION)),
                functions.col(PARTITION),
                functions.col("own"),
                functions.col(SHARED))
            .collectAsList();
    List<Object> shared =
        found.stream().filter(row -> row.getBoolean(4)).map(row -> row.get(3)).toList();
    return found.stream()
        .map(row ->
            new Partition(
                name(row.getString(0), row.getString(1)),
                row.getString(1),
                row.getStruct(2),
                RowDigest.version(rows, row.get(3) + " " + shared)))
        .toList();
  }

  /** The rows of some partitions, each with its partition's id in a further column. */
  Dataset<Row> rows(List<Partition> partitions, String idColumn) {
    Dataset<Row> wanted = rows.select(functions.col("*"), id(partitionOfRow).as(idColumn));
    // A condition on a partition column itself spares the scan the other partitions' files.
    for (String key : partitions.get(0).values.schema().fieldNames()) {
      Object[] values =
          partitions.stream()
              .map(partition -> partition.values.<Object>getAs(key))
              .distinct()
              .toArray();
      if (rows.schema().getFieldIndex(key).isDefined()
          && Arrays.stream(values).allMatch(Objects::nonNull)) {
        wanted = wanted.where(RowDigest.column(key).isin(values));
      }
    }
    return wanted.where(
        functions.col(idColumn).isin(partitions.stream().map(Partition::id).toArray()));
  }

  private static Column id(Column partition) {
    return functions.md5(functions.coalesce(RowDigest.text(partition), functions.lit("{}")));
  }

  /** Readable where the values allow. It holds no "=", which would make it a field. */
  private static String name(String json, String id) {
    String values = json.replaceAll("[{}\"]", "").replaceAll("[^\\p{L}\\p{N}.,:_-]", "_");
    return (values.isEmpty() ? "all" : values) + "-" + id.substring(0, 12);
  }
}
