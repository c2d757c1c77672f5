package dev.sluice.transform;

import dev.sluice.plan.Days;
import dev.sluice.plan.Partition;
import dev.sluice.plan.Trees;
import dev.sluice.project.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Proves which partitions of a query's result a change to an input's partitions can affect.
 *
 * <p>The result is filtered by a marker on each partition column: a function that is always true,
 * and that the optimiser knows nothing about. If the optimiser moves a marker down to a scan, it
 * could move any filter on that column there, so a row of that scan matters only to the partition
 * that the marker's argument names. A constant in the marker's place would prove nothing, because
 * the optimiser reasons with its value.
 */
public final class PartitionProof {
  private static final UDF1<Object, Boolean> MARKER = value -> true;

  private final Layout output;
  private final Function<TableName, Optional<Layout>> inputs;
  private final Map<TableName, List<Route>> scans = new HashMap<>();
  private Optional<String> obstacle = Optional.empty();

  /** How one scan's partitions map to some partition columns of the result. */
  private record Route(Layout input, List<String> columns, List<Expression> values) {
    /**
     * Nothing if the values cannot be computed, as for a partition that the query filters out
     * first.
     */
    Optional<Partition> follow(Partition partition) {
      InternalRow row =
          new GenericInternalRow(
              IntStream.range(0, partition.values().size())
                  .mapToObj(i ->
                      ColumnSet.literal(
                              partition.values().get(i),
                              input.schema().apply(input.partitionBy().get(i)).dataType())
                          .value())
                  .toArray());
      try {
        return Optional.of(
            Partition.of(
                values.stream().map(value -> ColumnSet.partitionValue(value.eval(row))).toArray()));
      } catch (RuntimeException e) {
        return Optional.empty();
      }
    }
  }

  /**
   * Probes a query over placeholders.
   *
   * @param inputs the layout of each input that is a table
   */
  public PartitionProof(
      Dataset<Row> query,
      Placeholders placeholders,
      Layout output,
      Function<TableName, Optional<Layout>> inputs) {
    this.output = output;
    this.inputs = inputs;
    if (placeholders.wereRead()) {
      obstacle = Optional.of("its code looks at the rows of its inputs");
    } else if (Trees.anyExpression(
        query.queryExecution().analyzed(), node -> !node.deterministic())) {
      obstacle = Optional.of("it uses a function such as rand(), whose value differs each time");
    } else {
      Column markers =
          output.partitionBy().stream()
              .map(column ->
                  functions
                      .udf(MARKER, DataTypes.BooleanType)
                      .withName(marker(column))
                      .apply(Fragments.named(column)))
              .reduce(Column::and)
              .orElseThrow();
      LogicalPlan marked = output.conform(query).where(markers).queryExecution().analyzed();
      List<LogicalPlan> nodes =
          Trees.nodes(query.sparkSession().sessionState().optimizer().execute(marked));
      IdentityHashMap<LogicalPlan, Integer> filtered = new IdentityHashMap<>();
      for (LogicalPlan node : nodes) {
        if (node instanceof Filter filter && filter.child() instanceof LeafNode) {
          filtered.merge(filter.child(), 1, Integer::sum);
          note(filter.child(), filter.condition());
        }
      }
      for (LogicalPlan node : nodes) {
        if (node instanceof LeafNode && filtered.merge(node, -1, Integer::sum) < 0) {
          note(node, Literal.TrueLiteral());
        }
      }
    }
  }

  /** Why a change to this input can affect every partition, if it can. */
  public Optional<String> obstacle(TableName input) {
    if (obstacle.isEmpty() && routes(input).stream().anyMatch(route -> route.columns().isEmpty())) {
      return Optional.of(
          inputs.apply(input).filter(layout -> !layout.partitionBy().isEmpty()).isPresent()
              ? "a row of " + input + " can affect other partitions than its own"
              : input + " is not partitioned");
    }
    return obstacle;
  }

  /** The partitions that changes to those of an input without an obstacle can affect. */
  public PartitionSet affectedBy(TableName input, Set<Partition> changed) {
    PartitionSet affected = new PartitionSet(output);
    routes(input).forEach(route -> changed.forEach(partition -> add(route, partition, affected)));
    return affected;
  }

