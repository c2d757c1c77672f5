package dev.sluice.transform;

import dev.sluice.plan.RunClock;
import dev.sluice.plan.Seqs;
import dev.sluice.plan.SqlErrors;
import dev.sluice.plan.Trees;
import dev.sluice.project.FieldPath;
import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Problems;
import dev.sluice.project.StagedColumn;
import dev.sluice.project.Staging;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.NullsLast$;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/** Checks a staging job down to its types and turns it into a plan. */
public final class StagingCompiler {
  private static final Pattern ORDER =
      Pattern.compile("(?is)(.*?)(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?\\s*");
  private static final List<String> TYPES =
      List.of(
          "string",
          "boolean",
          "tinyint",
          "smallint",
          "int",
          "integer",
          "bigint",
          "float",
          "double",
          "decimal(p,s)",
          "date",
          "timestamp",
          "timestamp_ntz",
          "binary",
          "array<…>",
          "map<…>",
          "struct<…>");

  private final SparkSession spark;
  private final RunClock clock;
  private final Problems problems = new Problems();
  private final List<StagingPlan.Input> inputs = new ArrayList<>();
  private final List<StagingPlan.Output> outputs = new ArrayList<>();
  private final List<Attribute> columns = new ArrayList<>();

  /** For each column that only follows from others, those others. */
  private final Map<String, List<String>> derivedFrom = new HashMap<>();

  private boolean typesKnown = true;

  private StagingCompiler(SparkSession spark, RunClock clock) {
    this.spark = spark;
    this.clock = clock;
  }

  /**
   * The plan, or nothing if even the table's columns are unknown. It may run only if no problem was
   * added.
   */
  public static Optional<StagingPlan> compile(
      SparkSession spark, RunClock clock, Job job, Staging staging, Problems problems) {
    StagingCompiler compiler = new StagingCompiler(spark, clock);
    staging.columns().forEach(compiler::add);
    StagingPlan plan = compiler.finish(job, staging);
    problems.addAll(compiler.problems.toList());
    return compiler.typesKnown ? Optional.of(plan) : Optional.empty();
  }

  private void add(StagedColumn column) {
    DataType declared = column.type().map(this::type).orElse(DataTypes.StringType);
    Attribute value =
        Fragments.attribute(
            "value", CharVarcharUtils.replaceCharVarcharWithString(declared).asNullable());
    List<Attribute> visible = new ArrayList<>(columns);
    visible.removeIf(above -> above.name().equalsIgnoreCase("value"));
    visible.add(value);
    Fragments fragments = new Fragments(spark, clock, visible, problems);
    Optional<Expression> computed = column.sql().flatMap(fragments::expression);
    typesKnown &= computed.isPresent() == column.sql().isPresent();
    Expression expression = computed.orElse(value);
    if (column.name().toLowerCase(Locale.ROOT).startsWith("_sluice_")) {
      problems.add(column.origin(), "column names that start with _sluice_ are reserved.");
    }
    String blame = column.name();
    Expression input = new BoundReference(inputs.size(), value.dataType(), true);
    if (expression.references().contains(value)) {
      blame = addInput(column, declared).label();
    } else if (!column.fields().isEmpty()) {
      problems.add(column.origin(), "the column has a field, but its sql does not use \"value\".");
    } else if (!fragments.usesClock()) {
      derivedFrom.put(
          column.name(),
          Seqs.list(expression.references().toSeq()).stream().map(Attribute::name).toList());
    }
    DataType stored = Layout.stored(expression.dataType());
    Expression inlined =
        replaceColumns(
            expression,
            used -> used.equals(value) ? input : outputs.get(columns.indexOf(used)).expression());
    outputs.add(new StagingPlan.Output(blame, SurrogateKey.cast(inlined, stored)));
    columns.add(Fragments.attribute(column.name(), stored));
  }

  private StagingPlan.Input addInput(StagedColumn column, DataType type) {
    Cast cast = new TextCast(Integer.MAX_VALUE);
    Casts casts = Casts.of(column, clock.zone());
    try {
      cast = casts.to(type);
    } catch (IllegalArgumentException e) {
      problems.add(column.origin(), String.valueOf(e.getMessage()));
    }
    if (typesKnown
        && !type.existsRecursively(DatetimeType.class::isInstance)
        && (!column.formats().isEmpty() || column.timeZone().isPresent())) {
      problems.add(
          column.origin(),
          "\"format\" and \"time-zone\" need a date or timestamp type, but the column's is "
              + type.simpleString()
              + ".");
    }
    if (typesKnown
        && !type.existsRecursively(NumericType.class::isInstance)
        && (column.decimalMark().isPresent() || column.unit().isPresent())) {
      problems.add(
          column.origin(),
          "\"decimal-mark\" and \"unit\" need a numeric type, but the column's is "
              + type.simpleString()
              + ".");
    }
    inputs.add(
        new StagingPlan.Input(
            column.fields().isEmpty() ? List.of(FieldPath.of(column.name())) : column.fields(),
            type,
            column.optional(),
            cast,
            casts.numbers()));
    return inputs.get(inputs.size() - 1);
  }

