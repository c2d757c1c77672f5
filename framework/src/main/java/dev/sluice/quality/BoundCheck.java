package dev.sluice.quality;

import dev.sluice.project.Allowance;
import dev.sluice.project.Check;
import dev.sluice.quality.GatedTable.Reach;
import dev.sluice.transform.Failures;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * A resolved check, which turns what its probe finds into a verdict.
 *
 * @param timeless the same rows always get the same verdict
 */
record BoundCheck(Check check, Probe probe, Optional<Column> where, boolean timeless) {
  private static final int SAMPLE_ROWS = 5;
  private static final int SAMPLE_COLUMNS = 8;

  record Verdict(
      CheckResult result, Optional<Dataset<Row>> offenders, List<Measurement> measurements) {}

  /** The rows that it judges. */
  Dataset<Row> rows(GatedTable table, Reach reach) {
    return where.map(table.rows(reach)::where).orElseGet(() -> table.rows(reach));
  }

  Verdict attempt(GatedTable table, Reach reach, Supplier<Finding> finding) {
    try {
      return verdict(finding.get(), table, reach);
    } catch (Exception e) {
      return new Verdict(
          result(
              table,
              CheckResult.Status.ERROR,
              0,
              "the check could not run: " + Failures.describe(e),
              List.of()),
          Optional.empty(),
          List.of());
    }
  }

  private Verdict verdict(Finding finding, GatedTable table, Reach reach) {
    String expected = "expected " + probe.expected() + "; ";
    long failing =
        finding.gap().filter(gap -> check.tolerate().allows(gap.size(), gap.whole())).isPresent()
            ? 0
            : finding.failing();
    if (failing == 0) {
      String found =
          finding
              .found()
              .orElseGet(() ->
                  reach == Reach.WHOLE
                          && (probe instanceof Probe.PerRow
                              ? finding.total().getAsLong() == 0
                              : table.count().equals(Optional.of(0L)))
                      ? "there were no rows to check"
                      : "no row differs");
      return new Verdict(
          result(table, CheckResult.Status.PASS, 0, expected + found, List.of()),
          Optional.empty(),
          finding.measurements());
    }
    long total =
        reach == Reach.WHOLE || finding.found().isPresent()
            ? finding.total().getAsLong()
            : table
                .count()
                .filter(all -> where.isEmpty())
                .orElseGet(() -> rows(table, Reach.WHOLE).count());
    String message =
        expected
            + finding
                .found()
                .orElse(String.format(Locale.ROOT, "%,d of %,d rows differ", failing, total))
            + (check.tolerate().equals(Allowance.NONE)
                ? ""
                : " (" + check.tolerate() + " tolerated)");
    if (check.tolerate().allows(failing, total)) {
      return new Verdict(
          result(table, CheckResult.Status.PASS, failing, message, List.of()),
          Optional.empty(),
          finding.measurements());
    }
    Optional<Dataset<Row>> offenders = finding.offenders().map(Supplier::get);
    return new Verdict(
        result(
            table,
            check.onFail() == Check.OnFail.WARN ? CheckResult.Status.WARN : CheckResult.Status.FAIL,
            failing,
            message,
            offenders
                .map(rows -> sample(rows, finding.found().isEmpty(), table))
                .orElse(List.of())),
        offenders.map(rows -> rows.drop(Layout.FILE, Layout.ROW)),
        finding.measurements());
  }

  private CheckResult result(
      GatedTable table,
      CheckResult.Status status,
      long failing,
      String message,
      List<List<String>> sample) {
    return new CheckResult(
        check.name(), table.fingerprint(check), status, failing, message, sample);
  }

  /** Of the table's own rows, it shows what was checked and what identifies them. */
  private List<List<String>> sample(Dataset<Row> offenders, boolean ownRows, GatedTable table) {
    List<String> names =
        ownRows
            ? Stream.of(
                    probe.columns(),
                    table.identity(),
                    table.rawFiles().isEmpty() ? List.<String>of() : List.of(Layout.FILE))
                .flatMap(List::stream)
                .distinct()
                .toList()
            : Arrays.stream(offenders.columns()).limit(SAMPLE_COLUMNS).toList();
    List<List<String>> sample = new ArrayList<>();
    sample.add(names.stream().map(name -> name.equals(Layout.FILE) ? "file" : name).toList());
    for (Row row :
        offenders
            .select(
                names.stream()
                    .map(name ->
                        functions.substring(
                            Fragments.named(name).cast(DataTypes.StringType), 1, 80))
                    .toArray(Column[]::new))
            .takeAsList(SAMPLE_ROWS)) {
      sample.add(
          IntStream.range(0, names.size())
              .mapToObj(i ->
                  row.isNullAt(i)
                      ? "NULL"
                      : names.get(i).equals(Layout.FILE)
                          ? table.rawFiles().getOrDefault(Integer.valueOf(row.getString(i)), "")
                          : row.getString(i))
              .toList());
    }
    return sample;
  }
}
