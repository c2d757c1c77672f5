package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.project.Job;
import dev.sluice.project.Staging;
import dev.sluice.project.Zone;
import dev.sluice.quality.CheckResult;
import dev.sluice.quality.Judgement;
import dev.sluice.quality.Measurement;
import dev.sluice.report.JobPlan;
import dev.sluice.report.JobReport;
import dev.sluice.report.RowCounts;
import dev.sluice.store.Commit;
import dev.sluice.store.PendingWrite;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.store.StoredView;
import dev.sluice.store.TableState;
import dev.sluice.transform.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** The one path of every job: decide, write files, gate them, commit once. */
final class JobRun implements Attempt {
  private final Run run;
  private final Job job;
  private final Optional<StoredTable> live;
  private final Optional<StoredView> formerView;
  private final Map<String, Long> judged;
  private final Gating gating;
  private final List<String> warnings = new ArrayList<>();

  JobRun(Run run, Job job) {
    this.run = run;
    this.job = job;
    this.gating = new Gating(run, job.name());
    this.live = run.workspace().warehouse().find(job.name());
    this.formerView =
        live.isEmpty() ? run.workspace().warehouse().views().find(job.name()) : Optional.empty();
    this.judged = live.flatMap(StoredTable::state).map(TableState::checks).orElse(Map.of());
  }

  @Override
  public JobPlan preview() {
    Build build = build();
    CompiledJob compiled = run.compilation().job(job.name());
    Optional<String> reason =
        build
            .reason()
            .or(() ->
                run.workspace().graph().reads(job.name()).stream()
                    .filter(input ->
                        input.zone() == Zone.RAW
                            && run.workspace()
                                .sources()
                                .isExtracted(run.workspace().project().source(input)))
                    .map(input -> "if " + input + " has news, which only a run can tell")
                    .findFirst());
    if (reason.isEmpty()) {
      return gating.allJudged(judged)
          ? run.plan(job, JobPlan.Action.NOTHING, String.join(" ", warnings))
          : run.plan(job, JobPlan.Action.CHECK, "a check, or a table that one reads, changed");
    }
    SparkSession spark = run.workspace().engine().session(job.spark());
    return run.plan(
        job,
        JobPlan.Action.WRITE,
        explain(reason.get(), Engine.within(spark, () -> build.scope(spark, compiled))));
  }

  @Override
  public JobReport execute() {
    try {
      Build build = build();
      Optional<String> reason = build.reason();
      if (reason.isEmpty() && gating.allJudged(judged)) {
        return keep(build);
      }
      CompiledJob compiled = run.compilation().job(job.name());
      run.sourceGates().pass(job.name());
      if (job.body() instanceof Staging) {
        run.workspace().engine().warmUp();
      }
      SparkSession spark = run.workspace().engine().session(job.spark());
      return Engine.within(
          spark,
          () -> {
            Optional<Layout> rearrangement = reason.flatMap(why -> build.rearrangement(compiled));
            Retention.requireBarredDays(
                run.options(), job, live, rearrangement.orElse(compiled.layout()));
            if (rearrangement.isEmpty()) {
              return write(spark, build, compiled, reason);
            }
            run.workspace()
                .warehouse()
                .revisions(live.orElseThrow())
                .repartition(spark, rearrangement.get(), run.id());
            return new JobRun(run, job).execute();
          });
    } catch (Blocked e) {
      return report(
          JobReport.Status.BLOCKED, String.valueOf(e.getMessage()), e.rows(), List.of(), List.of());
    }
  }

  private Build build() {
    Ownership.require(run, job, live, formerView);
    Build build =
        job.body() instanceof Staging staging
            ? new StagingBuild(run, job, staging, live)
            : new ModelBuild(run, job, live);
    warnings.addAll(build.remarks());
    return build;
  }

  private static String explain(String reason, String scope) {
    return scope.isEmpty() ? reason : reason + "\n" + scope;
  }

  /** No row changes, so at most the state or the descriptions are committed. */
  private JobReport keep(Build build) {
    StoredTable table = live.orElseThrow();
    if (build.noticedMissingFiles() || !table.descriptions().follow(Attempt.descriptions(job))) {
      run.compilation().check();
      try (PendingWrite write =
          run.workspace().warehouse().begin(job.name(), live, table.layout())) {
        write.commit(
            new Commit.Cause(
                run.id(),
                Commit.Action.NOTE,
                build.noticedMissingFiles()
                    ? "raw files are gone or back"
                    : "a description changed"),
            run.stamp(job, build.origins()),
            build.consumed(),
            judged,
            build.ledgers(),
            Attempt.descriptions(job));
      }
    }
    return report(JobReport.Status.UNCHANGED, "", RowCounts.NONE, List.of(), List.of());
  }

