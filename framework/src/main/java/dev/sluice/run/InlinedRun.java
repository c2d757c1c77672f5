package dev.sluice.run;

import dev.sluice.project.Job;
import dev.sluice.project.Mistake;
import dev.sluice.project.Model;
import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.CheckResult;
import dev.sluice.quality.Judgement;
import dev.sluice.report.JobPlan;
import dev.sluice.report.JobReport;
import dev.sluice.store.StoredView;
import dev.sluice.store.TableState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;

/** Gates a view or an ephemeral job, and stores the view. */
final class InlinedRun implements Attempt {
  private final Run run;
  private final Job job;
  private final boolean view;
  private final Optional<StoredView> live;
  private final Optional<TableState> state;
  private final ModelInputs inputs;
  private final Gating gating;

  InlinedRun(Run run, Job job) {
    this.run = run;
    this.job = job;
    this.gating = new Gating(run, job.name());
    this.view = job.kind().equals("view");
    this.live = view ? run.workspace().warehouse().views().find(job.name()) : Optional.empty();
    this.state = live.flatMap(StoredView::state);
    // A view has no side file, so its sources always count as changed.
    this.inputs = new ModelInputs(run, job, state.map(TableState::consumed), Optional.empty());
  }

  @Override
  public JobReport execute() {
    Optional<String> reason = reason();
    if (reason.isEmpty()
        && !mustJudge()
        && live.stream()
            .allMatch(stored ->
                stored.descriptions().follow(Attempt.descriptions(job)) && !inputsReshaped())) {
      return JobReport.of(job.name(), JobReport.Status.UNCHANGED, "");
    }
    CompiledJob compiled = run.compilation().job(job.name());
    SparkSession spark = run.workspace().engine().session(job.spark());
    run.sourceGates().pass(job.name());
    Judgement judgement =
        gating.judgeWhole(
            spark,
            compiled.gate(),
            compiled.layout(),
            () ->
                compiled
                    .layout()
                    .conform(
                        inputs.rows(
                            spark, run.clock(), Optional.empty(), input -> Optional.empty())));
    List<CheckResult> checks = judgement.results();
    run.record(job.name(), judgement.measurements(), !judgement.blocks());
    if (judgement.blocks()) {
      return JobReport.ofChecks(job.name(), checks, "its rows fail a check.");
    }
    if (view) {
      Settings settings = run.workspace().project().settings();
      run.workspace()
          .warehouse()
          .views()
          .store(
              job.name(),
              sql(job, TableName::toString),
              sql(job, table -> "`" + settings.database(table.zone()) + "`.`" + table.name() + "`"),
              compiled.layout().schema(),
              TableState.ofView(
                  run.stamp(job, List.of()), inputs.consumed(List.of()), gating.toStore(judgement)),
              Attempt.descriptions(job));
    }
    return JobReport.of(
            job.name(),
            reason.isPresent() ? JobReport.Status.WRITTEN : JobReport.Status.UNCHANGED,
            reason.orElse(""))
        .judged(checks);
  }

  @Override
  public JobPlan preview() {
    Optional<String> reason = reason();
    return run.plan(
        job,
        reason.isPresent()
            ? JobPlan.Action.WRITE
            : mustJudge() ? JobPlan.Action.CHECK : JobPlan.Action.NOTHING,
        reason.orElse(view ? "" : "it is inlined into the jobs that read it"));
  }

  private Optional<String> reason() {
    if (!view) {
      return Optional.empty();
    }
    Ownership.require(
        run,
        job,
        live.isEmpty() ? run.workspace().warehouse().find(job.name()) : Optional.empty(),
        live);
    if (live.isEmpty()) {
      return Optional.of("the view has not been stored yet");
    }
    return live.get().sql().equals(sql(job, TableName::toString))
        ? Optional.of("--full-refresh").filter(flag -> run.options().fullRefresh())
        : Optional.of("its definition changed");
  }

  private boolean mustJudge() {
    return !run.workspace().graph().gates().of(job.name()).isEmpty()
        && (inputs.change().isPresent()
            || !gating.allJudged(state.map(TableState::checks).orElse(Map.of())));
  }

  /** The columns of the view can change with those of what it reads. */
  private boolean inputsReshaped() {
    return inputs.redefinition().isPresent()
        || inputs.changes().entrySet().stream()
            .anyMatch(change ->
                change.getKey().zone() != Zone.RAW && change.getValue().partitions().isEmpty());
  }

  /** The job's SQL with the ephemeral jobs that it reads written out, since no catalog has them. */
  private String sql(Job model, Function<TableName, String> names) {
    if (!(((Model) model.body()).logic() instanceof Model.Select select)) {
      throw new Mistake(
          job.origin(),
          "a view is stored as SQL, so it cannot read the ephemeral Java job "
              + model.name()
              + ".");
    }
    return run.workspace()
        .graph()
        .query(select.whole())
        .orElseThrow()
        .textOver(reference -> {
          TableName input = reference.table().orElseThrow();
          return run.workspace().graph().isInlined(input)
                  && run.workspace().project().job(input).isEphemeral()
              ? "("
                  + sql(run.workspace().project().job(input), names)
                  + "\n)"
                  + (reference.aliased() ? "" : " as `" + input.name() + "`")
              : names.apply(input);
        });
  }
}
