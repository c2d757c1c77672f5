package dev.sluice.transform;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Seqs;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.transform.ColumnLineage.Input;
import dev.sluice.transform.ColumnLineage.Way;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Intersect;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.ExternalRDD;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.StructType;

/**
 * Follows values through an analysed plan. Columns that only filter, join or sort rows are no part
 * of a value. A union reuses the ids of its first branch, so each node is traced by position.
 */
final class PlanTrace {
  private final Map<TableName, StructType> inputs;
  private final Map<Long, List<Set<Input>>> commonTables = new HashMap<>();

  PlanTrace(Map<TableName, StructType> inputs) {
    this.inputs = inputs;
  }

  /** The inputs of each of a node's columns, given the columns of the queries around it. */
  List<Set<Input>> outputs(LogicalPlan node, Map<ExprId, Set<Input>> outer) {
    List<Attribute> columns = Seqs.list(node.output());
    Optional<TableName> table = Placeholders.tableOf(node);
    if (table.isPresent()) {
      return columns.stream()
          .map(column -> Set.of(new Input(table.get(), column.name(), Way.COPIED)))
          .toList();
    }
    if (node instanceof LogicalRDD || node instanceof ExternalRDD<?>) {
      return Collections.nCopies(columns.size(), anyInput());
    }
    if (node instanceof CTERelationRef reference) {
      return requireNonNull(commonTables.get(reference.cteId()));
    }
    Map<ExprId, Set<Input>> scope = new HashMap<>(outer);
    // The definitions of a WITH come first among its children.
    List<List<Set<Input>>> children =
        Seqs.list(node.children()).stream().map(child -> enter(child, scope, outer)).toList();
    if (node instanceof CTERelationDef definition) {
      commonTables.put(definition.id(), children.get(0));
    } else if (node instanceof Union || node instanceof Intersect) {
      return byPosition(columns.size(), children);
    } else if (node instanceof Expand expand) {
      return ofRows(
          columns.size(), Seqs.list(expand.projections()).stream().map(Seqs::list), scope);
    } else if (node instanceof LateralJoin join) {
      enter(join.right().plan(), scope, Map.copyOf(scope));
    } else if (node instanceof Generate generate) {
      List<Attribute> results = Seqs.list(generate.generatorOutput());
      List<Set<Input>> values = generated((Expression) generate.generator(), results.size(), scope);
      IntStream.range(0, results.size())
          .forEach(i -> scope.put(results.get(i).exprId(), values.get(i)));
    }
    Set<Input> unseen =
        raised(children.stream().flatMap(List::stream).flatMap(Set::stream), Way.OPAQUE);
    if (!(node instanceof SerializeFromObject)) {
      for (Expression expression : Seqs.list(node.expressions())) {
        if (expression instanceof Alias alias) {
          scope.put(alias.exprId(), trace(alias.child(), scope));
        }
      }
    }
    return columns.stream().map(column -> scope.getOrDefault(column.exprId(), unseen)).toList();
  }

  private List<Set<Input>> enter(
      LogicalPlan child, Map<ExprId, Set<Input>> scope, Map<ExprId, Set<Input>> outer) {
    List<Set<Input>> traced = outputs(child, outer);
    List<Attribute> columns = Seqs.list(child.output());
    for (int i = 0; i < columns.size(); i++) {
      scope.put(columns.get(i).exprId(), traced.get(i));
    }
    return traced;
  }

  /** The inputs of each column that a generator gives. */
  private List<Set<Input>> generated(
      Expression generator, int width, Map<ExprId, Set<Input>> scope) {
    List<Expression> arguments = Seqs.list(generator.children());
    if (generator instanceof JsonTuple) {
      Set<Input> json = trace(arguments.get(0), scope);
      return arguments.stream()
          .skip(1)
          .map(field ->
              stepped(json, key(field))
                  .orElseGet(() ->
                      raised(
                          Stream.concat(json.stream(), trace(field, scope).stream()),
                          Way.COMPUTED)))
          .toList();
    }
    if (generator instanceof org.apache.spark.sql.catalyst.expressions.Stack) {
      return ofRows(
          width,
          IntStream.iterate(1, first -> first < arguments.size(), first -> first + width)
              .mapToObj(
                  first -> arguments.subList(first, Math.min(first + width, arguments.size()))),
          scope);
    }
    if (generator instanceof Inline inline
        && inline.child() instanceof CreateArray rows
        && Seqs.list(rows.children()).stream().allMatch(CreateNamedStruct.class::isInstance)) {
      return ofRows(
          width,
          Seqs.list(rows.children()).stream()
              .map(row -> Seqs.list(((CreateNamedStruct) row).valExprs())),
          scope);
    }
    return Collections.nCopies(width, trace(generator, scope));
  }

