package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Problems;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.store.CatalogEntry;
import dev.sluice.store.Commit;
import dev.sluice.store.StoredTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The {@code history} command. It needs no Spark. */
public final class Chronicle {
  private Chronicle() {}

  /**
   * The last runs, or the jobs of one run, or the last versions of one table, each as named values.
   *
   * @throws InvalidProjectException if the subject is neither a run nor a table
   */
  public static List<ObjectNode> of(Workspace workspace, Optional<String> subject, int limit) {
    Problems.of(workspace.project().generalProblems()).throwIfAny();
    if (subject.isEmpty()) {
      return runs(workspace, limit);
    }
    return subject.get().matches("\\d{8}-.*")
        ? run(workspace, Moment.after(workspace, subject.get()).runId())
        : table(workspace, subject.get()).limit(limit).toList();
  }

  /** The commits of this project's tables that have not expired, newest first. */
  static SortedMap<TableName, List<Commit>> commits(Workspace workspace) {
    SortedMap<TableName, List<Commit>> commits = new TreeMap<>();
    Ownership.tables(workspace, name -> true)
        .forEach(entry ->
            entry.table().ifPresent(table -> commits.put(entry.name(), table.past().commits())));
    return commits;
  }

  private record Write(TableName table, Commit commit) {}

  private static List<Write> writes(
      Workspace workspace, java.util.function.Predicate<String> runs) {
    return commits(workspace).entrySet().stream()
        .flatMap(
            table -> table.getValue().stream().map(commit -> new Write(table.getKey(), commit)))
        .filter(write ->
            write.commit().is(Commit.Action.WRITE) && runs.test(write.commit().cause().runId()))
        .toList();
  }

  private static List<ObjectNode> runs(Workspace workspace, int limit) {
    Map<String, ObjectNode> runs = new HashMap<>();
    for (JsonNode run : workspace.history().runs(limit)) {
      String id = run.path("run_id").asText();
      List<String> changed =
          workspace.history().jobs(run).stream()
              .filter(job -> job.path("status").asText().equals("written"))
              .map(job -> job.path("job").asText())
              .toList();
      ObjectNode entry =
          runEntry(
              id,
              run.path("started").asText(),
              run.path("command").asText(),
              run.path("status").asText());
      entry.set("seconds", run.path("seconds"));
      changed.forEach(entry.putArray("changed")::add);
      runs.put(id, entry);
    }
    // A run that was killed left no record but its commits.
    Set<String> recorded = workspace.history().runIds();
    for (Write write : writes(workspace, id -> !recorded.contains(id))) {
      String time = write.commit().time().toString();
      runs.computeIfAbsent(
              write.commit().cause().runId(),
              id -> runEntry(id, time, "run", "unfinished").putNull("seconds"))
          .withArray("/changed")
          .add(write.table().toString());
    }
    return runs.values().stream()
        .sorted(
            Comparator.comparing((ObjectNode run) -> Instant.parse(run.get("started").asText()))
                .reversed())
        .limit(limit)
        .toList();
  }

  private static ObjectNode runEntry(String id, String started, String command, String status) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("run_id", id)
        .put("started", started)
        .put("command", command)
        .put("status", status);
  }

  private static List<ObjectNode> run(Workspace workspace, String runId) {
    List<ObjectNode> jobs = new ArrayList<>();
    workspace
        .history()
        .run(runId)
        .ifPresent(run ->
            workspace
                .history()
                .jobs(run)
                .forEach(job ->
                    jobs.add(
                        jobEntry(
                            job.path("job").asText(),
                            job.path("status").asText(),
                            job.path("written").asLong(),
                            job.path("partitions"),
                            job.path("message").asText()))));
    if (jobs.isEmpty()) {
      for (Write write : writes(workspace, runId::equals)) {
        Commit commit = write.commit();
        jobs.add(
            jobEntry(
                write.table().toString(),
                "written",
                commit.added(),
                NullNode.instance,
                commit.cause().reason()));
      }
    }
    return jobs;
  }

  private static ObjectNode jobEntry(
      String job, String status, long written, JsonNode partitions, String why) {
    ObjectNode entry =
        JsonNodeFactory.instance
            .objectNode()
            .put("job", job)
            .put("status", status)
            .put("written", written);
    entry.set("partitions", partitions);
    return entry.put("why", why);
  }

  private static Stream<ObjectNode> table(Workspace workspace, String text) {
    Map<TableName, CatalogEntry> entries = new LinkedHashMap<>();
    Ownership.tables(workspace, any -> true).forEach(entry -> entries.put(entry.name(), entry));
    CatalogEntry entry =
        requireNonNull(
            entries.get(
                TableName.among(List.copyOf(entries.keySet()), text, "run or built table")));
    Optional<StoredTable> table = entry.table();
    if (table.isEmpty()) {
      return entry.view().orElseThrow().past().versions().stream()
          .map(version ->
              versionEntry(version.runId(), Instant.ofEpochMilli(version.time()), "write")
                  .put("sql", version.sql().strip()));
    }
    Set<Commit> counting = Set.copyOf(table.get().past().lineage());
    return table.get().past().commits().stream()
        .map(commit ->
            versionEntry(
                    commit.cause().runId(),
                    commit.time(),
                    Spelling.of(commit.cause().action())
                        + (counting.contains(commit) ? "" : " (rolled back)"))
                .put("rows", commit.rows())
                .put("added", commit.added())
                .put("removed", commit.removed())
                .put("why", commit.cause().reason()));
  }

  private static ObjectNode versionEntry(String runId, Instant time, String change) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("run_id", runId)
        .put("time", time.toString())
        .put("change", change);
  }
}
