package dev.sluice.transform;

import dev.sluice.plan.ParsedQuery;
import dev.sluice.plan.RunClock;
import dev.sluice.plan.SqlErrors;
import dev.sluice.project.Mistake;
import dev.sluice.project.Problems;
import dev.sluice.project.Sql;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;

/** Analyses users' SQL over tables that Sluice supplies. */
public final class Queries {
  private Queries() {}

  /**
   * The query's rows, not yet computed.
   *
   * @throws Mistake if the query is wrong
   */
  public static Dataset<Row> analyse(
      SparkSession spark, ParsedQuery query, Function<ParsedQuery.Reference, LogicalPlan> tables) {
    SurrogateKey.register(spark);
    try {
      return SqlErrors.declared(() -> Dataset.ofRows(spark, query.over(tables)));
    } catch (AnalysisException e) {
      throw new Mistake(query.sql().origin(SqlErrors.line(e)), SqlErrors.message(e));
    } catch (IllegalArgumentException e) {
      throw new Mistake(query.sql().file(), Failures.describe(e));
    }
  }

  /**
   * Parses a text that the graph does not hold.
   *
   * @throws Mistake if it cannot be
   */
  public static ParsedQuery parse(Sql sql, Map<String, String> settings) {
    return parse(sql, ParsedQuery.configuration(settings));
  }

  public static ParsedQuery parse(Sql sql, SQLConf settings) {
    Problems problems = new Problems();
    return ParsedQuery.parse(sql, settings, problems)
        .orElseThrow(() ->
            new Mistake(problems.toList().get(0).origin(), problems.toList().get(0).message()));
  }

  /** A source's {@code _file} is there for a query that asks for it, and no part of {@code *}. */
  public static LogicalPlan forQuery(
      SparkSession spark, LogicalPlan table, ParsedQuery query, TableName name) {
    return name.zone() != Zone.RAW || query.sql().text().matches("(?is).*\\b_file\\b.*")
        ? table
        : Dataset.ofRows(spark, table).drop("_file").logicalPlan();
  }

  /** The same rows, with the run's reading of the clock. */
  public static Dataset<Row> pinned(Dataset<Row> rows, RunClock clock) {
    LogicalPlan plan = rows.queryExecution().analyzed();
    return clock.seenBy(plan).isEmpty()
        ? rows
        : Dataset.ofRows(rows.sparkSession(), clock.pin(plan));
  }
}