  /**
   * The partitions that rows of some days of an input without an obstacle can have gone into.
   *
   * @param day the place of the days' column among the input's partition columns
   */
  public PartitionSet derivedFrom(TableName input, int day, Days days) {
    PartitionSet derived = new PartitionSet(output);
    for (Route route : routes(input)) {
      List<String> columns = route.input().partitionBy();

      List<Integer> byDay =
          IntStream.range(0, route.values().size())
              .filter(i ->
                  !Trees.any(
                      route.values().get(i),
                      node -> node instanceof BoundReference read && read.ordinal() != day))
              .boxed()
              .toList();
      Route narrowed =
          new Route(
              route.input(),
              byDay.stream().map(route.columns()::get).toList(),
              byDay.stream().map(route.values()::get).toList());
      days.stream()
          .map(date ->
              Partition.of(
                  IntStream.range(0, columns.size())
                      .mapToObj(i -> i == day ? (int) date.toEpochDay() : null)
                      .toArray()))
          .forEach(partition -> add(narrowed, partition, derived));
    }
    return derived;
  }

  private static void add(Route route, Partition partition, PartitionSet affected) {
    route
        .follow(partition)
        .ifPresentOrElse(
            values -> affected.add(route.columns(), values),
            () -> affected.add(List.of(), Partition.of()));
  }

  /**
   * The filter that keeps the partitions of an input from which some of the result's are built,
   * where a filter on the result is of no use to the scan: a month does not tell it which days.
   */
  public Optional<Column> neededFor(
      PartitionSet wanted, TableName input, Supplier<Set<Partition>> stored) {
    List<Route> routes = routes(input);
    if (obstacle(input).isPresent()
        || routes.stream()
            .allMatch(
                route -> route.values().stream().allMatch(BoundReference.class::isInstance))) {
      return Optional.empty();
    }
    List<Partition> needed =
        stored.get().stream()
            .filter(partition ->
                routes.stream()
                    .anyMatch(route ->
                        route.follow(partition).stream()
                            .allMatch(values -> wanted.overlaps(route.columns(), values))))
            .toList();
    return Optional.of(PartitionSet.of(needed, routes.get(0).input()).filter());
  }

  private List<Route> routes(TableName input) {
    return scans.getOrDefault(input, List.of());
  }

  private void note(LogicalPlan leaf, Expression condition) {
    Optional<TableName> table = Placeholders.tableOf(leaf);
    if (table.isEmpty()) {
      if (!(leaf instanceof LocalRelation
          || leaf instanceof OneRowRelation
          || leaf instanceof Range)) {
        obstacle = Optional.of("part of its plan cannot be looked into");
      }
      return;
    }
    Layout input = inputs.apply(table.get()).orElse(new Layout(new StructType(), List.of()));
    Map<String, Expression> values = new LinkedHashMap<>();
    if (!input.partitionBy().isEmpty()) {
      for (String column : output.partitionBy()) {
        conjuncts(condition)
            .filter(part -> part instanceof ScalaUDF udf && udf.udfName().contains(marker(column)))
            .map(part -> part.children().head())
            .filter(value ->
                !Trees.any(
                    value,
                    node ->
                        node instanceof SubqueryExpression
                            || node instanceof OuterReference
                            || (node instanceof Attribute read
                                && !input.partitionBy().contains(read.name()))))
            .findFirst()
            .ifPresent(value ->
                values.put(
                    column,
                    value.transformUp(
                        Trees.rule(node ->
                            node instanceof Attribute read
                                ? new BoundReference(
                                    input.partitionBy().indexOf(read.name()), read.dataType(), true)
                                : node))));
      }
    }
    scans
        .computeIfAbsent(table.get(), absent -> new ArrayList<>())
        .add(new Route(input, List.copyOf(values.keySet()), List.copyOf(values.values())));
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And both
        ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
        : Stream.of(condition);
  }

  private static String marker(String column) {
    return "sluice marker " + column;
  }
}
