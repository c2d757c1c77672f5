package dev.sluice.quality;

import static java.util.stream.Collectors.joining;

import com.amazon.deequ.anomalydetection.AbsoluteChangeStrategy;
import com.amazon.deequ.anomalydetection.Anomaly;
import com.amazon.deequ.anomalydetection.AnomalyDetectionStrategy;
import com.amazon.deequ.anomalydetection.OnlineNormalStrategy;
import com.amazon.deequ.anomalydetection.seasonal.HoltWinters;
import dev.sluice.plan.Seqs;
import dev.sluice.project.Allowance;
import dev.sluice.project.Section;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import scala.Option;
import scala.Tuple2;

/**
 * One of Deequ's anomaly strategies, with its limits.
 *
 * @param history how many earlier values it needs
 * @param isAnomaly judges the last value of a series
 */
record Detector(
    String expected, int history, java.util.function.Predicate<List<Double>> isAnomaly) {
  static final Map<String, Function<Section, Detector>> STRATEGIES =
      Map.of(
          "rate-of-change",
          Detector::change,
          "online-normal",
          Detector::normal,
          "seasonal",
          Detector::seasonal);

  private static final Pattern FORECAST = Pattern.compile("Forecasted (\\S+) ");

  /** Its matrix library warns that it has no native code, which these few values do not need. */
  private static final java.util.logging.Logger NETLIB =
      java.util.logging.Logger.getLogger("dev.ludovic.netlib");

  private static Detector change(Section section) {
    Optional<Allowance> up = section.parsed("max-increase", Allowance::parseAmount);
    Optional<Allowance> down = section.parsed("max-decrease", Allowance::parseAmount);
    if (!section.has("max-increase") && !section.has("max-decrease")) {
      section.problem("strategy", "the strategy needs \"max-increase\", \"max-decrease\" or both.");
    }
    return new Detector(
        Stream.of(
                up.map(limit -> "a rise of at most " + limit),
                down.map(limit -> "a fall of at most " + limit))
            .flatMap(Optional::stream)
            .collect(joining(" and ")),
        1,
        series -> {
          // A share is one of the value before, whatever its sign, and also if that is 0.
          double before = Math.abs(series.get(series.size() - 2));
          return !detect(
                  new AbsoluteChangeStrategy(
                      Option.apply(
                          -down.map(limit -> limit.of(before)).orElse(Double.POSITIVE_INFINITY)),
                      Option.apply(
                          up.map(limit -> limit.of(before)).orElse(Double.POSITIVE_INFINITY)),
                      1),
                  series)
              .isEmpty();
        });
  }

  private static Detector normal(Section section) {
    double deviations =
        section.parsed("deviations", text -> Bounds.number(text).abs().doubleValue()).orElse(3.0);
    // Deequ counts the new value into the deviation, so among fewer values none can lie that far
    // out.
    return new Detector(
        "a value within " + Finding.number(deviations) + " standard deviations of the mean",
        Math.max(2, (int) (deviations * deviations) + 1),
        series ->
            !detect(
                    new OnlineNormalStrategy(
                        Option.apply(deviations), Option.apply(deviations), 0, true),
                    series)
                .isEmpty());
  }

  private static Detector seasonal(Section section) {
    int period = section.count("period").orElse(7);
    if (period < 2) {
      section.problem("period", "a season has at least 2 values.");
    }
    // After a regular past, Deequ takes the least difference from its forecast for an anomaly.
    Allowance margin =
        section
            .parsed("margin", Allowance::parseAmount)
            .orElse(new Allowance(BigDecimal.TEN, true));
    NETLIB.setLevel(java.util.logging.Level.OFF);
    return new Detector(
        "a value near the forecast for a season of " + period,
        2 * period,
        series ->
            detect(new HoltWinters(period), series).stream()
                .anyMatch(anomaly -> {
                  Matcher text = FORECAST.matcher(anomaly.detail().get());
                  double forecast =
                      Double.parseDouble(text.results().findFirst().orElseThrow().group(1));
                  return Math.abs(series.get(series.size() - 1) - forecast)
                      > margin.of(Math.abs(forecast));
                }));
  }

  private static List<Anomaly> detect(AnomalyDetectionStrategy strategy, List<Double> series) {
    // HoltWinters prints its parameters.
    return scala.Console.withOut(
        OutputStream.nullOutputStream(),
        () ->
            Seqs.list(
                    strategy.detect(
                        Seqs.<Object>of(series).toVector(),
                        new Tuple2<>(series.size() - 1, series.size())))
                .stream()
                .map(Tuple2::_2)
                .toList());
  }
}