  private List<Set<Input>> ofRows(
      int width, Stream<List<Expression>> rows, Map<ExprId, Set<Input>> scope) {
    return byPosition(
        width, rows.map(row -> row.stream().map(value -> trace(value, scope)).toList()).toList());
  }

  private Set<Input> trace(Expression value, Map<ExprId, Set<Input>> scope) {
    if (value instanceof Alias alias) {
      return trace(alias.child(), scope);
    }
    if (value instanceof AttributeReference || value instanceof OuterReference) {
      return scope.getOrDefault(((NamedExpression) value).exprId(), Set.of());
    }
    if (value instanceof ScalarSubquery || value instanceof ListQuery) {
      return raised(
          outputs(((SubqueryExpression) value).plan(), scope).stream().flatMap(Set::stream),
          Way.COMPUTED);
    }
    List<Set<Input>> parts =
        Seqs.list(value.children()).stream().map(child -> trace(child, scope)).toList();
    return parts.stream()
        .findFirst()
        .flatMap(first -> stepped(first, step(value)))
        .orElseGet(() ->
            raised(
                parts.stream().flatMap(Set::stream),
                value instanceof AggregateExpression ? Way.AGGREGATED : Way.COMPUTED));
  }

  /** The raw fields one step further in, if the value holds nothing but raw fields as they are. */
  private static Optional<Set<Input>> stepped(Set<Input> value, Optional<String> step) {
    return step.filter(any ->
            value.stream()
                .allMatch(input -> input.table().zone() == Zone.RAW && input.way() == Way.COPIED))
        .map(path ->
            value.stream()
                .map(input -> new Input(input.table(), input.column() + path, Way.COPIED))
                .collect(toSet()));
  }

  private static Optional<String> key(Expression name) {
    return name instanceof Literal text && text.value() != null
        ? Optional.of(key(text.value().toString()))
        : Optional.empty();
  }

  /** A step into an object, as a staging job's {@code field} spells it. */
  private static String key(String name) {
    return name.matches("[^.`\\[]+") ? "." + name : ".`" + name.replace("`", "``") + "`";
  }

  /** What an expression adds to the path of a raw field, if it only steps into its first child. */
  private static Optional<String> step(Expression value) {
    if (value instanceof GetStructField field) {
      return Optional.of(key(field.extractFieldName()));
    }
    if (value instanceof GetMapValue entry) {
      return key(entry.key());
    }
    if (value instanceof GetArrayItem item && item.ordinal() instanceof Literal index) {
      return Optional.of("[" + index.value() + "]");
    }
    if (value instanceof GetJsonObject json && json.path() instanceof Literal path) {
      return Optional.of(String.valueOf(path.value()))
          .filter(text -> text.startsWith("$"))
          .map(text -> text.substring(1));
    }
    return value instanceof JsonToStructs ? Optional.of("") : Optional.empty();
  }

  /** A Java job that goes through an RDD leaves no trace of what it read. */
  private Set<Input> anyInput() {
    return inputs.entrySet().stream()
        .flatMap(table ->
            Arrays.stream(table.getValue().fieldNames())
                .map(column -> new Input(table.getKey(), column, Way.OPAQUE)))
        .collect(toSet());
  }

  /** The last row of a {@code stack} may be short. */
  private static List<Set<Input>> byPosition(int width, List<List<Set<Input>>> branches) {
    return IntStream.range(0, width)
        .mapToObj(i ->
            branches.stream()
                .filter(branch -> i < branch.size())
                .flatMap(branch -> branch.get(i).stream())
                .collect(toSet()))
        .toList();
  }

  private static Set<Input> raised(Stream<Input> inputs, Way way) {
    return inputs.map(input -> input.atLeast(way)).collect(toSet());
  }
}
