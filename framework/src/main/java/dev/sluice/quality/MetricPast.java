package dev.sluice.quality;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DatetimeType;

/**
 * The earlier values of one metric, as series. In a table that is partitioned by time, the
 * partitions that agree in the other columns form one. Otherwise each partition's versions do.
 */
final class MetricPast {
  private final Optional<Pattern> time;
  private final boolean writing;
  private final Map<String, NavigableMap<String, Double>> committed = new HashMap<>();

  /** Those, and the values of this write that did not stand out. */
  private final Map<String, NavigableMap<String, Double>> accepted = new HashMap<>();

  /** A value's series, and its place there: its partition's time, or else the end. */
  private record Place(String series, String order, boolean timed) {}

  MetricPast(GatedTable table, String metric) {
    this.time =
        table.layout().partitionBy().stream()
            .filter(
                column -> table.layout().schema().apply(column).dataType() instanceof DatetimeType)
            .findFirst()
            .map(column -> Pattern.compile("(?:^|/)" + Pattern.quote(column) + "=(\\d[^/]*)"));
    this.writing = table.isNew();
    table.baseline(metric).forEach(this::accept);
    accepted.forEach((series, points) -> committed.put(series, new TreeMap<>(points)));
  }

  /** Whether this very value was committed before. */
  boolean holds(Measurement value) {
    Place place = place(value);
    NavigableMap<String, Double> past = points(committed, place.series());
    return !past.isEmpty()
        && Objects.equals(
            place.timed() || writing ? past.get(place.order()) : past.lastEntry().getValue(),
            value.value());
  }

  /** The series that ends in the value, if so many points before it were committed. */
  Optional<List<Double>> seriesUpTo(Measurement value, int least) {
    Place place = place(value);
    if (points(committed, place.series()).headMap(place.order()).size() < least) {
      return Optional.empty();
    }
    List<Double> series =
        new ArrayList<>(points(accepted, place.series()).headMap(place.order()).values());
    series.add(value.value());
    return Optional.of(series);
  }

  void accept(Measurement value) {
    Place place = place(value);
    accepted
        .computeIfAbsent(place.series(), absent -> new TreeMap<>())
        .put(place.order(), value.value());
  }

  private Place place(Measurement value) {
    Optional<Matcher> found =
        time.map(pattern -> pattern.matcher(value.partition())).filter(Matcher::find);
    if (found.isPresent()) {
      String order = found.get().group(1);
      return new Place("at " + found.get().replaceFirst(""), order, true);
    }
    return new Place(
        value.partition(),
        String.format(Locale.ROOT, "%09d", points(accepted, value.partition()).size()),
        false);
  }

  private static NavigableMap<String, Double> points(
      Map<String, NavigableMap<String, Double>> all, String series) {
    return all.getOrDefault(series, Collections.emptyNavigableMap());
  }
}
