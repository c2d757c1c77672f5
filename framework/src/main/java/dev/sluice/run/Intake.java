package dev.sluice.run;

import dev.sluice.plan.FileChanges;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Source;
import dev.sluice.report.TextReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a job takes in from one source in this run: the files to read, and those whose rows go. */
final class Intake {
  private static final int FILES_NAMED = 5;

  private final Source source;
  private final Ledger ledger;
  private final FileChanges changes;
  private final RunOptions.Missing missing;

  /** Whether retention deleted a missing file, whose rows then stay whatever the source says. */
  private final java.util.function.Predicate<Ledger.Entry> expired;

  private final Map<RawFile, Integer> toRead = new LinkedHashMap<>();
  private final Set<Integer> withdrawn = new HashSet<>();
  private final List<Ledger.Entry> kept = new ArrayList<>();

  /**
   * Compares the listing with the ledger.
   *
   * @param reread every file is read, changed or not
   * @param redefined the rows of missing files no longer follow the job's definition
   */
  Intake(
      Source source,
      Ledger ledger,
      java.util.function.Predicate<Ledger.Entry> expired,
      List<RawFile> listing,
      RunOptions.Missing decision,
      boolean reread,
      boolean redefined) {
    this.expired = expired;
    this.source = source;
    this.ledger = ledger;
    this.changes = FileChanges.between(ledger, listing);
    this.missing =
        (source.latestOnly() && !listing.isEmpty())
                || (decision == RunOptions.Missing.UNDECIDED
                    && source.onMissing().equals(Optional.of(Source.OnMissing.REMOVE)))
            ? RunOptions.Missing.FORGET
            : decision;
    Map<String, Ledger.Entry> known =
        ledger.files().stream().collect(Collectors.toMap(Ledger.Entry::path, entry -> entry));
    Set<RawFile> unchanged = reread ? Set.of() : Set.copyOf(changes.same());
    int nextId = ledger.files().stream().mapToInt(Ledger.Entry::id).max().orElse(0) + 1;
    for (RawFile file : listing) {
      Ledger.Entry entry = known.get(file.path());
      if (entry == null) {
        toRead.put(file, nextId++);
      } else if (unchanged.contains(file)) {
        kept.add(entry.with(false, false));
      } else {
        toRead.put(file, entry.id());
        withdraw(entry);
      }
    }
    // Of two runs that extract the same step at once, one's files replace the other's.
    Set<Ledger.Entry> replaced =
        source.format() instanceof Source.Extracted ? changes.replacedInFolder() : Set.of();
    for (Ledger.Entry entry : changes.missing()) {
      if (!expired.test(entry)
          && (missing == RunOptions.Missing.FORGET || replaced.contains(entry))) {
        withdraw(entry);
      } else if (entry.records() > 0) {
        kept.add(entry.with(true, entry.outdated() || redefined));
      }
    }
  }

  /** The files to read, in path order, with their ledger ids. */
  Map<RawFile, Integer> toRead() {
    return toRead;
  }

  /** The ids of the files whose stored rows no longer count. */
  Set<Integer> withdrawn() {
    return withdrawn;
  }

  /** The consumed files whose stored rows stay. */
  List<Ledger.Entry> kept() {
    return kept;
  }

  /** The files that are gone and whose rows stay. */
  List<String> keptMissing() {
    return kept.stream().filter(Ledger.Entry::missing).map(Ledger.Entry::path).toList();
  }

  Ledger before() {
    return ledger;
  }

  RunOptions.Missing decision() {
    return missing;
  }

  /** What changed among the files, if anything that matters to the rows did. */
  Optional<String> news() {
    List<String> parts = new ArrayList<>();
    describe(changes.added().stream().map(RawFile::path).toList(), "new file", parts);
    describe(changes.changed().stream().map(RawFile::path).toList(), "changed file", parts);
    if (missing == RunOptions.Missing.FORGET) {
      describe(
          changes.missingWithRows().stream()
              .filter(expired.negate())
              .map(Ledger.Entry::path)
              .toList(),
          "missing file",
          parts);
    }
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(source.name() + " has " + String.join(" and ", parts));
  }

  /** Blocks if a file that is gone could as well have been rewritten as have expired. */
  void requireClearMeaning() {
    if (missing == RunOptions.Missing.UNDECIDED && source.onMissing().isEmpty()) {
      changes
          .possibleRewrite(expired)
          .ifPresent(doubt -> {
            throw new Blocked(
                "in "
                    + source.name()
                    + ", "
                    + doubt
                    + ". If files expire, set on-missing = keep in "
                    + source.origin().file()
                    + " and their rows stay. If they are rewritten under new names, set"
                    + " on-missing = remove and their rows go.");
          });
    }
  }

  /** The ledger once the files have been read, given their numbers of records by path. */
  Ledger after(Map<String, Long> records, SortedSet<String> fields) {
    Stream<Ledger.Entry> read =
        toRead.entrySet().stream()
            .map(file ->
                new Ledger.Entry(
                    file.getValue(),
                    file.getKey().path(),
                    file.getKey().size(),
                    file.getKey().modified(),
                    records.getOrDefault(file.getKey().path(), 0L),
                    false,
                    false));
    return new Ledger(
        Stream.concat(kept.stream(), read)
            .sorted(Comparator.comparing(Ledger.Entry::path))
            .toList(),
        fields);
  }

  private void withdraw(Ledger.Entry entry) {
    if (entry.records() > 0) {
      withdrawn.add(entry.id());
    }
  }

  private static void describe(List<String> paths, String noun, List<String> parts) {
    if (!paths.isEmpty()) {
      parts.add(TextReport.listed(paths, noun, FILES_NAMED));
    }
  }
}
