package dev.sluice.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Consumed;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Job;
import dev.sluice.project.Source;
import dev.sluice.project.Staging;
import dev.sluice.read.Formats;
import dev.sluice.read.Split;
import dev.sluice.report.RowCounts;
import dev.sluice.report.TextReport;
import dev.sluice.store.PendingWrite;
import dev.sluice.store.RejectsTable;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.store.TableState;
import dev.sluice.transform.Candidates;
import dev.sluice.transform.Exchange;
import dev.sluice.transform.Layout;
import dev.sluice.transform.StagingPlan;
import dev.sluice.transform.StagingScan;
import dev.sluice.transform.Tallies;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** Brings a staged table up to date with its source's files. */
final class StagingBuild implements Build {
  private final Run run;
  private final Job job;
  private final Staging staging;
  private final Source source;
  private final Optional<StoredTable> live;

  private final Consumed consumed;
  private final boolean redefined;
  private final boolean readsDifferently;
  private final Intake intake;
  private Optional<StoredTable> liveRejects;
  private Ledger ledger;

  StagingBuild(Run run, Job job, Staging staging, Optional<StoredTable> live) {
    this.run = run;
    this.job = job;
    this.staging = staging;
    this.live = live;
    this.source =
        run.workspace().project().source(run.workspace().graph().inputs(job.name()).first());
    this.liveRejects = run.workspace().warehouse().find(job.name().rejects());
    this.consumed = StagingDefinition.of(job, staging, source, run.clock().zone());
    Optional<Consumed> before = live.flatMap(StoredTable::state).map(TableState::consumed);
    this.redefined = before.filter(old -> old.definition().equals(consumed.definition())).isEmpty();
    this.readsDifferently =
        before.filter(old -> old.reading().equals(consumed.reading())).isEmpty();
    // The one ledger of a staging job counts whatever its source was called; an SQL job's do not.
    Ledger old =
        live.filter(table -> before.isPresent() && !before.get().reading().isEmpty())
            .flatMap(table -> table.ledgers().values().stream().findFirst())
            .orElse(Ledger.EMPTY);
    this.intake =
        new Intake(
            source,
            old,
            live.map(StoredTable::expiry),
            run.listings().of(source, old),
            run.options().missing(),
            readsDifferently || run.options().fullRefresh(),
            readsDifferently);
    this.ledger = intake.after(Map.of(), old.fields());
  }

  @Override
  public Optional<String> reason() {
    intake.requireClearMeaning();
    if (readsDifferently
        && !intake.keptMissing().isEmpty()
        && intake.decision() != RunOptions.Missing.KEEP) {
      throw new Blocked(
          "its definition changed, and files that it was built from are gone ("
              + TextReport.some(intake.keptMissing(), 3)
              + "). Run with --keep-missing to keep their rows as they are, with NULL in new"
              + " columns, or with --forget-missing to drop them.");
    }
    Optional<String> whole =
        live.isEmpty()
            ? Optional.of("it has not been built yet")
            : redefined
                ? Optional.of("its definition changed")
                : Optional.of("--full-refresh").filter(flag -> run.options().fullRefresh());
    return Stream.of(whole, intake.news())
        .flatMap(Optional::stream)
        .reduce((first, second) -> first + "; " + second);
  }

  @Override
  public Layout layout(CompiledJob compiled) {
    return compiled.layout();
  }

  @Override
  public RowCounts write(
      SparkSession spark, CompiledJob compiled, PendingWrite write, List<String> warnings) {
    StagingPlan plan = compiled.staging().orElseThrow();
    run.workspace().sources().staleness(source).ifPresent(warnings::add);
    Map<String, BitSet> decimalCommas = new HashMap<>();
    while (true) {
      try {
        return stage(spark, plan, write, decimalCommas, warnings);
      } catch (ReadAgain e) {
        write.startOver();
        liveRejects = run.workspace().warehouse().find(job.name().rejects());
      }
    }
  }

  /** The scan has learned something that changes how rows which it has passed must be read. */
  private static final class ReadAgain extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private RowCounts stage(
      SparkSession spark,
      StagingPlan plan,
      PendingWrite write,
      Map<String, BitSet> decimalCommas,
      List<String> warnings) {
    Optional<Carry> carry =
        live.filter(table -> intake.kept().stream().anyMatch(file -> file.records() > 0))
            .map(table -> new Carry(spark, table, plan, intake.withdrawn()));
    if (carry.isEmpty() || redefined) {
      write.removeEverything();
    }
    if (carry.isPresent() && readsDifferently) {
      requireKeptRowsFit(live.orElseThrow().layout(), plan);
    }
    try (RejectsTable rejects =
        new RejectsTable(run.workspace().warehouse(), job.name(), liveRejects)) {
      StagingScan<StoredFile> scan =
          new StagingScan<>(
              spark,
              plan,
              Formats.of(source),
              intake.toRead(),
              decimalCommas,
              rejects.sinks(run.id()));
      Supplier<RowCounts> review =
          () -> review(new ScanReview(scan.tallies()), plan, rejects, decimalCommas, warnings);
      RowCounts read =
          plan.key().isEmpty()
              ? append(scan.rows(), plan, carry, write, review)
              : merge(scan.rows(), plan, carry, write, review);
      RowCounts rows =
          new RowCounts(
              read.read(),
              carry.map(Carry::count).orElse(0L),
              read.rejected(),
              read.filtered(),
              write.supersededRows(),
              StoredFile.rows(write.addedFiles()));
      if (!rows.addUp()) {
        throw new IllegalStateException("its rows do not add up: " + rows);
      }
      return rows;
    }
  }

