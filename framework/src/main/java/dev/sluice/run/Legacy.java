package dev.sluice.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Days;
import dev.sluice.plan.Partition;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.report.TextReport;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionProof;
import dev.sluice.transform.PartitionSet;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;

/**
 * The partitions of a {@code table} job that go back to days which retention has removed from its
 * inputs. No run could build them again, so none replaces them unless the user says so.
 */
final class Legacy {
  private static final int NAMED = 3;

  private final ModelBuild build;
  private final Layout layout;
  private final RunOptions.Missing decision;
  private final Map<TableName, Days> lost = new TreeMap<>();

  Legacy(ModelBuild build, Layout layout, Optional<Source.OnMissing> onMissing) {
    this.build = build;
    this.layout = layout;
    RunOptions.Missing given = build.run().options().missing();
    this.decision =
        given != RunOptions.Missing.UNDECIDED || onMissing.isEmpty()
            ? given
            : onMissing.get() == Source.OnMissing.KEEP
                ? RunOptions.Missing.KEEP
                : RunOptions.Missing.FORGET;
    List<String> notes =
        build
            .live()
            .flatMap(StoredTable::state)
            .map(state -> state.consumed().batches())
            .orElse(List.of());
    build.note(notes);
    if (build.live().filter(table -> !table.files().isEmpty()).isPresent()) {
      build
          .inputs()
          .expiredDays()
          .forEach(
              (input, days) -> {
                LocalDate first =
                    notes.stream()
                        .filter(note -> note.startsWith(input + " "))
                        .map(
                            note ->
                                LocalDate.parse(note.substring(note.indexOf(' ') + 1)).plusDays(1))
                        .findFirst()
                        .orElse(days.first());
                if (!first.isAfter(days.last())) {
                  lost.put(
                      input, new Days(Collections.max(List.of(first, days.first())), days.last()));
                }
              });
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
    build.note(
        build.inputs().expiredDays().entrySet().stream()
            .map(input -> input.getKey() + " " + input.getValue().last())
            .toList());
  }

  /**
   * The live partitions that a run must leave as they are.
   *
   * @param rebuilt those that the run would write; nothing for all
   * @throws Blocked if it has news for one of them, and the user has not chosen
   */
  Set<Partition> spared(SparkSession spark, Optional<PartitionSet> rebuilt) {
    if (lost.isEmpty() || isGivenUp()) {
      return Set.of();
    }
    StoredTable live = build.live().orElseThrow();
    if (layout.partitionBy().isEmpty()
        || !layout.partitionBy().equals(live.layout().partitionBy())) {
      throw choice("would be built again as a whole", false);
    }
    PartitionProof proof = build.inputs().proof(spark, layout);
    PartitionSet derived = new PartitionSet(layout);
    PartitionSet living = new PartitionSet(layout);
    lost.forEach(
        (input, days) -> {
          if (proof.obstacle(input).isPresent()) {
            throw choice("would be built again as a whole", false);
          }
          derived.addAll(proof.derivedFrom(input, days));
          living.addAll(proof.affectedBy(input, build.inputs().partitions(input)));
        });
    Set<Partition> held =
        live.files().stream().map(StoredFile::partition).filter(derived::contains).collect(toSet());
    List<String> outdated =
        held.stream()
            .filter(
                partition ->
                    build.inputs().isRedefined() || rebuilt.orElse(living).contains(partition))
            .map(layout::name)
            .sorted()
            .toList();
    Optional<String> narrowing = layout.narrowingOf(live.layout());
    if (!held.isEmpty() && narrowing.isPresent()) {
      throw choice("cannot keep its old rows, since " + narrowing.get(), false);
    }
    if (!outdated.isEmpty() && decision != RunOptions.Missing.KEEP) {
      throw choice("would build " + TextReport.some(outdated, NAMED) + " again", true);
    }
    return held;
  }

  private Blocked choice(String consequence, boolean canKeep) {
    return new Blocked(
        "it "
            + consequence
            + ", and retention has removed days that it was built from ("
            + lost.entrySet().stream()
                .map(input -> input.getValue() + " of " + input.getKey())
                .collect(joining(", "))
            + "). To give up what it holds of them, run with --forget-missing or give the job"
            + " on-missing = remove. "
            + (canKeep
                ? "To leave those partitions as they are, run with --keep-missing or give it"
                    + " on-missing = keep."
                : "To keep that, build it from a table that keeps every day."));
  }
}
