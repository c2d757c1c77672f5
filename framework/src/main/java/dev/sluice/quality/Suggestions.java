package dev.sluice.quality;

import static java.util.stream.Collectors.joining;

import com.amazon.deequ.analyzers.Uniqueness;
import com.amazon.deequ.profiles.ColumnProfile;
import com.amazon.deequ.suggestions.rules.CategoricalRangeRule;
import com.amazon.deequ.suggestions.rules.CompleteIfCompleteRule;
import com.amazon.deequ.suggestions.rules.ConstraintRule;
import com.amazon.deequ.suggestions.rules.NonNegativeNumbersRule;
import com.amazon.deequ.suggestions.rules.UniqueIfApproximatelyUniqueRule;
import dev.sluice.plan.Seqs;
import dev.sluice.project.Hocon;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;

/**
 * Words what Deequ's rules suggest for a column as checks. The rules go by estimates, so each guess
 * is counted out, and only a check that passes today is offered.
 */
record Suggestions(ProfiledColumn column, Metrics metrics) {
  private static final int LONGEST_LIST = 12;
  private static final int MOST_PERCENT_NULL = 20;

  /** Asks for the counts. The result reads them. */
  Supplier<List<String>> ask() {
    List<Supplier<Optional<String>>> checks =
        List.of(this::notNull, unique(), this::acceptedValues, nonNegative());
    return () -> checks.stream().flatMap(check -> check.get().stream()).toList();
  }

  private Optional<String> notNull() {
    if (applies(new CompleteIfCompleteRule())) {
      return Optional.of(check("not-null", ""));
    }
    // Twice today's share leaves room for chance.
    long percent = (long) Math.ceil(200.0 * column.nulls() / column.rows());
    return Optional.of(check("not-null", ", tolerate = \"" + percent + "%\""))
        .filter(text -> percent <= MOST_PERCENT_NULL);
  }

  private Supplier<Optional<String>> unique() {
    DataType type = column.field().dataType();
    if (column.rows() < 2
        || !(column.isText() || type instanceof IntegralType || type instanceof DatetimeType)
        || !applies(new UniqueIfApproximatelyUniqueRule())) {
      return Optional::empty;
    }
    Supplier<Optional<Double>> share =
        metrics.ask(
            new Uniqueness(
                Seqs.of(List.of(metrics.name(column.value()))), Option.empty(), Option.empty()));
    return () -> share.get().filter(found -> found == 1).map(found -> check("unique", ""));
  }

  private Optional<String> acceptedValues() {
    return column
        .values()
        .filter(values -> column.isText() && !values.isEmpty() && values.size() <= LONGEST_LIST)
        .filter(values -> applies(new CategoricalRangeRule(order -> order)))
        .map(values ->
            values.stream()
                .map(Profile.Bar::label)
                .sorted()
                .map(Hocon::value)
                .collect(joining(", ")))
        .map(values -> check("accepted-values", ", values = [" + values + "]"));
  }

  private Supplier<Optional<String>> nonNegative() {
    if (!column.isNumeric() || !applies(new NonNegativeNumbersRule())) {
      return Optional::empty;
    }
    LongSupplier fine =
        metrics.count(column.position().geq(0).and(functions.not(column.position().isNaN())));
    return () ->
        Optional.of(check("range", ", min = 0"))
            .filter(text -> fine.getAsLong() == column.rows() - column.nulls());
  }

  private boolean applies(ConstraintRule<ColumnProfile> rule) {
    return rule.shouldBeApplied(column.profile(), column.rows());
  }

  private String check(String kind, String keys) {
    return "{ check = " + kind + ", column = " + Hocon.value(column.field().name()) + keys + " }";
  }
}
