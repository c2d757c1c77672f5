package dev.sluice.run;

import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Days;
import dev.sluice.plan.Partition;
import dev.sluice.plan.RunClock;
import dev.sluice.plan.Seqs;
import dev.sluice.project.Job;
import dev.sluice.project.Section;
import dev.sluice.report.TextReport;
import dev.sluice.store.Expiry;
import dev.sluice.store.StoredFile;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionProof;
import dev.sluice.transform.PartitionSet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.functions;

/** {@code strategy = overwrite}: replaces exactly the days of a window. */
record Overwrite(int lookback) implements Incremental {
  private static final int PARTITIONS_NAMED = 5;

  static Overwrite read(Section section) {
    section.require("lookback");
    return new Overwrite(section.count("lookback").orElse(0));
  }

  @Override
  public String definition() {
    return "overwrite";
  }

  @Override
  public Layout layout(Layout query, Job job, Fragments columns) {
    if (PartitionSet.dayColumn(query).isEmpty()) {
      columns.problem(
          job.origin(),
          "strategy = overwrite replaces days, so partition-by must name a date column.");
    }
    return query;
  }

  /** A job that goes by the date or by a variable would not give the earlier days again. */
  @Override
  public boolean obeysFullRefresh(ModelBuild build) {
    return build.isNamed() || (build.inputs().isTimeless() && build.inputs().losses().isEmpty());
  }

  @Override
  public Optional<String> reason(ModelBuild build) {
    String window = window(build).toString();
    return build
        .inputs()
        .change()
        .or(() -> build.run().options().backfill().map(days -> "a backfill"))
        .or(() ->
            Optional.of("the window moved").filter(moved -> !build.batches().contains(window)));
  }

  @Override
  public Step step(ModelBuild build, SparkSession spark, Layout layout) {
    Days window = window(build);
    return new Step(
        build.kept().isEmpty() ? "" : "the window " + window,
        (write, warnings) -> {
          if (build.kept().isEmpty()) {
            write.write(rows(build, spark, layout));
          } else {
            PartitionSet days = PartitionSet.of(window.stream(), layout);
            warnings.addAll(changesOutside(days, build, spark, layout));
            build.replace(
                days, spared(days, build, layout, warnings), rows(build, spark, layout), write);
          }
          build.note(List.of(window.toString()));
          return 0;
        });
  }

  /** The partitions of the window whose days an input has lost to retention. */
  private static Set<Partition> spared(
      PartitionSet window, ModelBuild build, Layout layout, List<String> warnings) {
    long lastLost =
        build.inputs().losses().values().stream()
            .flatMap(List::stream)
            .mapToLong(Expiry.Loss::last)
            .max()
            .orElse(Long.MIN_VALUE);
    Set<Partition> spared =
        build.kept().orElseThrow().files().stream()
            .map(StoredFile::partition)
            .filter(partition ->
                !build.run().options().givesUpExpired(build.job().name())
                    && window.contains(partition))
            .filter(partition ->
                PartitionSet.dayOf(layout, partition).filter(day -> day <= lastLost).isPresent())
            .collect(toSet());
    if (!spared.isEmpty()) {
      warnings.add(
          "its days up to "
              + LocalDate.ofEpochDay(lastLost)
              + " stay as they are, since retention has removed their input."
              + " --forget-missing --select "
              + build.job().name()
              + " replaces them all the same.");
    }
    return spared;
  }

  private Days window(ModelBuild build) {
    LocalDate date = build.run().clock().date();
    return build.run().options().backfill().orElse(new Days(date.minusDays(lookback), date));
  }

  /**
   * An incremental run picks its rows by the clock or by what the table holds, so days of the past
   * come from the whole build. If that goes by the date too, each is as its last daily run would
   * have left it.
   */
  private Dataset<Row> rows(ModelBuild build, SparkSession spark, Layout layout) {
    RunClock clock = build.run().clock();
    boolean backfill = build.run().options().backfill().isPresent();
    if (!backfill) {
      Dataset<Row> usual = build.rows(spark, layout);
      if (clock.date().equals(clock.today())
          || build.inputs().seen().replace(clock.dateSeen(), "").isBlank()) {
        return usual;
      }
    }
    Dataset<Row> rows = build.rows(spark, layout, clock, false, input -> Optional.empty());
    if (!backfill || clock.dayFor(build.inputs().seen()).isEmpty()) {
      return rows;
    }
    Days window = window(build);
    LocalDate latest = Collections.max(List.of(clock.date(), window.last()));
    List<LogicalPlan> parts = new ArrayList<>();
    window.stream()
        .collect(
            Collectors.groupingBy(day -> Collections.min(List.of(day.plusDays(lookback), latest))))
        .forEach((date, days) ->
            parts.add(
                build
                    .rows(spark, layout, clock.on(date), false, input -> Optional.empty())
                    .where(PartitionSet.of(days.stream(), layout).filter())
                    .logicalPlan()));
    if (build.kept().isEmpty()) {
      parts.add(
          rows.where(
                  functions.not(PartitionSet.of(window.stream(), layout).filter().eqNullSafe(true)))
              .logicalPlan());
    }
    return Dataset.ofRows(
        spark, parts.size() == 1 ? parts.get(0) : new Union(Seqs.of(parts), false, false));
  }

  private List<String> changesOutside(
      PartitionSet days, ModelBuild build, SparkSession spark, Layout layout) {
    if (build.inputs().changes().isEmpty()) {
      return List.of();
    }
    PartitionProof proof = build.inputs().proof(spark, layout);
    String advice =
        " outside the window " + window(build) + ". --from and --to rebuild other days.";
    List<String> warnings = new ArrayList<>();
    build
        .inputs()
        .changes()
        .forEach((input, change) -> {
          Optional<SortedSet<String>> outside =
              change
                  .partitions()
                  .filter(changed -> proof.obstacle(input).isEmpty())
                  .map(changed ->
                      proof
                          .affectedBy(input, changed)
                          .namesOutside(days, PartitionSet.dayColumn(layout).orElseThrow()));
          if (outside.isEmpty()) {
            warnings.add(
                "the change to " + input + " cannot be traced to days, so it may lie" + advice);
          } else if (!outside.get().isEmpty()) {
            warnings.add(
                input
                    + " changed for "
                    + TextReport.some(outside.get(), PARTITIONS_NAMED)
                    + ","
                    + advice);
          }
        });
    return List.copyOf(warnings);
  }
}
