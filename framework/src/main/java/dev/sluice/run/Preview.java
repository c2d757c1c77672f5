package dev.sluice.run;

import dev.sluice.plan.Selection;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Job;
import dev.sluice.project.Mistake;
import dev.sluice.project.Model;
import dev.sluice.project.Problems;
import dev.sluice.project.Project;
import dev.sluice.project.TableName;
import dev.sluice.read.ExtractionFailed;
import dev.sluice.report.JobPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The {@code plan} command: what a run would do, and why. It writes nothing. */
public final class Preview {
  private Preview() {}

  /**
   * Checks the whole project, and plans the selected jobs.
   *
   * @throws InvalidProjectException if anything in the project is wrong
   */
  public static List<JobPlan> of(Workspace workspace, RunOptions options) {
    Run run = new Run(workspace, options, Run.Purpose.PLAN, new Run.Observer() {});
    run.compilation().check();
    Map<TableName, TableName> stoppedBy = new HashMap<>();
    List<JobPlan> plans = new ArrayList<>();
    for (TableName name : workspace.graph().order()) {
      workspace.graph().inputs(name).stream()
          .map(stoppedBy::get)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(cause -> stoppedBy.put(name, cause));
      if (run.isSelected(name)) {
        JobPlan plan =
            stoppedBy.containsKey(name)
                ? new JobPlan(
                    name,
                    JobPlan.Action.SKIP,
                    "it depends on " + stoppedBy.get(name) + ", which would be blocked",
                    List.of())
                : run.code().within(() -> preview(run, workspace.project().job(name)));
        if (plan.action() == JobPlan.Action.BLOCK) {
          stoppedBy.put(name, name);
        } else if (plan.action() == JobPlan.Action.WRITE) {
          run.expectChange(name);
        }
        plans.add(plan);
      }
    }
    Ownership.abandoned(workspace)
        .forEach(name ->
            plans.add(
                new JobPlan(
                    name,
                    JobPlan.Action.KEEP,
                    "its job was removed from the project, and the table stays",
                    List.of())));
    return plans;
  }

  /**
   * The rendered SQL of the selected jobs. It needs no Spark, so it also shows SQL that is wrong.
   *
   * @throws InvalidProjectException if a template cannot be rendered
   */
  public static List<String> sql(Workspace workspace, Selection selection) {
    Project project = workspace.project();
    List<TableName> selected = selection.jobs(project, workspace.graph());
    Problems problems = new Problems();
    problems.addAll(project.generalProblems());
    selected.stream()
        .filter(name -> !project.jobs().containsKey(name))
        .forEach(name -> problems.addAll(workspace.graph().problems(name)));
    problems.throwIfAny();
    List<String> texts = new ArrayList<>();
    for (TableName name : selected) {
      if (project.job(name).body() instanceof Model model
          && model.logic() instanceof Model.Select select) {
        texts.add("-- " + name + "\n" + select.whole().text().strip());
        select
            .incremental()
            .ifPresent(
                sql -> texts.add("-- " + name + ", once its table exists\n" + sql.text().strip()));
      } else {
        texts.add("-- " + name + " is not an SQL job");
      }
    }
    return texts;
  }

  private static JobPlan preview(Run run, Job job) {
    if (!run.compilation().knows(job.name())) {
      return new JobPlan(
          job.name(),
          run.workspace().warehouse().find(job.name()).isEmpty()
              ? JobPlan.Action.WRITE
              : JobPlan.Action.NOTHING,
          "a source that it needs has no data now, so its columns could not be checked",
          List.of());
    }
    try {
      return Attempt.of(run, job).preview();
    } catch (Blocked e) {
      return new JobPlan(
          job.name(), JobPlan.Action.BLOCK, String.valueOf(e.getMessage()), List.of());
    } catch (ExtractionFailed e) {
      return new JobPlan(
          job.name(), JobPlan.Action.WRITE, String.valueOf(e.getMessage()), List.of());
    } catch (Mistake e) {
      throw new InvalidProjectException(List.of(e.problem()));
    }
  }
}
