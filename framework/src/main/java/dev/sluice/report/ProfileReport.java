package dev.sluice.report;

import static java.util.stream.Collectors.joining;

import dev.sluice.project.TableName;
import dev.sluice.quality.Profile;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** A profile for a terminal. */
public final class ProfileReport {
  private static final String BLOCKS = "▁▂▃▄▅▆▇█";
  private static final int WIDEST_TYPE = 28;
  private static final int WIDEST_VALUE = 20;
  private static final int VALUES_NAMED = 3;

  private ProfileReport() {}

  public static List<String> text(TableName table, Profile profile) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("column", "type", "complete", "distinct", "range", "values"));
    for (Profile.Described column : profile.columns()) {
      rows.add(
          List.of(
              column.name(),
              StringUtils.abbreviate(column.type(), "…", WIDEST_TYPE),
              profile.rows() == 0 ? "" : percent(profile.rows() - column.nulls(), profile.rows()),
              String.format(Locale.ROOT, "%s%,d", column.exact() ? "" : "~", column.distinct()),
              column.range(),
              column.ordered() ? histogram(column.bars()) : commonest(column, profile.rows())));
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%s: %,d %s",
            table,
            profile.rows(),
            profile.rows() == 1 ? "row" : "rows"));
    lines.add("");
    lines.addAll(TextTable.lines(rows));
    List<String> checks =
        profile.columns().stream().flatMap(column -> column.checks().stream()).toList();
    if (!checks.isEmpty()) {
      lines.addAll(
          List.of(
              "",
              "# Suggested checks, which today's rows pass. Keep those that must always hold.",
              "checks = ["));
      checks.forEach(check -> lines.add("  " + TextTable.printable(check)));
      lines.add("]");
    }
    return lines;
  }

  /** Rounded down, so that 100% means all. */
  private static String percent(long part, long whole) {
    return BigDecimal.valueOf(part * 1000 / whole, 1).stripTrailingZeros().toPlainString() + "%";
  }

  private static String histogram(List<Profile.Bar> bars) {
    long most = bars.stream().mapToLong(Profile.Bar::rows).max().orElse(1);
    return bars.stream()
        .map(bar ->
            bar.rows() == 0
                ? "·"
                : String.valueOf(BLOCKS.charAt((int) (bar.rows() * (BLOCKS.length() - 1) / most))))
        .collect(joining());
  }

  private static String commonest(Profile.Described column, long rows) {
    return column.bars().stream()
            .limit(VALUES_NAMED)
            .map(bar ->
                (bar.label().isEmpty()
                        ? "\"\""
                        : StringUtils.abbreviate(bar.label(), "…", WIDEST_VALUE))
                    + " "
                    + percent(bar.rows(), rows))
            .collect(joining(", "))
        + (column.bars().size() > VALUES_NAMED ? ", …" : "");
  }
}
