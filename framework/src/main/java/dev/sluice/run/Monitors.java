package dev.sluice.run;

import dev.sluice.plan.FileChanges;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Job;
import dev.sluice.project.Source;
import dev.sluice.project.Span;
import dev.sluice.project.TableName;
import dev.sluice.project.Watch;
import dev.sluice.project.Zone;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.TextReport;
import dev.sluice.store.Integrity;
import dev.sluice.store.StoredTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What {@code sluice check} watches without being asked. It reads metadata and no rows. */
final class Monitors {
  private static final int NAMED = 3;

  private final Run run;
  private final Instant now;

  /** Something that a job has yet to take in, and since when. */
  private record Waiting(String what, Instant since) {}

  Monitors(Run run) {
    this.run = run;
    this.now = run.clock().now();
  }

  List<CheckResult> of(Source source, Watch watch) {
    List<CheckResult> results = new ArrayList<>();
    if (watch.maxAge().isEmpty() && watch.retention().isEmpty()) {
      return results;
    }
    List<RawFile> files = run.files(source);
    watch
        .maxAge()
        .ifPresent(limit -> {
          Optional<Span> age =
              files.stream()
                  .map(RawFile::modified)
                  .max(Comparator.naturalOrder())
                  .map(newest -> Span.between(Instant.ofEpochMilli(newest), now));
          results.add(
              result(
                  "max-age",
                  age.filter(found -> !found.exceeds(limit)).isPresent() ? 0 : 1,
                  "expected a file at most "
                      + limit
                      + " old; "
                      + age.map(found -> "the newest is " + found + " old")
                          .orElse("there is none")));
        });
    watch
        .retention()
        .ifPresent(limit ->
            results.add(
                none(
                    "retention",
                    "file older than " + limit,
                    files.stream()
                        .filter(file ->
                            Span.between(Instant.ofEpochMilli(file.modified()), now).exceeds(limit))
                        .map(RawFile::path)
                        .toList())));
    return results;
  }

  List<CheckResult> of(Job job, Optional<StoredTable> table) {
    List<CheckResult> results = new ArrayList<>();
    Optional<StoredTable> own = table.filter(found -> found.state().isPresent());
    if (table.isPresent()) {
      results.add(
          none(
              "integrity",
              "change behind Sluice's back",
              own.map(Integrity::faults).orElse(List.of("Sluice did not write this table"))));
    }
    if (results.stream().noneMatch(CheckResult::blocks)) {
      results.addAll(backlog(job, own));
      own.ifPresent(found ->
          job.watch()
              .retention()
              .ifPresent(limit ->
                  results.add(
                      none(
                          "retention",
                          "partition older than " + limit,
                          expired(job, found, limit)))));
    }
    return results;
  }

  private List<CheckResult> backlog(Job job, Optional<StoredTable> table) {
    Span grace =
        job.watch().grace().orElse(run.workspace().project().settings().monitoring().grace());
    Map<String, Ledger> ledgers = table.map(StoredTable::ledgers).orElse(Map.of());
    Map<String, Long> versions =
        table.flatMap(StoredTable::state).map(state -> state.consumed().inputs()).orElse(Map.of());
    Map<String, List<Waiting>> waiting = new TreeMap<>();
    for (TableName input : run.workspace().graph().reads(job.name())) {
      if (input.zone() == Zone.RAW) {
        FileChanges changes =
            FileChanges.between(
                ledgers.getOrDefault(input.toString(), Ledger.EMPTY),
                run.files(run.workspace().project().source(input)));
        waiting
            .computeIfAbsent("unprocessed-files", absent -> new ArrayList<>())
            .addAll(
                Stream.concat(changes.added().stream(), changes.changed().stream())
                    .map(file -> new Waiting(file.path(), Instant.ofEpochMilli(file.modified())))
                    .toList());
      } else if (!run.workspace().graph().isInlined(input)) {
        List<Waiting> changes =
            waiting.computeIfAbsent("unpublished-changes", absent -> new ArrayList<>());
        run.workspace()
            .warehouse()
            .find(input)
            .flatMap(found -> found.firstChangeAfter(versions.getOrDefault(input.toString(), 0L)))
            .ifPresent(since -> changes.add(new Waiting("a change to " + input, since)));
      }
    }
    List<CheckResult> results = new ArrayList<>();
    waiting.forEach((name, all) -> {
      all.sort(Comparator.comparing(Waiting::since));
      boolean overdue = !all.isEmpty() && Span.between(all.get(0).since(), now).exceeds(grace);
      results.add(
          new CheckResult(
              name,
              "",
              overdue ? CheckResult.Status.FAIL : CheckResult.Status.PASS,
              all.size(),
              "expected nothing to wait for more than "
                  + grace
                  + "; "
                  + (all.isEmpty()
                      ? "nothing waits"
                      : "waiting for up to "
                          + Span.between(all.get(0).since(), now)
                          + ": "
                          + TextReport.some(all.stream().map(Waiting::what).toList(), NAMED)),
              List.of()));
    });
    return results;
  }

  private List<String> expired(Job job, StoredTable table, Span limit) {
    return Retention.overdue(job, table, limit, run.clock()).stream()
        .map(table.layout()::name)
        .sorted()
        .toList();
  }

  private static CheckResult none(String name, String what, List<String> found) {
    return result(
        name,
        found.size(),
        "expected no "
            + what
            + (found.isEmpty() ? "; found none" : "; found: " + TextReport.some(found, NAMED)));
  }

  private static CheckResult result(String name, long failing, String message) {
    return new CheckResult(
        name,
        "",
        failing == 0 ? CheckResult.Status.PASS : CheckResult.Status.FAIL,
        failing,
        message,
        List.of());
  }
}
