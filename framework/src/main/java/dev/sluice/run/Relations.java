package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.sluice.api.JobInputs;
import dev.sluice.plan.ParsedQuery;
import dev.sluice.project.Job;
import dev.sluice.project.Mistake;
import dev.sluice.project.Model;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.transform.Queries;
import java.time.LocalDate;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Turns SQL and Java jobs into Datasets over given tables, inlining the jobs that are not given.
 */
final class Relations {
  private final Run run;
  private final SparkSession spark;
  private final LocalDate date;
  private final Function<TableName, Optional<LogicalPlan>> tables;
  private boolean readDate;

  /** Relations for a run date, which a backfill moves. */
  Relations(
      Run run,
      SparkSession spark,
      LocalDate date,
      Function<TableName, Optional<LogicalPlan>> tables) {
    this.run = run;
    this.spark = spark;
    this.date = date;
    this.tables = tables;
  }

  /**
   * The job's rows, not yet computed.
   *
   * @param incremental whether the job adds to its own table, and so may read it
   * @throws Mistake if the job is wrong
   */
  Dataset<Row> of(Job job, boolean incremental) {
    Model.Logic logic = ((Model) job.body()).logic();
    return logic instanceof Model.Select select
        ? select(job, select, incremental)
        : call(job, (Model.Code) logic, incremental);
  }

  /** Whether any job so far depended on the run date. */
  boolean readDate() {
    return readDate;
  }

  private Dataset<Row> select(Job job, Model.Select select, boolean incremental) {
    readDate |= select.onDate().isPresent();
    ParsedQuery query =
        select.onDate().isPresent() && !date.equals(run.clock().date())
            ? Queries.parse(
                select.onDate().get().render(date, incremental),
                run.workspace().project().settings().spark(job.spark()))
            : run.workspace()
                .graph()
                .query(select.incremental().filter(sql -> incremental).orElse(select.whole()))
                .orElseThrow();
    return Queries.analyse(
        spark,
        query,
        reference -> {
          TableName name =
              reference
                  .table()
                  .filter(found ->
                      found.equals(job.name())
                          || run.workspace().graph().inputs(job.name()).contains(found))
                  .orElseThrow(() ->
                      new Mistake(
                          reference.origin(),
                          "the job reads " + reference.name().text() + " only on some dates."));
          return Queries.forQuery(spark, table(name), query, name);
        });
  }

  private LogicalPlan table(TableName name) {
    return tables
        .apply(name)
        .orElseGet(() -> of(run.workspace().project().job(name), false).logicalPlan());
  }

  private Dataset<Row> call(Job job, Model.Code code, boolean incremental) {
    JobInputs inputs =
        new JobInputs() {
          @Override
          public Dataset<Row> table(String name) {
            SortedSet<TableName> declared = run.workspace().graph().inputs(job.name());
            TableName input =
                TableName.parse(name)
                    .filter(declared::contains)
                    .orElseThrow(() ->
                        new Mistake(
                            code.className().origin(),
                            Spelling.unknown(
                                "input",
                                name,
                                declared.stream().map(TableName::toString).toList())));
            return Dataset.ofRows(spark, Relations.this.table(input));
          }

          @Override
          public Optional<Dataset<Row>> existing() {
            return incremental
                ? Optional.of(Dataset.ofRows(spark, Relations.this.table(job.name())))
                : Optional.empty();
          }

          @Override
          public LocalDate runDate() {
            readDate = true;
            return date;
          }

          @Override
          public Optional<String> variable(String name) {
            Config variables = run.workspace().project().settings().vars();
            return variables.hasPath(name)
                ? Optional.of(variables.getString(name))
                : Optional.empty();
          }

          @Override
          public SparkSession spark() {
            return spark;
          }
        };
    return requireNonNull(
        run.code().instantiate(code.className()).rows(inputs), "the job returned null");
  }
}