  @Override
  public Map<Source, Collection<RawFile>> rawFiles() {
    return Map.of(source, intake.toRead().keySet());
  }

  @Override
  public Consumed consumed() {
    return consumed;
  }

  @Override
  public Map<String, Ledger> ledgers() {
    return Map.of(source.name().toString(), ledger);
  }

  @Override
  public boolean noticedMissingFiles() {
    return !ledger.equals(intake.before());
  }

  private RowCounts append(
      JavaRDD<InternalRow> fresh,
      StagingPlan plan,
      Optional<Carry> carry,
      PendingWrite write,
      Supplier<RowCounts> review) {
    JavaRDD<InternalRow> rows =
        carry
            .map(stored -> fresh.union(redefined ? stored.everything() : stored.withoutKey(write)))
            .orElse(fresh);
    write.write(
        Exchange.byPartition(
            rows, plan.candidateSchema(), plan.layout().partitionBy(), estimatedBytes()));
    return review.get();
  }

  private RowCounts merge(
      JavaRDD<InternalRow> fresh,
      StagingPlan plan,
      Optional<Carry> carry,
      PendingWrite write,
      Supplier<RowCounts> review) {
    // Rows kept from an earlier definition may lie in a partition that their key no longer leads
    // to.
    boolean fixed =
        plan.layout().partitionBy().isEmpty()
            || (plan.keyFixesPartition()
                && intake.before().files().stream().noneMatch(Ledger.Entry::outdated)
                && intake.kept().stream().noneMatch(Ledger.Entry::outdated));
    Exchange exchange =
        new Exchange(
            fresh.context(),
            plan.candidateSchema(),
            fixed ? plan.layout().partitionBy() : List.of(),
            plan.key(),
            estimatedBytes());
    Tallies<Partition, Boolean> partitions = Tallies.in(fresh.context());
    exchange.add(
        carry.isPresent() ? Candidates.notingPartitions(fresh, plan.layout(), partitions) : fresh);
    RowCounts read = review.get();
    if (carry.isPresent() && redefined) {
      exchange.add(carry.get().everything());
    } else if (carry.isPresent()) {
      Set<Partition> touched = new HashSet<>(partitions.value().keySet());
      if (!fixed) {
        touched.addAll(
            carry
                .get()
                .partitionsSharingKeys(
                    exchange.unsorted(), read.read() - read.rejected() - read.filtered(), touched));
      }
      exchange.add(carry.get().withKey(touched, fixed, write));
    }
    JavaRDD<InternalRow> rows = Candidates.deduplicate(exchange.rows(), plan, fileRanks());
    write.write(
        Candidates.withSurrogateKey(
            fixed
                ? rows
                : Exchange.byPartition(
                    rows, plan.candidateSchema(), plan.layout().partitionBy(), estimatedBytes()),
            plan));
    return read;
  }

  /** Stores the rejects, and blocks unless the files were fit to go on. */
  private RowCounts review(
      ScanReview review,
      StagingPlan plan,
      RejectsTable rejects,
      Map<String, BitSet> decimalCommas,
      List<String> warnings) {
    rejects.commit(
        review.rejectFiles(),
        intake.kept().stream().map(Ledger.Entry::path).collect(toSet()),
        run.id());
    Map<String, BitSet> mixed = review.misplacedTrust();
    if (!mixed.isEmpty()) {
      mixed.forEach(
          (path, inputs) -> decimalCommas.computeIfAbsent(path, absent -> new BitSet()).or(inputs));
      throw new ReadAgain();
    }
    boolean firstRun =
        readsDifferently || intake.before().files().stream().allMatch(file -> file.records() == 0);
    List<String> reasons = new ArrayList<>(review.unreadableFiles());
    if (reasons.isEmpty()) {
      reasons.addAll(
          review.drift(plan.inputs(), Formats.of(source).omitsNulls(), firstRun, warnings));
    }
    reasons.addAll(review.tooManyRejects(staging.maxRejects(), job.name()));
    if (!reasons.isEmpty()) {
      throw new Blocked(
          reasons.stream().collect(joining("\n  ", "nothing was written.\n  ", "")),
          review.counts());
    }
    ledger =
        intake.after(
            review.recordsByFile(), review.fields(intake.before().fields(), firstRun, warnings));
    return review.counts();
  }

  /** Rows that cannot be read again must not change value, nor all collapse into one NULL key. */
  private static void requireKeptRowsFit(Layout old, StagingPlan plan) {
    plan.layout()
        .narrowingOf(old)
        .or(
            () ->
                plan.key().stream()
                    .filter(column -> old.column(column).isEmpty())
                    .map(column -> column + " is new and part of the key")
                    .findFirst())
        .ifPresent(
            change -> {
              throw new Blocked(
                  "the rows of the missing files cannot be kept: "
                      + change
                      + ". Restore the files, or drop their rows with --forget-missing.");
            });
  }

  /** For each ledger id, the place of its file in path order. */
  private int[] fileRanks() {
    List<Ledger.Entry> files = ledger.files();
    int[] ranks = new int[files.stream().mapToInt(Ledger.Entry::id).max().orElse(0) + 1];
    for (int rank = 0; rank < files.size(); rank++) {
      ranks[files.get(rank).id()] = rank;
    }
    return ranks;
  }

  private long estimatedBytes() {
    return intake.toRead().keySet().stream()
        .mapToLong(file -> Split.weight(file, Formats.of(source), file.size()))
        .sum();
  }
}
