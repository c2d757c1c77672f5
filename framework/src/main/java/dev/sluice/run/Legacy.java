package dev.sluice.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Partition;
import dev.sluice.plan.Trees;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.report.TextReport;
import dev.sluice.store.Expiry;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionProof;
import dev.sluice.transform.PartitionSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;

/**
 * What a table holds of days that retention has removed from its inputs. No run could build that
 * again, so none replaces it unless the user says so.
 */
final class Legacy {
  private static final int NAMED = 3;

  private final ModelBuild build;
  private final RunOptions.Missing decision;
  private final List<Lost> lost = new ArrayList<>();

  /** Days that an input lost after the table had last been built from nothing. */
  private record Lost(TableName input, Expiry.Loss loss) {}

  Legacy(ModelBuild build, Optional<Source.OnMissing> onMissing) {
    this.build = build;
    if (build.run().options().givesUpExpired(build.job().name())) {
      this.decision = RunOptions.Missing.FORGET;
    } else if (build.run().options().missing() == RunOptions.Missing.KEEP) {
      this.decision = RunOptions.Missing.KEEP;
    } else {
      this.decision =
          onMissing
              .map(choice ->
                  choice == Source.OnMissing.KEEP
                      ? RunOptions.Missing.KEEP
                      : RunOptions.Missing.FORGET)
              .orElse(RunOptions.Missing.UNDECIDED);
    }
    Optional<StoredTable> live = build.live().filter(table -> !table.files().isEmpty());
    List<String> notes =
        live.flatMap(StoredTable::state).map(state -> state.consumed().batches()).orElse(List.of());
    build.note(notes);
    if (live.isPresent()) {
      build
          .inputs()
          .losses()
          .forEach((input, losses) -> losses.forEach(loss -> add(input, loss, notes)));
    }
  }

  /** Whether the user has given up what the table holds of expired days. */
  boolean isGivenUp() {
    return decision == RunOptions.Missing.FORGET && !lost.isEmpty();
  }

  /**
   * Notes that the table is built from its inputs as they are, so it owes nothing to what they
   * lost.
   */
  void startAfresh() {
    List<String> notes = new ArrayList<>();
    build
        .inputs()
        .losses()
        .forEach((input, losses) ->
            losses.forEach(loss -> notes.add(subject(input, loss) + loss.last())));
    build.note(notes);
  }

  /**
   * The live partitions that a run must leave as they are.
   *
   * @param rebuilt those that the run would write; nothing for all
   * @param remarks takes what the user should know
   * @throws Blocked if it has news for one of them, and the user has not chosen
   */
  Set<Partition> spared(
      SparkSession spark, Layout layout, Optional<PartitionSet> rebuilt, List<String> remarks) {
    if (lost.isEmpty() || isGivenUp()) {
      return Set.of();
    }
    StoredTable live = build.live().orElseThrow();
    Traces traces =
        Optional.of(layout)
            .filter(same ->
                !layout.partitionBy().isEmpty()
                    && layout.partitionBy().equals(live.layout().partitionBy()))
            .flatMap(same -> trace(spark, layout))
            .orElseThrow(() -> choice("would be built again as a whole", false));
    Set<Partition> held =
        live.files().stream()
            .map(StoredFile::partition)
            .filter(traces.derived()::contains)
            .collect(toSet());
    List<String> outdated =
        held.stream()
            .filter(partition ->
                build.inputs().isRedefined() || rebuilt.orElse(traces.living()).contains(partition))
            .map(layout::name)
            .sorted()
            .toList();
    Optional<String> narrowing = layout.narrowingOf(live.layout());
    if (!held.isEmpty() && narrowing.isPresent()) {
      throw choice("cannot keep its old rows, since " + narrowing.get(), false);
    }
    if (!outdated.isEmpty() && decision != RunOptions.Missing.KEEP) {
      throw choice("would build " + TextReport.some(outdated, NAMED) + " again", true);
    } else if (!outdated.isEmpty()) {
      remarks.add(
          TextReport.some(outdated, NAMED)
              + " stayed as before, and so out of date, since retention has removed input of"
              + " theirs.");
    }
    return held;
  }

  /**
   * Blocks a merge whose query sums up, unless no key goes back both to lost days and to others.
   */
  void requireWholeGroups(SparkSession spark, Layout byKey, Dataset<Row> rows) {
    if (build.kept().isEmpty() || isGivenUp()) {
      startAfresh();
    } else if (!lost.isEmpty()
        && Trees.anyExpression(
            rows.queryExecution().analyzed(), AggregateExpression.class::isInstance)
        && trace(spark, byKey)
            .filter(traces -> !traces.derived().overlaps(traces.living()))
            .isEmpty()) {
      throw choice("could replace an aggregate by a part of it", false);
    }
  }

  /** The partitions that lost days have gone into, and those that the others have. */
  private record Traces(PartitionSet derived, PartitionSet living) {}

  private Optional<Traces> trace(SparkSession spark, Layout layout) {
    PartitionProof proof = build.inputs().proof(spark, layout);
    Traces traces = new Traces(new PartitionSet(layout), new PartitionSet(layout));
    for (Lost days : lost) {
      Optional<Integer> place = build.inputs().layout(days.input()).flatMap(days.loss()::place);
      if (place.isEmpty() || proof.obstacle(days.input()).isPresent()) {
        return Optional.empty();
      }
      traces.derived().addAll(proof.derivedFrom(days.input(), place.get(), days.loss().days()));
      traces
          .living()
          .addAll(proof.affectedBy(days.input(), build.inputs().partitions(days.input())));
    }
    return Optional.of(traces);
  }

  private void add(TableName input, Expiry.Loss loss, List<String> notes) {
    String subject = subject(input, loss);
    int first =
        notes.stream()
            .filter(note -> note.startsWith(subject))
            .map(note ->
                Math.max(loss.first(), Integer.parseInt(note.substring(subject.length())) + 1))
            .findFirst()
            .orElse(loss.first());
    if (first <= loss.last()) {
      lost.add(new Lost(input, new Expiry.Loss(loss.column(), first, loss.last(), loss.barred())));
    }
  }

  private static String subject(TableName input, Expiry.Loss loss) {
    return input + " " + loss.column() + " until=";
  }

  private Blocked choice(String consequence, boolean canKeep) {
    return new Blocked(
        "it "
            + consequence
            + ", and retention has removed days that it was built from ("
            + lost.stream()
                .map(days -> days.loss().days() + " of " + days.input())
                .collect(joining(", "))
            + "). To give up what it holds of them, run with --forget-missing --select "
            + build.job().name()
            + ", or give the job on-missing = remove. "
            + (canKeep
                ? "To leave those partitions as they are, run with --keep-missing or give it"
                    + " on-missing = keep."
                : "To keep that, build it from a table that keeps every day."));
  }
}
