package dev.sluice.plan;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRegex;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import scala.Option;
import scala.collection.Seq;

/** Turns the calls that Sluice's macros render into the plans that Spark's SQL cannot spell. */
final class SqlExtensions {
  private SqlExtensions() {}

  /** Rewrites one node of a parsed query. */
  static LogicalPlan expand(LogicalPlan node) {
    if (node instanceof UnresolvedTableValuedFunction call
        && is(call.name(), "sluice_union_by_name")) {
      List<LogicalPlan> parts =
          Seqs.list(call.functionArgs()).stream()
              .filter(SubqueryExpression.class::isInstance)
              .map(argument -> ((SubqueryExpression) argument).plan())
              .toList();
      if (!parts.isEmpty() && parts.size() == call.functionArgs().size()) {
        return parts.stream()
            .reduce((one, other) -> new Union(Seqs.of(List.of(one, other)), true, true))
            .orElseThrow();
      }
    }
    List<Expression> excepted = new ArrayList<>();
    LogicalPlan expanded =
        node.transformExpressionsUp(
            Trees.rule(expression ->
                expression instanceof UnresolvedAlias item
                        && item.child() instanceof UnresolvedFunction call
                        && is(call.nameParts(), "sluice_star_except")
                    ? starExcept(
                        Seqs.list(call.arguments()).stream().map(Expression::toString).toList(),
                        excepted)
                    : expression));
    // A misspelt name would let its column through. This filter passes every row, and has the
    // analyser look the names up.
    return excepted.isEmpty()
        ? expanded
        : expanded.mapChildren(child ->
            new Filter(
                excepted.stream()
                    .<Expression>map(IsNull::new)
                    .reduce(Literal.TrueLiteral(), Or::new),
                child));
  }

  private static Expression starExcept(List<String> names, List<Expression> excepted) {
    names.forEach(name -> excepted.add(UnresolvedAttribute.quoted(name)));
    return new UnresolvedRegex(
        names.stream().map(Pattern::quote).collect(joining("|", "(?su)(?!(?:", ")\\z).*")),
        Option.empty(),
        false);
  }

  private static boolean is(Seq<String> name, String function) {
    return Seqs.list(name).equals(List.of(function));
  }
}
