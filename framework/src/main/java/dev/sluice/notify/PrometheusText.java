package dev.sluice.notify;

import dev.sluice.project.Spelling;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/**
 * A run in Prometheus's text format, for the node exporter's textfile collector. Each table has
 * files of its own, so a run leaves the series of the tables that it did not select as they are.
 */
final class PrometheusText {
  /** The collector refuses a family whose help differs between files. */
  private enum Gauge {
    RUN_STATUS("1 for the status of the last run, else 0."),
    RUN_END_TIMESTAMP_SECONDS("When the last run ended."),
    RUN_DURATION_SECONDS("How long the last run took."),
    JOB_STATUS("1 for the status of the job in its last run, else 0."),
    JOB_END_TIMESTAMP_SECONDS("When the last run that selected the job ended."),
    JOB_DURATION_SECONDS("How long the job took in its last run."),
    JOB_ROWS("What became of the rows in the last run of the job."),
    CHECK_STATUS("1 for the last verdict on the check, else 0."),
    CHECK_FAILING_ROWS("How many rows offended when the check was last judged."),
    TABLE_METRIC("The last value of a metric of the table.");

    private final String help;

    Gauge(String help) {
      this.help = help;
    }
  }

  private final String labels;
  private final Map<Gauge, Map<String, Double>> series = new EnumMap<>(Gauge.class);

  private PrometheusText(String labels) {
    this.labels = labels;
  }

  /** The text of each file that the run replaces, by its name. */
  static Map<String, String> files(Invocation invocation, Instant start, RunReport report) {
    String labels =
        label("project", invocation.project())
            + label("environment", invocation.environment().orElse(""))
            + label("command", invocation.command());
    double end = start.plus(report.time()).toEpochMilli() / 1000.0;
    Map<String, String> files = new LinkedHashMap<>();
    for (JobReport job : report.jobs()) {
      String name = invocation.fileName() + "." + job.name();
      // "job" is Prometheus's own label, for the scrape.
      String table = labels + label("table", job.name().toString());
      files.put(name + ".prom", new PrometheusText(table).job(job, end));
      // A run that measured nothing must not erase what is known of the table.
      if (job.status() == JobReport.Status.WRITTEN
          || !job.checks().isEmpty()
          || !job.metrics().isEmpty()) {
        files.put(name + ".quality.prom", new PrometheusText(table).quality(job));
      }
    }
    files.put(invocation.fileName() + ".prom", new PrometheusText(labels).run(report, end));
    return files;
  }

  private String run(RunReport report, double end) {
    status(Gauge.RUN_STATUS, "", report.status());
    add(Gauge.RUN_END_TIMESTAMP_SECONDS, "", end);
    add(Gauge.RUN_DURATION_SECONDS, "", report.time().toMillis() / 1000.0);
    return text();
  }

  private String job(JobReport job, double end) {
    status(Gauge.JOB_STATUS, "", job.status());
    add(Gauge.JOB_END_TIMESTAMP_SECONDS, "", end);
    add(Gauge.JOB_DURATION_SECONDS, "", job.time().toMillis() / 1000.0);
    job.rows()
        .byName()
        .forEach((kind, rows) -> add(Gauge.JOB_ROWS, label("kind", kind), rows.doubleValue()));
    return text();
  }

  private String quality(JobReport job) {
    for (CheckResult check : job.checks()) {
      status(Gauge.CHECK_STATUS, label("check", check.name()), check.status());
      add(Gauge.CHECK_FAILING_ROWS, label("check", check.name()), (double) check.failing());
    }
    job.metrics().forEach((name, value) -> add(Gauge.TABLE_METRIC, label("metric", name), value));
    return text();
  }

  private void status(Gauge gauge, String more, Enum<?> actual) {
    for (Enum<?> status : actual.getDeclaringClass().getEnumConstants()) {
      add(gauge, more + label("status", Spelling.of(status)), status == actual ? 1 : 0);
    }
  }

  /** Two checks may share a name, and a series that is given twice spoils the scrape. */
  private void add(Gauge gauge, String more, double value) {
    series
        .computeIfAbsent(gauge, absent -> new TreeMap<>())
        .merge(StringUtils.removeEnd(labels + more, ","), value, Math::max);
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    series.forEach((gauge, values) -> {
      String name = "sluice_" + gauge.name().toLowerCase(Locale.ROOT);
      text.append("# HELP " + name + " " + gauge.help + "\n# TYPE " + name + " gauge\n");
      values.forEach((key, value) -> text.append(name + "{" + key + "} " + number(value) + "\n"));
    });
    return text.toString();
  }

  private static String label(String name, String value) {
    return name
        + "=\""
        + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
        + "\",";
  }

  private static String number(double value) {
    if (Double.isFinite(value)) {
      return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
    return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
  }
}
