package dev.sluice.quality;

import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.project.TableName;
import dev.sluice.quality.GatedTable.Reach;
import dev.sluice.transform.Fragments;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Every value of the column occurs in a column of another table, or of this one. */
record References(Optional<Located> column, Optional<Located> to) implements Kind.OfColumn {
  static References read(Section section) {
    section.require("to");
    Optional<Located> to = section.located("to");
    Optional<Located> complete = to.filter(name -> name.text().matches("(?s)\\w+\\.\\w+\\..+"));
    if (!complete.equals(to)) {
      section.problem("to", "\"to\" names a column as zone.table.column.");
    }
    return new References(Check.column(section), complete);
  }

  @Override
  public Optional<Located> table() {
    return to.map(
        name -> new Located(name.text().replaceFirst("(?s)(\\w+\\.\\w+).*", "$1"), name.origin()));
  }

  @Override
  public Optional<Probe> bind(Fragments own) {
    return column
        .flatMap(own::column)
        .flatMap(found ->
            table()
                .flatMap(name -> TableName.parse(name.text()))
                .map(target ->
                    new Dangling(
                        List.of(found.name()),
                        target,
                        to.orElseThrow().text().split("\\.", 3)[2])));
  }

  private record Dangling(List<String> columns, TableName target, String key) implements Probe.Own {
    @Override
    public String expected() {
      return "a value of " + target + "." + key;
    }

    @Override
    public Reach reach(GatedTable table, boolean passedBefore) {
      return passedBefore && !target.equals(table.name()) ? Reach.WRITTEN : Reach.WHOLE;
    }

    @Override
    public Supplier<Finding> prepare(Dataset<Row> rows, GatedTable table) {
      Column value = Fragments.named(columns.get(0));
      Dataset<Row> dangling =
          rows.where(value.isNotNull())
              .join(
                  table.table(target).select(Fragments.named(key).as("_sluice_key")),
                  value.equalTo(functions.col("_sluice_key")),
                  "left_anti");
      return () -> Finding.rows(Metrics.size(dangling), rows::count, () -> dangling);
    }
  }
}
