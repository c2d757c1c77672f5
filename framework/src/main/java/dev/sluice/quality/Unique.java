package dev.sluice.quality;

import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.quality.GatedTable.Reach;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Repeats;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.functions;

/** No two rows agree in all of the columns. A row in which they are all NULL is not judged. */
record Unique(List<Located> columns) implements Kind {
  static Unique read(Section section) {
    return new Unique(Check.columns(section));
  }

  @Override
  public List<String> key() {
    return Located.texts(columns);
  }

  @Override
  public String subject() {
    return String.join(", ", Located.texts(columns));
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    List<Attribute> found = table.columns(columns);
    if (found.stream().anyMatch(column -> !RowOrdering.isOrderable(column.dataType()))) {
      table.problem(
          columns.get(0).origin(),
          "maps cannot be compared, so they cannot be checked for being unique.");
    }
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(new Groups(found.stream().map(Attribute::name).toList()));
  }

  private record Groups(List<String> columns) implements Probe.Own {
    @Override
    public Reach reach(GatedTable table, boolean passedBefore) {
      return passedBefore && table.fixingColumns().stream().anyMatch(columns::containsAll)
          ? Reach.PARTITIONS
          : Reach.WHOLE;
    }

    @Override
    public String expected() {
      return "each value once";
    }

    @Override
    public Supplier<Finding> prepare(Dataset<Row> rows, GatedTable table) {
      return () -> measure(rows, table.count().orElse(0L));
    }

    @Override
    public boolean hasUserSql() {
      return false;
    }

    private Finding measure(Dataset<Row> all, long estimatedRows) {
      Column[] values = columns.stream().map(Fragments::named).toArray(Column[]::new);
      Dataset<Row> rows =
          all.where(Arrays.stream(values).map(Column::isNotNull).reduce(Column::or).orElseThrow());
      Supplier<Dataset<Row>> shared =
          () ->
              rows.withColumn(
                      "_sluice_copies",
                      functions
                          .count("*")
                          .over(org.apache.spark.sql.expressions.Window.partitionBy(values)))
                  .where(functions.col("_sluice_copies").gt(1))
                  .drop("_sluice_copies");
      // Equal hashes prove nothing, so the values themselves are then compared.
      boolean distinct = Repeats.ofHashes(rows, values, estimatedRows) == 0;
      return Finding.rows(distinct ? 0 : Metrics.size(shared.get()), rows::count, shared);
    }
  }
}
