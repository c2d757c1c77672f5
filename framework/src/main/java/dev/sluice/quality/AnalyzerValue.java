package dev.sluice.quality;

import static java.util.stream.Collectors.joining;

import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.transform.Fragments;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/** The value of one of Deequ's analyzers lies between two bounds. */
record AnalyzerValue(
    Optional<Analyzers.Spec> analyzer, List<Located> inputs, String setting, Bounds bounds)
    implements Kind {
  static AnalyzerValue read(Section section) {
    section.require("analyzer");
    Optional<Analyzers.Spec> analyzer = section.parsed("analyzer", Analyzers::named);
    List<Located> inputs =
        inputs(analyzer.map(Analyzers.Spec::input).orElse(Analyzers.Input.VALUES), section);
    Optional<String> setting =
        switch (analyzer.map(Analyzers.Spec::setting).orElse("")) {
          case "regex" -> Matches.readRegex(section);
          case "quantile" -> {
            section.require("quantile");
            yield section.parsed(
                "quantile",
                text -> {
                  if (!text.matches("0(\\.\\d+)?|1(\\.0+)?")) {
                    throw new IllegalArgumentException(
                        "expected a number from 0 to 1, found \"" + text + "\"");
                  }
                  return text;
                });
          }
          default -> Optional.empty();
        };
    return new AnalyzerValue(analyzer, inputs, setting.orElse(""), Bounds.read(section));
  }

  private static List<Located> inputs(Analyzers.Input input, Section section) {
    return switch (input) {
      case NOTHING -> List.of();
      case CONDITION -> {
        section.require("sql");
        yield section.located("sql").stream().toList();
      }
      case NUMBER, TEXT, VALUE -> Check.column(section).stream().toList();
      case VALUES -> Check.columns(section);
      case TWO_NUMBERS, TWO_VALUES -> {
        List<Located> columns = Check.columns(section);
        if (columns.size() != 2) {
          section.problem("columns", "the analyzer takes two columns.");
        }
        yield columns;
      }
    };
  }

  @Override
  public String subject() {
    return (analyzer.map(Analyzers.Spec::name).orElse("") + " " + setting).strip()
        + Located.texts(inputs).stream().map(input -> " " + input).collect(joining(","));
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return analyzer.map(spec ->
        new Computed(
            this,
            spec,
            inputs.stream().flatMap(input -> value(spec.input(), input, table).stream()).toList()));
  }

  private static Optional<Column> value(Analyzers.Input input, Located name, Fragments table) {
    if (input == Analyzers.Input.CONDITION) {
      return table
          .condition(name)
          .map(condition -> functions.coalesce(Fragments.unbound(condition), functions.lit(true)));
    }
    return table
        .column(name)
        .map(column -> {
          Column value = Fragments.named(column.name());
          DataType type = column.dataType();
          if (input != Analyzers.Input.NUMBER && input != Analyzers.Input.TWO_NUMBERS) {
            return input == Analyzers.Input.TEXT || !(type instanceof AtomicType)
                ? value.cast(DataTypes.StringType)
                : value;
          }
          if (!(type instanceof NumericType || type instanceof StringType)) {
            table.problem(
                name.origin(),
                "the analyzer needs a number, but the type of "
                    + column.name()
                    + " is "
                    + type.simpleString()
                    + ".");
          }
          // Outside ANSI mode, a sum of longs would wrap.
          return type instanceof DecimalType
              ? value
              : value.cast(
                  type instanceof IntegralType
                      ? DataTypes.createDecimalType(20, 0)
                      : DataTypes.DoubleType);
        });
  }

  private record Computed(AnalyzerValue check, Analyzers.Spec spec, List<Column> values)
      implements Probe.Scan {
    @Override
    public String expected() {
      return check.bounds().toString();
    }

    @Override
    public Supplier<Finding> ask(Metrics metrics, Optional<Column> where, GatedTable table) {
      Column kept = where.orElse(functions.lit(true));
      // Not every analyzer takes a filter, so the values that it drops are made NULL as well.
      Analyzers.Arguments arguments =
          new Analyzers.Arguments(
              values.stream().map(value -> metrics.name(functions.when(kept, value))).toList(),
              Option.apply(metrics.name(kept)),
              check.setting());
      Supplier<Optional<Double>> result = metrics.ask(spec.build().apply(arguments));
      return () ->
          result
              .get()
              .map(value ->
                  Finding.whole(
                          check.bounds().brokenBy(value).isEmpty(),
                          "found " + Finding.number(value))
                      .with(
                          where.isEmpty()
                              ? List.of(Measurement.of(check.subject(), "", value))
                              : List.of()))
              .orElse(Finding.whole(false, "there were no values to measure"));
    }
  }
}
