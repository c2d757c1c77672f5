package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Consumed;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.plan.RawFile;
import dev.sluice.plan.RunClock;
import dev.sluice.project.Job;
import dev.sluice.project.Model;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.report.RowCounts;
import dev.sluice.report.TextReport;
import dev.sluice.store.PendingWrite;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.store.TableState;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionSet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Brings the table of an SQL or Java job up to date, in the way of its materialization. */
final class ModelBuild implements Build {
  private final Run run;
  private final Job job;
  private final Materialization materialization;
  private final ModelInputs inputs;
  private final Optional<StoredTable> live;
  private final Optional<StoredTable> kept;
  private final Optional<String> fresh;
  private List<String> batches;
  private @Nullable Layout queryLayout;
  private Materialization.@Nullable Step step;

  ModelBuild(Run run, Job job, Optional<StoredTable> live) {
    this.run = run;
    this.job = job;
    this.materialization = Materializations.of(job);
    Optional<TableState> state = live.flatMap(StoredTable::state);
    this.live = live;
    this.inputs = new ModelInputs(run, job, state.map(TableState::consumed), live);
    if (state.isEmpty()) {
      this.fresh = Optional.of("it has not been built yet");
    } else if (!state.get().stamp().kind().equals(job.kind())) {
      this.fresh = Optional.of("its materialization changed");
    } else {
      this.fresh =
          Optional.of("--full-refresh")
              .filter(
                  flag -> run.options().fullRefresh() && materialization.obeysFullRefresh(this));
    }
    this.kept = live.filter(table -> fresh.isEmpty());
    this.batches =
        kept.flatMap(StoredTable::state).map(old -> old.consumed().batches()).orElse(List.of());
  }

  @Override
  public Optional<String> reason() {
    Optional<String> reason = fresh.or(() -> materialization.reason(this));
    if (reason.isPresent()
        && (kept.isEmpty() || materialization instanceof Rebuild)
        && !inputs.missingFiles().isEmpty()) {
      throw new Blocked(
          "it would be built again from raw files, and some that it was built from are gone ("
              + TextReport.some(inputs.missingFiles(), 3)
              + "). To drop their rows, run with --forget-missing or give the source on-missing ="
              + " remove. To keep rows when files expire, read the source with a staging job.");
    }
    return reason;
  }

