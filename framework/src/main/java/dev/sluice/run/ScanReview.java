package dev.sluice.run;

import dev.sluice.project.Allowance;
import dev.sluice.project.TableName;
import dev.sluice.read.UnreadableInput;
import dev.sluice.report.RowCounts;
import dev.sluice.report.TextReport;
import dev.sluice.store.StoredFile;
import dev.sluice.transform.SplitTally;
import dev.sluice.transform.StagingPlan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges what reading the raw files found: unreadable files, drift and rejects. */
final class ScanReview {
  /** From this many records on, it is no coincidence that a writer left a field out of all. */
  private static final int TELLING_RECORDS = 1000;

  private static final int MOST_LINES = 5;
  private static final int MOST_FIELDS = 10_000;

  private final List<SplitTally<StoredFile>> tallies;
  private final Map<String, List<SplitTally<StoredFile>>> byFile = new TreeMap<>();

  ScanReview(List<SplitTally<StoredFile>> tallies) {
    this.tallies = tallies;
    tallies.forEach(tally ->
        byFile
            .computeIfAbsent(tally.split().file().path(), absent -> new ArrayList<>())
            .add(tally));
  }

  RowCounts counts() {
    return new RowCounts(
        sum(tallies, SplitTally::read),
        0,
        sum(tallies, SplitTally::rejected),
        sum(tallies, SplitTally::filtered),
        0,
        0);
  }

  Map<String, Long> recordsByFile() {
    return byFile.entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, file -> sum(file.getValue(), SplitTally::read)));
  }

  List<StoredFile> rejectFiles() {
    return tallies.stream().flatMap(tally -> tally.rejectFiles().stream()).toList();
  }

  List<String> unreadableFiles() {
    return shortened(
        tallies.stream()
            .filter(tally -> tally.fault() != null)
            .map(tally ->
                UnreadableInput.message(tally.split().file(), String.valueOf(tally.fault())))
            .distinct()
            .toList());
  }

  /**
   * By path, the inputs in which 1.234 was trusted although the file shows decimal commas there.
   */
  Map<String, BitSet> misplacedTrust() {
    Map<String, BitSet> files = new HashMap<>();
    byFile.forEach((path, splits) -> {
      BitSet commas = new BitSet();
      splits.forEach(tally -> commas.or(tally.decimalCommas()));
      if (splits.stream().anyMatch(tally -> tally.trustedPoints().intersects(commas))) {
        files.put(path, commas);
      }
    });
    return files;
  }

  /** The undeclared fields known after this scan. New ones are warned of, unless all are new. */
  SortedSet<String> fields(SortedSet<String> known, boolean firstRun, List<String> warnings) {
    SortedSet<String> fields = new TreeSet<>(known);
    List<String> news = new ArrayList<>();
    for (SplitTally<StoredFile> tally : tallies) {
      List<String> added =
          tally.undeclared().stream()
              .filter(name -> fields.size() < MOST_FIELDS && fields.add(name))
              .toList();
      if (!added.isEmpty() && !firstRun) {
        news.add(
            tally.split().file().path()
                + " has fields that were never seen before: "
                + TextReport.some(added, MOST_LINES)
                + ".");
      }
    }
    warnings.addAll(shortened(news));
    return fields;
  }

  /** The absences of declared fields that block. Those that do not become warnings. */
  List<String> drift(
      List<StagingPlan.Input> inputs, boolean omitsNulls, boolean firstRun, List<String> warnings) {
    List<String> blocking = new ArrayList<>();
    List<String> doubtful = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      int input = i;
      boolean nowhere = firstRun && tallies.stream().noneMatch(tally -> tally.seen().get(input));
      byFile.forEach((path, splits) -> {
        long records = sum(splits, tally -> tally.read() - tally.damaged());
        if (!inputs.get(input).optional()
            && records > 0
            && splits.stream().noneMatch(tally -> tally.seen().get(input))) {
          String lack = path + " lacks the field " + inputs.get(input).label();
          if (nowhere || !omitsNulls || records >= TELLING_RECORDS) {
            List<String> others =
                splits.stream().flatMap(tally -> tally.undeclared().stream()).distinct().toList();
            blocking.add(
                lack
                    + (others.isEmpty()
                        ? ""
                        : " (it has " + TextReport.some(others, MOST_LINES) + ")")
                    + ". If that is expected, give the column optional = true.");
          } else {
            doubtful.add(
                lack + ", which is NULL in its " + TextReport.count(records, "record") + ".");
          }
        }
      });
    }
    warnings.addAll(shortened(doubtful));
    return shortened(blocking);
  }

  /** Why the rejects block, if they do. */
  List<String> tooManyRejects(Allowance allowed, TableName job) {
    RowCounts rows = counts();
    if (allowed.allows(rows.rejected(), rows.read())) {
      return List.of();
    }
    List<String> lines =
        new ArrayList<>(
            List.of(
                String.format(
                    Locale.ROOT,
                    "%,d of %s rejected, and max-rejects allows %s. They are all in %s.",
                    rows.rejected(),
                    TextReport.count(rows.read(), "row"),
                    allowed,
                    job.rejects())));
    tallies.stream()
        .flatMap(tally -> tally.examples().stream())
        .limit(MOST_LINES)
        .forEach(reject ->
            lines.add(
                "  "
                    + reject.file()
                    + ": "
                    + (reject.field() == null ? "" : reject.field() + ": ")
                    + reject.reason()));
    return List.copyOf(lines);
  }

  private static long sum(
      List<SplitTally<StoredFile>> splits, ToLongFunction<SplitTally<StoredFile>> count) {
    return splits.stream().mapToLong(count).sum();
  }

  private static List<String> shortened(List<String> lines) {
    return lines.size() <= MOST_LINES
        ? lines
        : Stream.concat(
                lines.stream().limit(MOST_LINES),
                Stream.of("There are " + (lines.size() - MOST_LINES) + " more like that."))
            .toList();
  }
}
