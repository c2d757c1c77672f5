package dev.sluice.quality;

import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.transform.Fragments;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.functions;

/** Every value of the column is one of a list. */
record AcceptedValues(Optional<Located> column, List<Located> values)
    implements Kind.OfColumn, Kind.RowWise {
  static AcceptedValues read(Section section) {
    List<Located> values = section.list("values");
    if (values.isEmpty()) {
      section.problem("values", "the check needs at least one of \"values\".");
    }
    return new AcceptedValues(Check.column(section), values);
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return column
        .flatMap(table::column)
        .map(found ->
            new Probe.PerRow(
                "one of " + String.join(", ", Located.texts(values)),
                List.of(found.name()),
                functions.not(
                    Fragments.named(found.name())
                        .isin(
                            values.stream()
                                .flatMap(value -> Constants.forColumn(found, value, table).stream())
                                .toArray()))));
  }
}