  private DataType type(Located type) {
    try {
      return SqlErrors.declared(() -> new CatalystSqlParser().parseDataType(type.text()));
    } catch (AnalysisException e) {
      if (type.text().matches("\\w+")) {
        problems.unknown("type", type, TYPES);
      } else {
        problems.add(
            type.origin(), "invalid type \"" + type.text() + "\": " + SqlErrors.message(e));
      }
      typesKnown = false;
      return DataTypes.StringType;
    }
  }

  private StagingPlan finish(Job job, Staging staging) {
    Fragments fragments = new Fragments(spark, clock, columns, problems);
    StructType schema =
        staging
            .surrogateKey()
            .map(name -> new StructType().add(name.text(), DataTypes.StringType))
            .orElse(new StructType());
    int first = schema.size();
    for (Attribute column : columns) {
      schema = schema.add(column.name(), column.dataType());
    }
    Layout layout =
        Layout.of(
            schema.add(Layout.FILE, DataTypes.IntegerType).add(Layout.ROW, DataTypes.LongType),
            job,
            fragments);
    UnaryOperator<Expression> bind =
        expression ->
            replaceColumns(
                expression,
                used -> new BoundReference(first + columns.indexOf(used), used.dataType(), true));

    List<Attribute> key = fragments.columns(staging.key());
    key.stream()
        .filter(column -> !SurrogateKey.supports(column.dataType()))
        .forEach(column ->
            problems.add(
                staging.key().get(0).origin(),
                "\""
                    + column.name()
                    + "\" cannot be part of a key: its type is "
                    + column.dataType().simpleString()
                    + "."));
    List<String> keyNames = key.stream().map(Attribute::name).toList();
    boolean fixed = layout.partitionBy().stream().allMatch(column -> followsFrom(column, keyNames));
    List<List<String>> fixing = new ArrayList<>(List.of(layout.partitionBy()));
    if (fixed && !key.isEmpty()) {
      fixing.add(keyNames);
      staging.surrogateKey().ifPresent(name -> fixing.add(List.of(name.text())));
    }
    return new StagingPlan(
        layout,
        List.copyOf(inputs),
        List.copyOf(outputs),
        staging.where().flatMap(fragments::condition).map(bind).orElse(null),
        keyNames,
        staging.surrogateKey().isPresent() && !key.isEmpty()
            ? bind.apply(SurrogateKey.of(key))
            : null,
        staging.orderBy().stream()
            .flatMap(order -> sortOrder(order, fragments, bind).stream())
            .toList(),
        fixed,
        List.copyOf(fixing),
        List.of());
  }

  private boolean followsFrom(String column, List<String> key) {
    List<String> sources = derivedFrom.get(column);
    return key.contains(column)
        || (sources != null
            && !sources.contains(column)
            && sources.stream().allMatch(source -> followsFrom(source, key)));
  }

  private Optional<SortOrder> sortOrder(
      Located order, Fragments fragments, UnaryOperator<Expression> bind) {
    Matcher parts = ORDER.matcher(order.text());
    Located sql = new Located(parts.matches() ? parts.group(1) : order.text(), order.origin());
    Optional<Expression> value =
        columns.stream()
            .filter(column -> column.name().equalsIgnoreCase(sql.text()))
            .findFirst()
            .map(Expression.class::cast)
            .or(() -> fragments.expression(sql));
    if (value.isPresent() && !RowOrdering.isOrderable(value.get().dataType())) {
      problems.add(
          order.origin(),
          "rows cannot be ordered by a " + value.get().dataType().simpleString() + ".");
    }
    return value.map(expression ->
        new SortOrder(
            bind.apply(expression),
            "desc".equalsIgnoreCase(parts.group(2)) ? Descending$.MODULE$ : Ascending$.MODULE$,
            "first".equalsIgnoreCase(parts.group(3)) ? NullsFirst$.MODULE$ : NullsLast$.MODULE$,
            Seqs.of(List.<Expression>of())));
  }

  private static Expression replaceColumns(
      Expression expression, Function<Attribute, Expression> replacement) {
    return expression.transformUp(
        Trees.rule(
            node -> node instanceof AttributeReference column ? replacement.apply(column) : node));
  }
}
