package dev.sluice.quality;

import com.amazon.deequ.analyzers.Maximum;
import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.project.Span;
import dev.sluice.quality.GatedTable.Reach;
import dev.sluice.transform.Fragments;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import scala.Option;

/** The latest time in the column is no older than a limit. */
record Freshness(Optional<Located> column, Optional<Span> maxAge) implements Kind.OfColumn {
  static Freshness read(Section section) {
    section.require("max-age");
    return new Freshness(Check.column(section), section.parsed("max-age", Span::parse));
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return column
        .flatMap(name -> Readings.time(name, table))
        .flatMap(time -> maxAge.map(limit -> new Latest(time, limit)));
  }

  private record Latest(Column time, Span limit) implements Probe.Scan {
    @Override
    public String expected() {
      return "a row at most " + limit + " old";
    }

    @Override
    public Reach reach(GatedTable table, boolean passedBefore) {
      return table.isNew() ? Reach.WRITTEN : Reach.WHOLE;
    }

    @Override
    public boolean mayPassOnMore() {
      return true;
    }

    @Override
    public Supplier<Finding> ask(Metrics metrics, Optional<Column> where, GatedTable table) {
      // Deequ has no maximum of times.
      Column millis =
          functions.unix_millis(where.map(filter -> functions.when(filter, time)).orElse(time));
      Supplier<Optional<Double>> latest =
          metrics.ask(new Maximum(metrics.name(millis), Option.empty(), Option.empty()));
      return () ->
          latest
              .get()
              .map(value ->
                  Span.between(Instant.ofEpochMilli(value.longValue()), table.clock().now()))
              .map(age -> Finding.whole(!age.exceeds(limit), "the newest found is " + age + " old"))
              .orElse(Finding.whole(false, "there are no rows with a time"));
    }
  }
}
