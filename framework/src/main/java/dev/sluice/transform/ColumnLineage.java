package dev.sluice.transform;

import dev.sluice.plan.Seqs;
import dev.sluice.project.StagedColumn;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** For each column of a job, the columns or raw fields that its values are made from. */
public record ColumnLineage(Map<String, List<Input>> columns) {
  public static final ColumnLineage UNKNOWN = new ColumnLineage(Map.of());

  /** What happens to a value on its way, the mildest first. */
  public enum Way {
    COPIED,
    COMPUTED,
    AGGREGATED,
    /** It passes through code that Catalyst cannot see into, and may not be used at all. */
    OPAQUE
  }

  /** A column of a table, or the path of a field in a source. */
  public record Input(TableName table, String column, Way way) {
    Input atLeast(Way other) {
      return other.compareTo(way) > 0 ? new Input(table, column, other) : this;
    }
  }

  /** The lineage of an analysed plan over {@link Placeholders}, which stand in for these inputs. */
  public static ColumnLineage of(LogicalPlan plan, Map<TableName, StructType> inputs) {
    List<Set<Input>> traced = new PlanTrace(inputs).outputs(plan, Map.of());
    Map<String, List<Input>> columns = new HashMap<>();
    for (int i = 0; i < traced.size(); i++) {
      columns.put(plan.output().apply(i).name(), merged(traced.get(i).stream()));
    }
    return new ColumnLineage(columns);
  }

  /** The lineage of a staging job. */
  public static ColumnLineage of(TableName source, Staging staging, StagingPlan plan) {
    Map<String, List<Input>> columns = new HashMap<>();
    for (int i = 0; i < staging.columns().size(); i++) {
      StagedColumn column = staging.columns().get(i);
      Expression expression = plan.columns().get(i).expression();
      Way way = column.sql().isPresent() ? Way.COMPUTED : Way.COPIED;
      columns.put(
          column.name(),
          merged(
              Seqs.list(expression.collectLeaves()).stream()
                  .filter(BoundReference.class::isInstance)
                  .flatMap(
                      leaf -> plan.inputs().get(((BoundReference) leaf).ordinal()).paths().stream())
                  .map(path -> new Input(source, path.text(), way))));
    }
    ColumnLineage read = new ColumnLineage(Map.copyOf(columns));
    staging
        .surrogateKey()
        .ifPresent(name ->
            columns.put(
                name.text(),
                merged(
                    plan.key().stream()
                        .flatMap(key -> read.inputs(key).stream())
                        .map(input -> input.atLeast(Way.COMPUTED)))));
    return new ColumnLineage(columns);
  }

  /** Nothing for a constant, a count of rows, or a column that is not known. */
  public List<Input> inputs(String column) {
    return columns.getOrDefault(column, List.of());
  }

  /** An input that takes several ways counts once, with the strongest. */
  private static List<Input> merged(Stream<Input> inputs) {
    Map<Input, Input> all =
        new TreeMap<>(Comparator.comparing(Input::table).thenComparing(Input::column));
    inputs.forEach(input -> all.merge(input, input, (one, other) -> one.atLeast(other.way())));
    return List.copyOf(all.values());
  }
}