  @Override
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>(materialization.remarks(this));
    if (run.options().fullRefresh() && kept.isPresent() && materialization.incremental()) {
      remarks.add(
          "--full-refresh passes over it, since its history may exist nowhere else. To rebuild it,"
              + " add --select "
              + job.name()
              + ".");
    }
    return remarks;
  }

  @Override
  public List<String> origins() {
    return Stream.of(
            Build.super.origins(),
            inputs.origins(),
            run.clock().dayFor(inputs.seen()).stream().map(LocalDate::toString).toList())
        .flatMap(List::stream)
        .toList();
  }

  /** A table that keeps rows can gain columns, at its end, and change in no other way. */
  @Override
  public Layout layout(CompiledJob compiled) {
    queryLayout = compiled.query();
    if (kept.isEmpty() || materialization instanceof Rebuild) {
      return compiled.layout();
    }
    Layout old = kept.get().layout();
    Map<String, StructField> added = new LinkedHashMap<>();
    Arrays.stream(compiled.layout().schema().fields())
        .forEach(column -> added.put(column.name().toLowerCase(Locale.ROOT), column));
    for (StructField column : old.schema().fields()) {
      StructField now = added.remove(column.name().toLowerCase(Locale.ROOT));
      if (now == null
          || !now.dataType().catalogString().equals(column.dataType().catalogString())) {
        throw reshaped(
            "the column "
                + column.name()
                + (now == null
                    ? " is gone"
                    : " was "
                        + column.dataType().simpleString()
                        + " and is now "
                        + now.dataType().simpleString()));
      }
    }
    Stream.concat(compiled.layout().partitionBy().stream(), materialization.identity().stream())
        .filter(column -> old.column(column).isEmpty())
        .findFirst()
        .ifPresent(column -> {
          throw reshaped("the column " + column + " is new and part of the key or of partition-by");
        });
    return new Layout(
        new StructType(
            Stream.concat(Arrays.stream(old.schema().fields()), added.values().stream())
                .toArray(StructField[]::new)),
        compiled.layout().partitionBy().stream()
            .map(column -> old.column(column).orElseThrow().name())
            .toList());
  }

  @Override
  public Optional<Layout> rearrangement(CompiledJob compiled) {
    List<String> wanted = layout(compiled).partitionBy();
    return kept.filter(table -> !(materialization instanceof Rebuild))
        .map(StoredTable::layout)
        .filter(old -> !old.partitionBy().equals(wanted))
        .map(old -> new Layout(old.schema(), wanted));
  }

  @Override
  public String scope(SparkSession spark, CompiledJob compiled) {
    return step(spark, compiled).scope();
  }

  @Override
  public RowCounts write(
      SparkSession spark, CompiledJob compiled, PendingWrite write, List<String> warnings) {
    if (kept.isEmpty()) {
      write.removeEverything();
    }
    long carried = step(spark, compiled).writer().write(write, warnings);
    return new RowCounts(0, carried, 0, 0, 0, StoredFile.rows(write.addedFiles()));
  }

  @Override
  public Map<Source, Collection<RawFile>> rawFiles() {
    return inputs.rawFiles();
  }

  @Override
  public Consumed consumed() {
    return inputs.consumed(batches);
  }

  @Override
  public Map<String, Ledger> ledgers() {
    return inputs.ledgers();
  }

  @Override
  public boolean noticedMissingFiles() {
    return false;
  }

  Run run() {
    return run;
  }

  Job job() {
    return job;
  }

  ModelInputs inputs() {
    return inputs;
  }

  Optional<StoredTable> live() {
    return live;
  }

  /** The live table, unless this run starts from nothing. */
  Optional<StoredTable> kept() {
    return kept;
  }

  /** What the materialization noted about earlier runs. */
  List<String> batches() {
    return batches;
  }

  void note(List<String> newBatches) {
    batches = newBatches;
  }

  /** Whether the user asked for this very job. */
  boolean isNamed() {
    return run.options().selection().names(job.name());
  }

  /** Whether the job's SQL reads its own table. */
  boolean readsItself() {
    return ((Model) job.body()).logic() instanceof Model.Select select
        && select.incremental().flatMap(run.workspace().graph()::query).stream()
            .flatMap(query -> query.references().stream())
            .anyMatch(reference -> reference.table().equals(Optional.of(job.name())));
  }

  Dataset<Row> rows(SparkSession spark, Layout layout) {
    return rows(
        spark, layout, run.clock(), materialization.incremental(), input -> Optional.empty());
  }

  /**
   * The job's rows with the table's columns, from those rows of its inputs that the filters keep.
   */
  Dataset<Row> rows(
      SparkSession spark,
      Layout layout,
      RunClock clock,
      boolean incremental,
      Function<TableName, Optional<Column>> filters) {
    Dataset<Row> rows =
        inputs.rows(
            spark,
            clock,
            kept.filter(table -> incremental).map(table -> layout.conform(table.read(spark))),
            filters);
    requireNonNull(queryLayout)
        .differenceFrom(rows.schema())
        .ifPresent(difference -> {
          throw new IllegalStateException(
              "its columns are not those that it had when the run was planned: "
                  + difference
                  + ". They must not depend on the rows.");
        });
    return layout.conform(rows);
  }

  /** The rows that fall in none of some partitions. */
  static Dataset<Row> outside(Set<Partition> partitions, Dataset<Row> rows, Layout layout) {
    return partitions.isEmpty()
        ? rows
        : rows.where(functions.not(PartitionSet.of(partitions, layout).filter().eqNullSafe(true)));
  }

  /** Replaces some partitions, but not the spared ones, by the rows that fall in them. */
  void replace(
      PartitionSet partitions, Set<Partition> spared, Dataset<Row> rows, PendingWrite write) {
    write.remove(
        kept.orElseThrow().files().stream()
            .filter(
                file -> partitions.contains(file.partition()) && !spared.contains(file.partition()))
            .toList());
    write.write(outside(spared, rows.where(partitions.filter()), write.layout()));
  }

  private Materialization.Step step(SparkSession spark, CompiledJob compiled) {
    if (step == null) {
      step = materialization.step(this, spark, layout(compiled));
    }
    return step;
  }

  private Blocked reshaped(String change) {
    return new Blocked(
        change
            + ", and the table holds rows that a run cannot build again. Undo that"
            + (materialization.incremental()
                ? ", or give them up with --full-refresh --select " + job.name()
                : ", or give the job a new name")
            + ".");
  }
}
