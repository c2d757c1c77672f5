package dev.sluice.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.project.Job;
import dev.sluice.project.Source;
import dev.sluice.project.Staging;
import dev.sluice.read.FileFormat;
import dev.sluice.read.Formats;
import dev.sluice.read.Split;
import dev.sluice.report.RowCounts;
import dev.sluice.store.PendingWrite;
import dev.sluice.store.RejectsTable;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Candidates;
import dev.sluice.transform.Exchange;
import dev.sluice.transform.Layout;
import dev.sluice.transform.StagingPlan;
import dev.sluice.transform.StagingScan;
import dev.sluice.transform.Tallies;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Reads the files that a staging job takes in, and writes their rows with the stored ones they
 * touch.
 */
final class StagingWrite {
  private final Run run;
  private final Job job;
  private final FileFormat format;
  private final Optional<StoredTable> live;
  private final Intake intake;
  private final boolean redefined;
  private final boolean readsDifferently;
  private final SparkSession spark;
  private final StagingPlan plan;
  private final PendingWrite write;
  private final List<String> warnings;
  private final Map<String, BitSet> decimalCommas = new HashMap<>();
  private Optional<StoredTable> liveRejects;
  private Ledger ledger;

  /**
   * What a staging job found and decided before it read anything.
   *
   * @param rejects its table of rejects, as it was before the files were listed
   * @param readsDifferently whether the change of its definition is one of how files become rows
   */
  record Start(
      Job job,
      Source source,
      Optional<StoredTable> live,
      Optional<StoredTable> rejects,
      Intake intake,
      boolean redefined,
      boolean readsDifferently) {}

  StagingWrite(
      Run run,
      Start start,
      SparkSession spark,
      StagingPlan plan,
      PendingWrite write,
      List<String> warnings) {
    this.run = run;
    this.job = start.job();
    this.format = Formats.of(start.source());
    this.live = start.live();
    this.intake = start.intake();
    this.redefined = start.redefined();
    this.readsDifferently = start.readsDifferently();
    this.spark = spark;
    this.plan = plan;
    this.write = write;
    this.warnings = warnings;
    this.liveRejects = start.rejects();
    this.ledger = intake.before();
  }

  RowCounts execute() {
    while (true) {
      try {
        return stage();
      } catch (ReadAgain e) {
        write.startOver();
        liveRejects = run.workspace().warehouse().find(job.name().rejects());
      }
    }
  }

  /** The files that the table has consumed, once the write is done. */
  Ledger ledger() {
    return ledger;
  }

  /** The scan has learned something that changes how rows which it has passed must be read. */
  private static final class ReadAgain extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private RowCounts stage() {
    Optional<Carry> carry =
        live.filter(table -> intake.kept().stream().anyMatch(file -> file.records() > 0))
            .map(table -> new Carry(spark, table, plan, intake.withdrawn()));
    if (carry.isEmpty() || redefined) {
      write.removeEverything();
    }
    if (carry.isPresent() && readsDifferently) {
      requireKeptRowsFit(live.orElseThrow().layout());
    }
    try (RejectsTable rejects =
        new RejectsTable(run.workspace().warehouse(), job.name(), liveRejects)) {
      StagingScan<StoredFile> scan =
          new StagingScan<>(
              spark, plan, format, intake.toRead(), decimalCommas, rejects.sinks(run.id()));
      Supplier<RowCounts> review = () -> review(new ScanReview(scan.tallies()), rejects);
      RowCounts read =
          plan.key().isEmpty()
              ? append(scan.rows(), carry, review)
              : merge(scan.rows(), carry, review);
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

  private RowCounts append(
      JavaRDD<InternalRow> fresh, Optional<Carry> carry, Supplier<RowCounts> review) {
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
      JavaRDD<InternalRow> fresh, Optional<Carry> carry, Supplier<RowCounts> review) {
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
  private RowCounts review(ScanReview review, RejectsTable rejects) {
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
      reasons.addAll(review.drift(plan.inputs(), format.omitsNulls(), firstRun, warnings));
    }
    reasons.addAll(review.tooManyRejects(((Staging) job.body()).maxRejects(), job.name()));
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
  private void requireKeptRowsFit(Layout old) {
    plan.layout()
        .narrowingOf(old)
        .or(() ->
            plan.key().stream()
                .filter(column -> old.column(column).isEmpty())
                .map(column -> column + " is new and part of the key")
                .findFirst())
        .ifPresent(change -> {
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
        .mapToLong(file -> Split.weight(file, format, file.size()))
        .sum();
  }
}
