package dev.sluice.quality;

import dev.sluice.plan.ParsedQuery;
import dev.sluice.project.Section;
import dev.sluice.project.Sql;
import dev.sluice.project.TableName;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Queries;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A query returns no rows. */
record BadRows(Optional<Sql> query) implements Kind, Probe.Own {
  static BadRows read(Section section) {
    section.require("sql");
    return new BadRows(section.sql("sql"));
  }

  @Override
  public String subject() {
    return "";
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return query.map(present -> this);
  }

  @Override
  public String expected() {
    return "no rows from its query";
  }

  @Override
  public Supplier<Finding> prepare(Dataset<Row> rows, GatedTable table) {
    SparkSession spark = rows.sparkSession();
    ParsedQuery parsed = Queries.parse(query.orElseThrow(), spark.sessionState().conf());
    Dataset<Row> result =
        Queries.pinned(
            Queries.analyse(
                spark,
                parsed,
                reference -> {
                  TableName name = reference.table().orElseThrow();
                  return (name.equals(table.name()) ? table.visible(rows) : table.other(name))
                      .logicalPlan();
                }),
            table.clock());
    Set<String> taken = new HashSet<>();
    // The rows of a join can have two columns of one name.
    Dataset<Row> bad =
        result.toDF(
            IntStream.range(0, result.columns().length)
                .mapToObj(i ->
                    result.columns()[i]
                        + (taken.add(result.columns()[i].toLowerCase(Locale.ROOT))
                            ? ""
                            : "_" + (i + 1)))
                .toArray(String[]::new));
    return () -> {
      long failing = Metrics.size(bad);
      return Finding.counted(failing, rows::count, String.format(Locale.ROOT, "found %,d", failing))
          .showing(() -> bad);
    };
  }
}
