package dev.sluice.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.quality.GatedTable.Reach;
import dev.sluice.quality.Measurement;
import dev.sluice.store.PendingWrite;
import dev.sluice.store.StoredFile;
import dev.sluice.transform.StagingPlan;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A table as it would be after a pending write. */
final class PendingTable extends WholeTable {
  private static final long BROADCAST_BYTES = 4 << 20;

  private final SparkSession spark;
  private final PendingWrite write;
  private final Optional<StagingPlan> staging;
  private final Optional<List<Measurement>> effort;
  private final List<Ledger.Entry> rawFiles;
  private final Map<Reach, List<StoredFile>> files;
  private final Map<Reach, Dataset<Row>> parts = new EnumMap<>(Reach.class);

  /** The effort is what the write took; nothing if only the checks are new. */
  PendingTable(
      Gating gating,
      SparkSession spark,
      PendingWrite write,
      Optional<StagingPlan> staging,
      Map<String, Ledger> ledgers,
      Optional<List<Measurement>> effort) {
    super(gating, spark, write.layout(), () -> write.read(spark, write.files()));
    this.spark = spark;
    this.write = write;
    this.staging = staging;
    this.effort = effort;
    this.rawFiles =
        staging.isEmpty()
            ? List.of()
            : ledgers.values().stream().flatMap(ledger -> ledger.files().stream()).toList();
    List<StoredFile> whole = write.files();
    this.files =
        Map.of(
            Reach.WHOLE,
            whole,
            Reach.WRITTEN,
            write.addedFiles(),
            Reach.PARTITIONS,
            layout().partitionBy().isEmpty()
                ? whole
                : StoredFile.within(
                    write.addedFiles().stream().map(StoredFile::partition).collect(toSet()),
                    whole));
  }

  @Override
  public Dataset<Row> rows(Reach reach) {
    return widest(reach) == Reach.WHOLE
        ? super.rows(reach)
        : parts.computeIfAbsent(reach, absent -> write.read(spark, files(reach)));
  }

  /** Spark cannot estimate the size of files that are not committed, and would broadcast them. */
  @Override
  public Dataset<Row> visible(Dataset<Row> rows) {
    return StoredFile.bytes(files(Reach.WHOLE)) > BROADCAST_BYTES
        ? super.visible(rows).hint("merge")
        : super.visible(rows);
  }

  @Override
  public Reach widest(Reach reach) {
    return files(reach).size() == files(Reach.WHOLE).size() ? Reach.WHOLE : reach;
  }

  @Override
  public Optional<Long> count() {
    return Optional.of(files(Reach.WHOLE))
        .filter(all -> all.stream().allMatch(StoredFile::isWhole))
        .map(StoredFile::rows);
  }

  @Override
  public boolean isNew() {
    return effort.isPresent();
  }

  @Override
  public List<Measurement> facts() {
    Map<Partition, List<StoredFile>> partitions =
        layout().partitionBy().isEmpty()
            ? Map.of(Partition.of(), files(Reach.WHOLE))
            : files(Reach.PARTITIONS).stream()
                .collect(Collectors.groupingBy(StoredFile::partition));
    Map<String, Long> rows = new TreeMap<>();
    write.changedPartitions().forEach(emptied -> rows.put(emptied, 0L));
    partitions.forEach(
        (partition, own) -> rows.put(layout().name(partition), StoredFile.rows(own)));
    return effort
        .map(values ->
            Stream.concat(
                    rows.entrySet().stream()
                        .map(count ->
                            Measurement.of(
                                Measurement.ROWS, count.getKey(), (double) count.getValue())),
                    values.stream())
                .toList())
        .orElse(List.of());
  }

  @Override
  public List<List<String>> fixingColumns() {
    return staging
        .filter(plan -> rawFiles.stream().noneMatch(Ledger.Entry::outdated))
        .map(StagingPlan::fixingColumns)
        .orElse(List.of(layout().partitionBy()));
  }

  @Override
  public List<String> identity() {
    return staging.map(StagingPlan::key).orElse(layout().partitionBy());
  }

  @Override
  public Map<Integer, String> rawFiles() {
    return rawFiles.stream().collect(Collectors.toMap(Ledger.Entry::id, Ledger.Entry::path));
  }

  private List<StoredFile> files(Reach reach) {
    return requireNonNull(files.get(reach));
  }
}