  /** Without a reason to write rows, this judges changed checks on the live table. */
  private JobReport write(
      SparkSession spark, Build build, CompiledJob compiled, Optional<String> reason) {
    long start = System.nanoTime();
    try (PendingWrite write =
        run.workspace()
            .warehouse()
            .begin(
                job.name(),
                live,
                reason.isPresent() ? build.layout(compiled) : live.orElseThrow().layout())) {
      RowCounts rows =
          reason.isPresent() ? writeFiles(spark, build, compiled, write) : RowCounts.NONE;
      if (!job.allowEmpty()
          && write.files().isEmpty()
          && live.filter(table -> !table.files().isEmpty()).isPresent()) {
        throw new Blocked(
            "the run would leave the table empty. If that is right, set allow-empty = true.", rows);
      }
      Optional<List<Measurement>> effort =
          reason.map(written ->
              List.of(
                  Measurement.of(Measurement.RAW_BYTES, "", (double) build.rawBytes()),
                  Measurement.of(
                      Measurement.DURATION,
                      "",
                      (double) Duration.ofNanos(System.nanoTime() - start).toMillis() / 1000)));
      Judgement judgement =
          gating.judge(
              compiled.gate(),
              new PendingTable(gating, spark, write, compiled.staging(), build.ledgers(), effort),
              judged);
      List<CheckResult> checks = judgement.results();
      if (judgement.blocks()) {
        write.requireCurrent();
        run.record(job.name(), judgement.measurements(), false);
        return report(
            JobReport.Status.BLOCKED,
            reason.isPresent() ? "nothing was written." : "the live table fails a check.",
            rows,
            List.of(),
            checks);
      }
      List<String> partitions = List.copyOf(write.changedPartitions());
      if (live.isEmpty()) {
        write.succeed(formerView);
      }
      formerView.ifPresent(view -> run.workspace().warehouse().views().drop(job.name()));
      String why = reason.map(news -> explain(news, build.scope(spark, compiled))).orElse("");
      write.commit(
          reason.isPresent()
              ? new Commit.Cause(run.id(), Commit.Action.WRITE, why)
              : new Commit.Cause(run.id(), Commit.Action.NOTE, "checks were judged again"),
          run.stamp(job, build.origins()),
          build.consumed(),
          gating.toStore(judgement),
          build.ledgers(),
          Attempt.descriptions(job));
      run.record(job.name(), judgement.measurements(), true);
      return report(
              reason.isPresent() ? JobReport.Status.WRITTEN : JobReport.Status.UNCHANGED,
              why,
              rows,
              partitions,
              checks)
          .measured(judgement.measurements());
    }
  }

  /** Whatever came of files that changed meanwhile, or of a table that did, does not count. */
  private RowCounts writeFiles(
      SparkSession spark, Build build, CompiledJob compiled, PendingWrite write) {
    Retention.admit(run.options(), job, write);
    build
        .rawFiles()
        .keySet()
        .forEach(source -> run.workspace().sources().staleness(source).ifPresent(warnings::add));
    RowCounts rows;
    try {
      rows = build.write(spark, compiled, write, warnings);
    } catch (Exception e) {
      write.requireCurrent();
      run.listings().requireSteady(job.name(), build.rawFiles(), warnings);
      throw e;
    }
    run.listings().requireSteady(job.name(), build.rawFiles(), warnings);

    Map<Boolean, List<StoredFile>> expired =
        write.dropExpired().stream().collect(Collectors.partitioningBy(StoredFile::superseded));
    return rows.filtering(
        StoredFile.rows(requireNonNull(expired.get(true))),
        StoredFile.rows(requireNonNull(expired.get(false))));
  }

  private JobReport report(
      JobReport.Status status,
      String message,
      RowCounts rows,
      List<String> partitions,
      List<CheckResult> checks) {
    return new JobReport(
        job.name(),
        status,
        message,
        rows,
        partitions,
        checks,
        List.copyOf(warnings),
        Map.of(),
        Duration.ZERO,
        List.of());
  }
}
