package dev.sluice.quality;

import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.project.TableName;
import dev.sluice.transform.Fragments;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of this table equals one of another. Their difference, rounded up, is what fails.
 */
record Reconcile(Optional<Located> sql, Optional<Located> table, Optional<Located> toSql)
    implements Kind, Probe.Own {
  /** Sums of floating-point numbers depend on the order in which they are added. */
  private static final BigDecimal FLOATING_NOISE = new BigDecimal("1e-9");

  static Reconcile read(Section section) {
    section.require("sql", "to");
    Optional<Located> sql = section.located("sql");
    return new Reconcile(sql, section.located("to"), section.located("to-sql").or(() -> sql));
  }

  @Override
  public String subject() {
    return sql.map(Located::text).orElse("");
  }

  @Override
  public Optional<Probe> bind(Fragments own) {
    return sql.flatMap(present -> table).map(present -> this);
  }

  @Override
  public String expected() {
    return subject()
        + " to equal "
        + toSql.orElseThrow().text()
        + " of "
        + table.orElseThrow().text();
  }

  @Override
  public Supplier<Finding> prepare(Dataset<Row> rows, GatedTable gated) {
    Dataset<Row> own = Aggregates.of(rows, List.of(), List.of(sql.orElseThrow()), gated.clock());
    Dataset<Row> other =
        Aggregates.of(
            gated.table(TableName.parse(table.orElseThrow().text()).orElseThrow()),
            List.of(),
            List.of(toSql.orElseThrow()),
            gated.clock());
    return () -> compare(own.first().get(0), other.first().get(0));
  }

  private Finding compare(@Nullable Object own, @Nullable Object other) {
    Optional<BigDecimal> found = number(own);
    Optional<BigDecimal> wanted = number(other);
    if (found.isEmpty() || wanted.isEmpty()) {
      // Such values may be taken from a row, so they are not shown.
      boolean same = Objects.deepEquals(own, other);
      return Finding.whole(
          same,
          same
              ? "they are equal"
              : own == null || other == null ? "one of them is NULL" : "they differ");
    }
    BigDecimal difference = found.get().subtract(wanted.get()).abs();
    boolean floating =
        Stream.of(own, other).anyMatch(value -> value instanceof Double || value instanceof Float);
    boolean noise =
        floating && difference.compareTo(wanted.get().abs().multiply(FLOATING_NOISE)) <= 0;
    return Finding.apart(
        new Finding.Gap(noise ? BigDecimal.ZERO : difference, wanted.get().abs()),
        "found " + found.get().toPlainString() + " against " + wanted.get().toPlainString());
  }

  private static Optional<BigDecimal> number(@Nullable Object value) {
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? Optional.of(new BigDecimal(number.toString()))
        : Optional.empty();
  }
}
