package dev.sluice.run;

import dev.sluice.project.Job;
import dev.sluice.project.Mistake;
import dev.sluice.project.Model;
import dev.sluice.project.Problems;
import dev.sluice.project.TableName;
import dev.sluice.transform.Failures;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import dev.sluice.transform.Placeholders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/**
 * Finds the columns of an SQL or Java job from those of its inputs, and checks its settings against
 * them.
 */
record ModelCompiler(
    Run run, SparkSession spark, Job job, Map<TableName, StructType> inputs, Problems problems) {
  /**
   * The job's columns.
   *
   * @throws Mistake if they cannot be found
   */
  Shape compile() {
    Model model = (Model) job.body();
    StructType columns = columns(Optional.empty());
    Fragments fragments = Fragments.over(spark, run.clock(), columns, problems);
    Layout query = Layout.of(columns, job, fragments);
    Layout layout = job.inlined() ? query : Materializations.of(job).layout(query, job, fragments);
    if (job.inlined() && !job.partitionBy().isEmpty()) {
      problems.add(
          job.partitionBy().get(0).origin(), "a job that is " + job.kind() + " has no partitions.");
    }
    if (job.inlined() && !job.metrics().isEmpty()) {
      problems.add(
          job.metrics().get(0).origin(),
          "metrics are taken of what is written, and a job that is "
              + job.kind()
              + " writes nothing.");
    }
    if (model.materialization().incremental()
        && !(model.logic() instanceof Model.Select select && select.incremental().isEmpty())) {
      query
          .differenceFrom(columns(Optional.of(layout.schema())))
          .ifPresent(difference ->
              problems.add(
                  job.origin(),
                  "an incremental run must give the same columns as the first, but "
                      + difference
                      + "."));
    }
    if (!job.columnDescriptions().isEmpty()) {
      Fragments.over(spark, run.clock(), layout.schema(), problems)
          .columns(
              job.columnDescriptions().keySet().stream()
                  .filter(column -> !job.optionalColumns().contains(column))
                  .toList());
    }
    // An inlined job hands on its values as they are, not as a table would store them.
    return new Shape(
        layout, job.inlined() ? new Layout(columns, List.of()) : query, Optional.empty());
  }

  private StructType columns(Optional<StructType> own) {
    Placeholders placeholders = new Placeholders(spark);
    try {
      return new Relations(
              run,
              spark,
              run.clock().date(),
              name ->
                  Optional.ofNullable(inputs.get(name))
                      .or(() -> own)
                      .map(schema -> placeholders.of(name, schema)))
          .of(job, own.isPresent())
          .schema();
    } catch (Exception | LinkageError e) {
      if (e instanceof Mistake || !(((Model) job.body()).logic() instanceof Model.Code code)) {
        throw e;
      }
      LoggerFactory.getLogger(ModelCompiler.class).error("{} failed", job.name(), e);
      throw new Mistake(
          code.className().origin(),
          code.className().text()
              + (placeholders.wereRead()
                  ? " fails on inputs without rows, from which its columns are learnt: "
                  : " fails: ")
              + Failures.describe(e));
    }
  }
}
