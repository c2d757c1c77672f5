package dev.sluice.run;

import dev.sluice.plan.Days;
import dev.sluice.plan.Partition;
import dev.sluice.project.Section;
import dev.sluice.project.Source;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionProof;
import dev.sluice.transform.PartitionSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;

/**
 * {@code table}: always what one build from scratch would give, with as little work as is proved.
 *
 * @param onMissing what becomes of rows that go back to days which an input has lost to retention
 */
record Rebuild(Optional<Source.OnMissing> onMissing) implements Materialization {
  static Rebuild read(Section section) {
    return new Rebuild(section.choice("on-missing", Source.OnMissing.class));
  }

  @Override
  public String kind() {
    return "table";
  }

  @Override
  public String definition() {
    return kind();
  }

  @Override
  public boolean obeysFullRefresh(ModelBuild build) {
    return true;
  }

  @Override
  public Optional<String> reason(ModelBuild build) {
    return build
        .inputs()
        .change()
        .or(() ->
            build
                .run()
                .options()
                .backfill()
                .filter(
                    days -> PartitionSet.dayColumn(build.kept().orElseThrow().layout()).isPresent())
                .map(days -> "a backfill of " + days));
  }

  @Override
  public Step step(ModelBuild build, SparkSession spark, Layout layout) {
    ModelInputs inputs = build.inputs();
    Legacy legacy = new Legacy(build, onMissing);
    if (build.kept().isEmpty() || layout.partitionBy().isEmpty()) {
      return everything("", build, spark, layout, legacy);
    }
    Optional<String> doubt =
        inputs
            .redefinition()
            .or(() ->
                Optional.of("its columns changed")
                    .filter(change -> !layout.sameAs(build.kept().get().layout())))
            .or(() ->
                Optional.of("an input has lost days to retention")
                    .filter(loss -> legacy.isGivenUp()))
            .or(() ->
                inputs.changes().entrySet().stream()
                    .filter(change -> change.getValue().partitions().isEmpty())
                    .map(change ->
                        "the change to " + change.getKey() + " is not one of single partitions")
                    .findFirst());
    if (doubt.isPresent()) {
      return everything(doubt.get(), build, spark, layout, legacy);
    }
    PartitionProof proof = inputs.proof(spark, layout);
    Optional<String> obstacle =
        inputs.changes().keySet().stream()
            .flatMap(input -> proof.obstacle(input).stream())
            .findFirst();
    if (obstacle.isPresent()) {
      return everything(obstacle.get(), build, spark, layout, legacy);
    }
    PartitionSet partitions =
        PartitionSet.of(build.run().options().backfill().stream().flatMap(Days::stream), layout);
    inputs
        .changes()
        .forEach((input, change) ->
            partitions.addAll(proof.affectedBy(input, change.partitions().orElseThrow())));
    List<String> remarks = new ArrayList<>();
    Set<Partition> spared = legacy.spared(spark, layout, Optional.of(partitions), remarks);
    return new Step(
        "only the partitions that this can affect",
        (write, warnings) -> {
          warnings.addAll(remarks);
          build.replace(
              partitions,
              spared,
              build.rows(
                  spark,
                  layout,
                  build.run().clock(),
                  false,
                  input -> proof.neededFor(partitions, input, () -> inputs.partitions(input))),
              write);
          return 0;
        });
  }

  private static Step everything(
      String why, ModelBuild build, SparkSession spark, Layout layout, Legacy legacy) {
    List<String> remarks = new ArrayList<>();
    Set<Partition> spared = legacy.spared(spark, layout, Optional.empty(), remarks);
    if (spared.isEmpty()) {
      legacy.startAfresh();
    }
    String all =
        spared.isEmpty()
            ? "every partition"
            : "every partition but the " + spared.size() + " whose input has expired";
    return new Step(
        why.isEmpty() ? (spared.isEmpty() ? "" : all) : all + ", because " + why,
        (write, warnings) -> {
          warnings.addAll(remarks);
          write.removeEverything();
          write.write(ModelBuild.outside(spared, build.rows(spark, layout), layout));
          if (spared.isEmpty()) {
            return 0;
          }
          StoredTable live = build.live().orElseThrow();
          long built = StoredFile.rows(write.addedFiles());
          write.write(layout.conform(live.read(spark, StoredFile.within(spared, live.files()))));
          return StoredFile.rows(write.addedFiles()) - built;
        });
  }
}
