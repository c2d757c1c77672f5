package dev.sluice.quality;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.project.Located;
import dev.sluice.project.Mistake;
import dev.sluice.project.Section;
import dev.sluice.quality.GatedTable.Reach;
import dev.sluice.transform.Fragments;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A metric follows its {@linkplain MetricPast history}. */
record Anomalies(Optional<Located> metric, Optional<Located> filter, Optional<Detector> detector)
    implements Kind, Probe.Own {
  private static final int LONGEST_SERIES = 400;
  private static final int ANOMALIES_NAMED = 3;
  private static final Set<String> FACTS =
      Set.of(Measurement.ROWS, Measurement.RAW_BYTES, Measurement.DURATION);

  static Anomalies read(Section section) {
    section.require("metric", "strategy");
    return new Anomalies(
        section.located("metric"),
        section.located("where"),
        section.choice("strategy", Detector.STRATEGIES).map(reader -> reader.apply(section)));
  }

  @Override
  public String subject() {
    return metric
        .map(Located::text)
        .map(text -> text.equals("raw-bytes") ? Measurement.RAW_BYTES : text)
        .orElse("");
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return metric.flatMap(present -> detector).map(present -> this);
  }

  @Override
  public String expected() {
    return detector.orElseThrow().expected();
  }

  @Override
  public Reach reach(GatedTable table, boolean passedBefore) {
    return table.isNew() ? Reach.PARTITIONS : Reach.WHOLE;
  }

  @Override
  public Supplier<Finding> prepare(Dataset<Row> rows, GatedTable table) {
    boolean counted = subject().equals(Measurement.ROWS);
    if (FACTS.contains(subject()) && !counted && (filter.isPresent() || !table.isWritten())) {
      throw new Mistake(
          metric.orElseThrow().origin(),
          metric.orElseThrow().text()
              + " is measured of a whole write, so it needs a job that writes a table, and takes no"
              + " \"where\".");
    }
    if (FACTS.contains(subject())
        && !(counted && (filter.isPresent() || table.count().isEmpty() || !table.isNew()))) {
      return () ->
          judge(
              subject(),
              table.facts().stream().filter(fact -> fact.metric().equals(subject())).toList(),
              table);
    }
    Supplier<List<Measurement>> values =
        Aggregates.prepare(
            List.of(
                counted
                    ? new Located("count(*)", metric.orElseThrow().origin())
                    : metric.orElseThrow()),
            rows,
            table);
    String name = subject() + filter.map(where -> " where " + where.text()).orElse("");
    return () -> {
      List<Measurement> found =
          values.get().stream()
              .map(value -> Measurement.of(name, value.partition(), value.value()))
              .toList();
      Set<String> present = found.stream().map(Measurement::partition).collect(toSet());
      // A partition that was emptied, or whose metric became NULL, has fallen to nothing.
      Stream<Measurement> gone =
          table.facts().stream()
              .filter(fact ->
                  filter.isEmpty()
                      && fact.metric().equals(Measurement.ROWS)
                      && !present.contains(fact.partition()))
              .map(fact -> Measurement.of(name, fact.partition(), 0));
      Finding finding = judge(name, Stream.concat(found.stream(), gone).toList(), table);
      return finding.with(
          finding.measurements().stream()
              .filter(value -> value.anomaly() || present.contains(value.partition()))
              .toList());
    };
  }

  private Finding judge(String name, List<Measurement> values, GatedTable table) {
    MetricPast past = new MetricPast(table, name);
    List<Measurement> marked = new ArrayList<>();
    List<String> anomalies = new ArrayList<>();
    int judged = 0;
    int unjudged = 0;
    for (Measurement value :
        values.stream().sorted(Comparator.comparing(Measurement::partition)).toList()) {
      boolean anomaly = false;
      // What was committed has been judged.
      if (!past.holds(value)) {
        Optional<List<Double>> series = past.seriesUpTo(value, detector.orElseThrow().history());
        judged += series.isPresent() ? 1 : 0;
        unjudged += series.isPresent() ? 0 : 1;
        Optional<String> odd =
            series.filter(this::endsInAnomaly).map(points -> words(value, points));
        odd.ifPresent(anomalies::add);
        anomaly = odd.isPresent();
      }
      if (!anomaly) {
        past.accept(value);
      }
      marked.add(anomaly ? value.flagged() : value);
    }
    int total = judged;
    return Finding.counted(anomalies.size(), () -> total, found(anomalies, judged, unjudged))
        .with(marked);
  }

  private boolean endsInAnomaly(List<Double> series) {
    Detector strategy = detector.orElseThrow();
    int longest = Math.max(LONGEST_SERIES, strategy.history() + 1);
    return !Double.isFinite(series.get(series.size() - 1))
        || strategy
            .isAnomaly()
            .test(series.subList(Math.max(0, series.size() - longest), series.size()));
  }

  private static String words(Measurement value, List<Double> series) {
    return Finding.number(value.value())
        + " after "
        + Finding.number(series.get(series.size() - 2))
        + (value.partition().isEmpty() ? "" : " in " + value.partition());
  }

  private String found(List<String> anomalies, int judged, int unjudged) {
    if (!anomalies.isEmpty()) {
      return "found "
          + anomalies.stream().limit(ANOMALIES_NAMED).collect(joining(", "))
          + (anomalies.size() > ANOMALIES_NAMED ? ", …" : "");
    }
    if (unjudged > 0) {
      return "there is too little history"
          + (judged > 0 ? " for some partitions" : "")
          + " (it takes "
          + detector.orElseThrow().history()
          + " earlier)";
    }
    return judged > 0 ? "nothing stands out" : "there is no new value";
  }
}
