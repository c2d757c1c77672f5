package dev.sluice.quality;

import dev.sluice.plan.Seqs;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.transform.Fragments;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.functions;

/** An SQL condition is not false for any row. */
record Rule(Optional<Located> sql) implements Kind.RowWise {
  static Rule read(Section section) {
    section.require("sql");
    return new Rule(section.located("sql"));
  }

  @Override
  public String subject() {
    return sql.map(Located::text).orElse("");
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return sql.flatMap(table::condition)
        .map(condition ->
            new Probe.PerRow(
                subject(),
                Seqs.list(condition.references().toSeq()).stream().map(Attribute::name).toList(),
                functions.not(Fragments.unbound(condition))));
  }
}
