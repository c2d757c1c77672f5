package dev.sluice.plan;

import dev.sluice.project.Located;
import dev.sluice.project.Origin;
import dev.sluice.project.Problems;
import dev.sluice.project.Sql;
import dev.sluice.project.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.internal.SQLConf;
import scala.Tuple2;

/** One SELECT as Spark parses it, before any table is looked up. Parsing needs no Spark session. */
public final class ParsedQuery {
  private static final Pattern STRAY_COMMA =
      Pattern.compile("(?i),(?:\\s++|--.*+)*+(\\)|(?:from|where|having|(?:group|order) by)\\b)");
  private final Sql sql;
  private final LogicalPlan plan;

  /**
   * A table that the query names, as opposed to one of its own WITH clauses.
   *
   * @param start where its name starts in the text, counted in code points
   * @param aliased whether the query gives it another name
   */
  public record Reference(List<String> parts, Origin origin, int start, int end, boolean aliased) {
    public Optional<TableName> table() {
      return TableName.parse(name().text());
    }

    public Located name() {
      return new Located(String.join(".", parts), origin);
    }
  }

  private ParsedQuery(Sql sql, LogicalPlan plan) {
    this.sql = sql;
    this.plan = plan;
  }

  /** Parses under Spark's settings: the parser already fixes ANSI mode and the zone of literals. */
  public static Optional<ParsedQuery> parse(Sql sql, SQLConf conf, Problems problems) {
    try {
      LogicalPlan plan =
          SqlErrors.declared(() ->
              SQLConf.withExistingConf(conf, () -> new SparkSqlParser().parsePlan(sql.text())));
      if (plan.exists(
          node ->
              node instanceof Command
                  || node instanceof ParsedStatement
                  || node instanceof InsertIntoDir)) {
        problems.add(sql.origin(1), "expected one SELECT, found a statement of another kind.");
        return Optional.empty();
      }
      return Optional.of(new ParsedQuery(sql, plan));
    } catch (AnalysisException e) {
      String message = SqlErrors.message(e);
      problems.add(
          sql.origin(SqlErrors.line(e)),
          message.startsWith("Syntax error") ? message + strayComma(sql) : message);
      return Optional.empty();
    }
  }

  /** Spark takes the keyword after such a comma for a column, and complains further on. */
  private static String strayComma(Sql sql) {
    Matcher comma = STRAY_COMMA.matcher(sql.text());
    if (!comma.find()) {
      return "";
    }
    int line = (int) sql.text().substring(0, comma.start() + 1).lines().count();
    return " Line %d has a comma before \"%s\".".formatted(sql.origin(line).line(), comma.group(1));
  }

  /** Settings for the parser. They are not checked here, but when a session takes them. */
  public static SQLConf configuration(Map<String, String> settings) {
    SQLConf conf = new SQLConf();
    settings.forEach((key, value) -> conf.settings().put(key, value));
    return conf;
  }

  public Sql sql() {
    return sql;
  }

  public List<Reference> references() {
    List<Reference> references = new ArrayList<>();
    replace(
        plan,
        Set.of(),
        false,
        (relation, reference) -> {
          references.add(reference);
          return relation;
        });
    return references;
  }

  /** The text with another in the place of each table's name. */
  public String textOver(Function<Reference, String> tables) {
    String text = sql.text();
    StringBuilder result = new StringBuilder(text.replaceFirst("(;\\s*(--.*\\s*)*)+$", ""));
    references().stream()
        .distinct()
        .sorted(Comparator.comparingInt(Reference::start).reversed())
        .forEach(reference ->
            result.replace(
                text.offsetByCodePoints(0, reference.start()),
                text.offsetByCodePoints(0, reference.end()),
                tables.apply(reference)));
    return result.toString().strip();
  }

  /** The query with a given plan in the place of each table. */
  public LogicalPlan over(Function<Reference, LogicalPlan> tables) {
    return replace(
        plan,
        Set.of(),
        false,
        (relation, reference) -> {
          List<String> parts = reference.parts();
          int last = parts.size() - 1;
          return new SubqueryAlias(
              new AliasIdentifier(parts.get(last), Seqs.of(parts.subList(0, last))),
              tables.apply(reference));
        });
  }

  private Origin origin(LogicalPlan node) {
    return sql.origin(node.origin().line().isDefined() ? (Integer) node.origin().line().get() : 1);
  }

  /** Catalyst's own traversals pass over WITH clauses until the analyser has placed them. */
  private LogicalPlan replace(
      LogicalPlan node,
      Set<String> local,
      boolean aliased,
      BiFunction<UnresolvedRelation, Reference, LogicalPlan> tables) {
    if (node instanceof UnresolvedRelation relation) {
      boolean own =
          relation.multipartIdentifier().size() == 1
              && local.contains(relation.multipartIdentifier().head().toLowerCase(Locale.ROOT));
      return own
          ? relation
          : tables.apply(
              relation,
              new Reference(
                  Seqs.list(relation.multipartIdentifier()),
                  origin(relation),
                  (Integer) relation.origin().startIndex().get(),
                  (Integer) relation.origin().stopIndex().get() + 1,
                  aliased));
    }
    if (node instanceof UnresolvedWith with) {
      Set<String> visible = new HashSet<>(local);
      List<Tuple2<String, SubqueryAlias>> clauses = new ArrayList<>();
      for (Tuple2<String, SubqueryAlias> clause : Seqs.list(with.cteRelations())) {
        clauses.add(
            new Tuple2<>(
                clause._1(),
                (SubqueryAlias) replace(clause._2(), Set.copyOf(visible), false, tables)));
        visible.add(clause._1().toLowerCase(Locale.ROOT));
      }
      return new UnresolvedWith(replace(with.child(), visible, false, tables), Seqs.of(clauses));
    }
    boolean names =
        node instanceof SubqueryAlias
            || node
                instanceof org.apache.spark.sql.catalyst.analysis.UnresolvedSubqueryColumnAliases;
    return SqlExtensions.expand(
        node.mapChildren(child -> replace(child, local, names, tables))
            .transformExpressionsUp(
                Trees.rule(expression ->
                    expression instanceof SubqueryExpression subquery
                        ? subquery.withNewPlan(replace(subquery.plan(), local, false, tables))
                        : expression)));
  }
}
