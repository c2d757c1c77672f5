package dev.sluice.scaffold;

import dev.sluice.project.Hocon;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The staging job that a sample suggests. It never deduplicates: no sample can prove a key. */
record JobDraft(String name, Sample sample, List<ColumnDraft> columns) {
  /** The job's file. */
  String text() {
    List<String> lines = new ArrayList<>();
    lines.add(Hocon.comment("Proposed from " + basis() + "."));
    lines.add("from = raw." + name);
    lines.add("columns = [");
    columns.forEach(column -> lines.add("  " + column.text()));
    lines.add("]");
    columns.stream()
        .filter(column -> sample.isFolderField(column.field()) && column.has("date"))
        .findFirst()
        .ifPresent(day -> lines.add("partition-by = [" + Hocon.value(day.name()) + "]"));
    if (sample.damaged() > 0) {
      lines.add("");
      lines.add(Hocon.comment(rejects()));
      lines.add("max-rejects = " + allowance());
    }
    lines.add("");
    lines.addAll(key());
    List<String> checks = checks();
    if (!checks.isEmpty()) {
      lines.addAll(List.of("", "checks = ["));
      checks.forEach(check -> lines.add("  { check = " + check + " }"));
      lines.add("]");
    }
    return String.join("\n", lines) + "\n";
  }

  /** What was read. */
  String basis() {
    return String.format(
        Locale.ROOT,
        sample.partial() ? "a sample of %,d record%s" : "the %,d record%s at hand",
        sample.records(),
        sample.records() == 1 ? "" : "s");
  }

  /** What becomes of the records that cannot be read. */
  String rejects() {
    return String.format(
        Locale.ROOT,
        "%,d more cannot be read, and max-rejects lets them go to rejects.staged_%s. %s",
        sample.damaged(),
        name,
        sample.firstDamage());
  }

  private String allowance() {
    double share = 100.0 * sample.damaged() / (sample.damaged() + sample.records());
    return sample.partial()
        ? "\"" + (int) Math.min(99, Math.ceil(2 * share)) + "%\""
        : String.valueOf(sample.damaged());
  }

  /** The column that is named as this table's own identifier, or else a first one named as any. */
  private Optional<ColumnDraft> identifier() {
    return Stream.concat(columns.stream().filter(this::isOwnIdentifier), columns.stream().limit(1))
        .filter(
            column -> column.below().isEmpty() && (column.has("bigint") || column.has("string")))
        .filter(column -> sample.records() > 0 && column.field().identifies(sample.records()))
        .findFirst();
  }

  private boolean isOwnIdentifier(ColumnDraft column) {
    String noun = column.name().replaceFirst("_?(id|uuid|guid)$", "");
    return !noun.equals(column.name())
        && (noun.isEmpty() || name.matches("(.*_)?" + noun + "(e?s)?"));
  }

  private List<String> key() {
    Optional<ColumnDraft> identifier = identifier();
    String finding =
        identifier
            .map(column -> column.name() + (column.field().repeats() ? " repeats" : " is unique"))
            .map(text -> text + " so far.")
            .orElse("No column stood out as an identifier.");
    return List.of(
        "# There is no key, so every row is kept. " + finding,
        "# If a later row is meant to replace an earlier one, say by what:",
        "# key = [" + identifier.map(column -> Hocon.value(column.name())).orElse("COLUMN") + "]");
  }

  /** A check blocks only where all the data has passed it, and the column's name speaks for it. */
  private List<String> checks() {
    List<String> checks = new ArrayList<>();
    if (sample.records() > 0) {
      checks.add("row-count, min = 1");
    }
    identifier()
        .ifPresent(column -> {
          String keys =
              ", column = "
                  + Hocon.value(column.name())
                  + (isOwnIdentifier(column) && !sample.partial() ? "" : ", on-fail = warn");
          checks.add("not-null" + keys);
          if (!column.field().repeats()) {
            checks.add("unique" + keys);
          }
        });
    return checks;
  }
}
