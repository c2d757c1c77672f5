package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Graph;
import dev.sluice.project.Job;
import dev.sluice.project.TableName;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** The {@code run} command: the selected jobs, each once those before it are done. */
public final class Execution {

  private final Run run;
  private final Graph graph;
  private final Announcements announcements;
  private final Map<TableName, JobReport> reports = new ConcurrentHashMap<>();

  /** How each job ended before its exports, whose failure stops no other job. */
  private final Map<TableName, JobReport> builds = new ConcurrentHashMap<>();

  private Execution(Run run, Announcements announcements) {
    this.announcements = announcements;
    this.run = run;
    this.graph = run.workspace().graph();
  }

  /**
   * Runs the jobs. One that is blocked or fails stops its descendants only.
   *
   * @throws InvalidProjectException before anything is written, if the project is wrong
   */
  public static RunReport of(Workspace workspace, RunOptions options, Run.Observer observer) {
    Run run = new Run(workspace, options, Run.Purpose.RUN, observer);
    try (Announcements announcements = new Announcements(run, observer)) {
      return new Execution(run, announcements).execute(observer);
    }
  }

  /** A run that will be refused must not change the permissions of another's tables first. */
  private void prepareZones(Run.Observer observer) {
    Workspace workspace = run.workspace();
    if (workspace.project().settings().zones().isEmpty()) {
      return;
    }
    run.compilation().requireOwnTables();
    workspace.zoneAccess().prepare(observer::mishap);
  }

  private RunReport execute(Run.Observer observer) {
    prepareZones(observer);
    ExecutorService threads = Executors.newFixedThreadPool(run.options().threads());
    try {
      Map<TableName, CompletableFuture<Void>> done = new HashMap<>();
      for (TableName name : graph.order()) {
        // A job that is not selected may be part of a cycle.
        CompletableFuture<?>[] before =
            graph.predecessors(name).stream()
                .map(done::get)
                .filter(Objects::nonNull)
                .toArray(CompletableFuture<?>[]::new);
        done.put(
            name,
            CompletableFuture.allOf(before)
                .thenRunAsync(() -> reports.put(name, outcome(name)), threads));
      }
      CompletableFuture.allOf(done.values().toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      threads.shutdown();
    }
    return run.finish(
        graph.order().stream()
            .flatMap(name ->
                run.isSelected(name)
                    ? Stream.of(requireNonNull(reports.get(name)))
                    : run.sourceGates().find(name).stream())
            .toList());
  }

  private JobReport outcome(TableName name) {
    Optional<JobReport> skipped = skipped(name);
    if (!run.isSelected(name)) {
      builds.put(name, skipped.orElse(JobReport.of(name, JobReport.Status.UNCHANGED, "")));
      return requireNonNull(builds.get(name));
    }
    Job job = run.workspace().project().job(name);
    return skipped.isPresent()
        ? observed(job, skipped)
        : announcements.around(job, () -> observed(job, skipped));
  }

  private JobReport observed(Job job, Optional<JobReport> skipped) {
    return run.observed(
        job.name(),
        () -> skipped.orElseGet(() -> Replanning.untilDone(() -> Attempt.of(run, job).execute())),
        built -> {
          builds.put(job.name(), built);
          return Publication.after(run, job, built);
        });
  }

  private Optional<JobReport> skipped(TableName name) {
    return graph.inputs(name).stream()
        .map(builds::get)
        .filter(input -> input != null && !input.succeeded())
        .findFirst()
        .map(input ->
            JobReport.of(
                name,
                JobReport.Status.SKIPPED,
                input.status() == JobReport.Status.SKIPPED
                    ? input.message()
                    : "it depends on "
                        + input.name()
                        + ", which "
                        + (input.status() == JobReport.Status.BLOCKED ? "was blocked" : "failed")));
  }
}
