package dev.sluice.transform;

import dev.sluice.plan.RunClock;
import dev.sluice.plan.Seqs;
import dev.sluice.plan.SqlErrors;
import dev.sluice.plan.Trees;
import dev.sluice.project.Located;
import dev.sluice.project.Origin;
import dev.sluice.project.Problems;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.optimizer.ConstantFolding;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Resolves the column names and one-row SQL expressions of a job against a list of columns. */
public final class Fragments {
  private final SparkSession spark;
  private final RunClock clock;
  private final List<Attribute> columns;
  private final Problems problems;
  private boolean usesClock;

  Fragments(SparkSession spark, RunClock clock, List<Attribute> columns, Problems problems) {
    this.spark = spark;
    this.clock = clock;
    this.columns = List.copyOf(columns);
    this.problems = problems;
  }

  public static Fragments over(
      SparkSession spark, RunClock clock, StructType schema, Problems problems) {
    return new Fragments(
        spark,
        clock,
        Arrays.stream(schema.fields())
            .map(field -> attribute(field.name(), field.dataType()))
            .toList(),
        problems);
  }

  static Attribute attribute(String name, DataType type) {
    return new AttributeReference(
        name,
        type,
        true,
        Metadata.empty(),
        NamedExpression.newExprId(),
        Seqs.of(List.<String>of()));
  }

  /** The column of that exact name, whatever characters the name holds. */
  public static Column named(String name) {
    return new Column(UnresolvedAttribute.quoted(name));
  }

  /** A resolved expression as a column of any Dataset with the same column names. */
  public static Column unbound(Expression expression) {
    return new Column(
        expression.transformUp(
            Trees.rule(node ->
                node instanceof AttributeReference column
                    ? UnresolvedAttribute.quoted(column.name())
                    : node)));
  }

  public void problem(Origin origin, String message) {
    problems.add(origin, message);
  }

  public ZoneId zone() {
    return clock.zone();
  }

  /** Whether any expression resolved so far reads the clock. */
  public boolean usesClock() {
    return usesClock;
  }

  public Optional<Attribute> column(Located name) {
    Optional<Attribute> found =
        columns.stream().filter(column -> column.name().equalsIgnoreCase(name.text())).findFirst();
    if (found.isEmpty()) {
      problems.unknown("column", name, columns.stream().map(Attribute::name).toList());
    }
    return found;
  }

  public List<Attribute> columns(List<Located> names) {
    return names.stream().flatMap(name -> column(name).stream()).toList();
  }

  public Optional<Expression> condition(Located sql) {
    return expression(sql)
        .filter(expression ->
            expression.dataType() instanceof BooleanType
                || refuse(
                    sql,
                    "must be true or false, but its type is "
                        + expression.dataType().simpleString()));
  }

  /** The expression, ready to be evaluated on one row. */
  public Optional<Expression> expression(Located sql) {
    try {
      LogicalPlan plan = SqlErrors.declared(() -> analyse(functions.expr(sql.text())));
      if (!(plan instanceof Project project
              && project.child() instanceof LocalRelation
              && project.projectList().size() == 1)
          || Trees.anyExpression(plan, SubqueryExpression.class::isInstance)) {
        refuse(
            sql, "must give one value from one row: no aggregate, window, generator or subquery");
        return Optional.empty();
      }
      usesClock |= !clock.seenBy(plan).isEmpty();
      Expression ready =
          ConstantFolding.apply(ReplaceExpressions.apply(clock.pin(plan))).expressions().head();
      return Optional.of(ready instanceof Alias alias ? alias.child() : ready)
          .filter(expression ->
              expression.deterministic()
                  || refuse(sql, "gives another value each time, so a rerun could not repeat it"));
    } catch (AnalysisException e) {
      problems.add(sql.origin(), SqlErrors.message(e));
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      refuse(sql, "cannot be computed: " + Failures.firstLine(e));
    }
    return Optional.empty();
  }

  /** A valid column, ready to be evaluated on a row that starts with these columns. */
  public Expression bound(Column value) {
    Expression ready =
        ((Alias) ReplaceExpressions.apply(analyse(value)).expressions().head()).child();
    return ready.transformUp(
        Trees.rule(node ->
            node instanceof AttributeReference column
                ? new BoundReference(columns.indexOf(column), column.dataType(), true)
                : node));
  }

  private LogicalPlan analyse(Column value) {
    NamedExpression selected = (NamedExpression) value.as("fragment").expr();
    Project project =
        new Project(
            Seqs.of(List.of(selected)),
            new LocalRelation(Seqs.of(columns), Seqs.of(List.<InternalRow>of()), false));
    return spark
        .sessionState()
        .analyzer()
        .executeAndCheck(project, new QueryPlanningTracker(Option.empty()));
  }

  private boolean refuse(Located sql, String reason) {
    problems.add(sql.origin(), "\"" + sql.text() + "\" " + reason + ".");
    return false;
  }
}
