package dev.sluice.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.FileChanges;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Job;
import dev.sluice.project.Model;
import dev.sluice.project.Oversight;
import dev.sluice.project.Source;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.store.StoredTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Deletes the raw files of a source that are older than it keeps them, and that no job needs. */
final class RawRetention {
  private final Run run;
  private final Workspace workspace;
  private final Upkeep upkeep;
  private final Map<TableName, Verdict> verdicts = new HashMap<>();

  /**
   * What one source says about its files, which other sources may share.
   *
   * @param spent the files that it has no more use for
   * @param needed the locations of all others
   * @param waiting why some that are old are among those
   */
  private record Verdict(List<RawFile> spent, Set<String> needed, Set<String> waiting) {}

  RawRetention(Run run, Upkeep upkeep) {
    this.run = run;
    this.workspace = run.workspace();
    this.upkeep = upkeep;
  }

  /** Returns what was deleted, if anything was. */
  Optional<String> apply(Source source, List<String> warnings) {
    if (cutoff(source).isEmpty()) {
      return Optional.empty();
    }
    Verdict own = verdict(source);
    own.waiting().forEach(reason -> warnings.add("old files stay, " + reason + "."));
    Map<String, RawFile> spent =
        own.spent().stream().collect(Collectors.toMap(RawFile::location, file -> file));
    List<Source> sharing = new ArrayList<>();
    for (Source other : workspace.project().sources().values()) {
      if (!spent.isEmpty() && spent.keySet().removeAll(verdict(other).needed())) {
        warnings.add("old files stay, since they are also those of " + other.name() + ".");
      }
      if (!spent.isEmpty()
          && verdict(other).spent().stream().anyMatch(file -> spent.containsKey(file.location()))) {
        sharing.add(other);
      }
    }
    if (spent.isEmpty()) {
      return Optional.empty();
    }
    if (!upkeep.dryRun()) {
      sharing.forEach(this::announce);
      workspace.sources().delete(source, spent.values());
      verdicts.clear();
    }
    return upkeep.say("deleted", "delete", spent.values().stream().map(RawFile::path), "file");
  }

  /** Deletes the extractions that were replaced or abandoned before a time. */
  Optional<String> tidy(Source source, Instant before) {
    int stray = workspace.sources().tidy(source, before, upkeep.dryRun());
    return upkeep.say("deleted", "delete", stray, "old extraction");
  }

  /** Tells the tables first, so that no run takes the files for rewritten or withdrawn. */
  private void announce(Source source) {
    long newest = verdict(source).spent().stream().mapToLong(RawFile::modified).max().orElseThrow();
    for (TableName reader : workspace.graph().readers(source.name())) {
      if (!workspace.graph().isInlined(reader)) {
        StoredTable table = workspace.warehouse().find(reader).orElseThrow();
        if (!source.latestOnly()
            && !consumed(table, source, verdict(source).spent())
                .containsAll(verdict(source).spent())) {
          throw new IllegalStateException(
              reader + " was rolled back meanwhile, so no file was deleted.");
        }
        workspace.warehouse().revisions(table).expireRawFiles(newest + 1);
      }
    }
  }

  private Optional<Instant> cutoff(Source source) {
    return oversight(source)
        .watch()
        .retention()
        .map(limit -> run.clock().now().minus(limit.duration()));
  }

  private Oversight oversight(Source source) {
    return requireNonNull(workspace.project().oversight().get(source.name()));
  }

  private Verdict verdict(Source source) {
    return verdicts.computeIfAbsent(source.name(), absent -> judge(source));
  }

  private Verdict judge(Source source) {
    List<RawFile> current = workspace.sources().list(source);
    List<RawFile> all =
        source.latestOnly() ? workspace.sources().list(source.withEveryDelivery()) : current;
    Set<RawFile> spent =
        all.stream()
            .filter(file ->
                cutoff(source).filter(Instant.ofEpochMilli(file.modified())::isBefore).isPresent())
            .collect(Collectors.toCollection(HashSet::new));
    if (source.latestOnly()) {
      current.forEach(spent::remove);
    }
    Set<String> waiting = new TreeSet<>();
    if (!spent.isEmpty()) {
      obstacle(source).ifPresent(waiting::add);
    }
    if (!waiting.isEmpty()) {
      spent.clear();
    }
    for (TableName reader : workspace.graph().readers(source.name())) {
      if (!spent.isEmpty() && !workspace.graph().isInlined(reader)) {
        Set<RawFile> consumed =
            workspace
                .warehouse()
                .find(reader)
                .map(table -> consumed(table, source, current))
                .orElse(Set.of());
        // Earlier deliveries are spent once the latest has been read.
        if (source.latestOnly()
            ? spent.removeIf(file -> !consumed.containsAll(current))
            : spent.retainAll(consumed)) {
          waiting.add("until " + reader + " has read them");
        }
      }
    }
    return new Verdict(
        List.copyOf(spent),
        all.stream().filter(file -> !spent.contains(file)).map(RawFile::location).collect(toSet()),
        waiting);
  }

  /** The files that a table holds as they are now, and as its job is now defined. */
  private Set<RawFile> consumed(StoredTable table, Source source, List<RawFile> files) {
    Job job = workspace.project().job(table.name());
    if (job.body() instanceof Staging staging
        && !StagingDefinition.of(job, staging, source, run.clock().zone())
            .reading()
            .equals(table.state().orElseThrow().consumed().reading())) {
      return Set.of();
    }
    return Set.copyOf(
        FileChanges.between(
                table.ledgers().getOrDefault(source.name().toString(), Ledger.EMPTY), files)
            .same());
  }

  /** Why no file of the source may go, whoever has read it. */
  private Optional<String> obstacle(Source source) {
    List<Job> readers =
        workspace.graph().readers(source.name()).stream().map(workspace.project()::job).toList();
    if (workspace.project().settings().sample().isPresent()) {
      return Optional.of("since this environment reads only a sample");
    } else if (oversight(source).sharedRetention()) {
      return Optional.of(
          "since several environments have this path and a retention, and each knows only what it"
              + " has read itself. In "
              + source.origin().file()
              + ", keep retention for one of them");
    } else if (readers.stream().allMatch(Job::inlined)) {
      return Optional.of("since no job stores their rows");
    }
    return readers.stream()
        .filter(job -> !source.latestOnly() && job.body() instanceof Model && !job.isEphemeral())
        .map(job -> "since " + job.name() + " reads them all each time. Let it read a staging job")
        .findFirst();
  }
}
