package dev.sluice.run;

import dev.sluice.project.Job;
import dev.sluice.project.Source;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.transform.ColumnLineage;
import dev.sluice.transform.Placeholders;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Traces the columns of jobs that have been compiled. It computes no row. */
record Lineages(Run run) {
  /** The columns that the project gives a job, which its table has after the next write. */
  StructType columns(TableName name) {
    return run.compilation().job(name).layout().visible();
  }

  ColumnLineage of(Job job) {
    Set<TableName> inputs = run.workspace().graph().inputs(job.name());
    if (job.body() instanceof Staging staging) {
      return ColumnLineage.of(
          inputs.iterator().next(),
          staging,
          run.compilation().job(job.name()).staging().orElseThrow());
    }
    SparkSession spark = run.workspace().engine().session(job.spark());
    return run.code()
        .within(() ->
            spark.withActive(() -> {
              Map<TableName, StructType> columns = new HashMap<>();
              inputs.forEach(input -> columns.put(input, asInput(spark, input)));
              Placeholders placeholders = new Placeholders(spark);
              Relations relations =
                  new Relations(
                      run,
                      spark,
                      run.clock().date(),
                      name ->
                          Optional.ofNullable(columns.get(name))
                              .map(schema -> placeholders.of(name, schema)));
              return ColumnLineage.of(
                  relations.of(job, false).queryExecution().analyzed(), columns);
            }));
  }

  /** The columns that an SQL or Java job finds in an input. */
  StructType asInput(SparkSession spark, TableName input) {
    if (input.zone() == Zone.RAW) {
      Source source = run.workspace().project().source(input);
      return run.workspace().sources().columns(spark, source, run.files(source));
    }
    return run.workspace().graph().isInlined(input)
        ? run.compilation().job(input).query().schema()
        : columns(input);
  }
}
