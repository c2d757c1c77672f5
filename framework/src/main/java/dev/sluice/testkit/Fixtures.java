package dev.sluice.testkit;

import com.typesafe.config.ConfigFactory;
import dev.sluice.plan.RunClock;
import dev.sluice.plan.Selection;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Mistake;
import dev.sluice.project.Project;
import dev.sluice.project.ProjectOptions;
import dev.sluice.project.Scenario;
import dev.sluice.project.ScenarioReader;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.report.RunReport;
import dev.sluice.run.Rehearsal;
import dev.sluice.run.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The scenarios of a project, ready to run through the real engine. */
public final class Fixtures {
  private final ProjectOptions options;
  private final List<Path> jars;
  private final boolean updating;
  private final ZoneId zone;
  private final List<Scenario> scenarios;

  /**
   * Reads the scenarios.
   *
   * @param select names or globs; none means all
   * @param updating whether expected files are written rather than compared
   * @throws InvalidProjectException if there is none, or one is wrong
   */
  public Fixtures(ProjectOptions options, List<String> select, List<Path> jars, boolean updating)
      throws IOException {
    if (updating && options.home().isCopy()) {
      throw new InvalidProjectException(
          "--update cannot write to "
              + options.home().address()
              + ". Run it on a folder of this machine.");
    }
    this.options = options;
    this.jars = jars;
    this.updating = updating;
    try (Scratch scratch = new Scratch();
        Workspace workspace =
            new Workspace(
                options.within(scratch.sandbox(), ConfigFactory.empty(), options.runDate()))) {
      Project project = workspace.project();
      List<String> names = ScenarioReader.names(project);
      if (names.isEmpty()) {
        throw new InvalidProjectException(project.settings().fixtures() + " holds no scenario.");
      }
      select.stream()
          .filter(selector -> names.stream().noneMatch(Selection.glob(selector)))
          .forEach(selector -> {
            throw new InvalidProjectException(Spelling.unknown("scenario", selector, names));
          });
      this.zone = project.settings().timeZone();
      this.scenarios =
          ScenarioReader.read(
              project,
              name ->
                  select.isEmpty()
                      || select.stream().anyMatch(selector -> Selection.glob(selector).test(name)),
              Rehearsal.tables(workspace),
              updating);
    }
  }

  public List<Scenario> scenarios() {
    return scenarios;
  }

  /**
   * Runs one scenario up to its first step that fails, and leaves nothing behind.
   *
   * @throws InvalidProjectException if the project or the scenario is wrong
   */
  public ScenarioResult run(Scenario scenario) throws IOException {
    Instant start = Instant.now();
    List<String> failures = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    Set<TableName> given = new HashSet<>();
    try (Scratch scratch = new Scratch()) {
      for (int index = 0; index < scenario.steps().size() && failures.isEmpty(); index++) {
        Scenario.Step step = scenario.steps().get(index);
        scratch.land(step);
        given.addAll(step.given().keySet());
        Instant now = step.invocation().now().orElseGet(Instant::now);
        RunClock clock =
            new RunClock(
                now, zone, step.invocation().date().orElse(LocalDate.ofInstant(now, zone)));
        try (Workspace workspace =
            new Workspace(
                options.within(
                    scratch.sandbox(), step.invocation().variables(), any -> clock.date()))) {
          failures.addAll(
              play(
                  new StepRun(workspace, step, clock, given, jars, notes),
                  scenario.steps(),
                  index));
        }
      }
    } catch (Mistake e) {
      throw new InvalidProjectException(List.of(e.problem()));
    }
    return new ScenarioResult(
        scenario.name(), failures, notes, Duration.between(start, Instant.now()));
  }

  private List<String> play(StepRun step, List<Scenario.Step> steps, int index) {
    RunReport report = step.run();
    if (step.failures().isEmpty() && updating) {
      step.update(
          index == steps.size() - 1 && steps.stream().noneMatch(Scenario.Step::expectsAnything));
    } else if (step.failures().isEmpty()) {
      step.compare();
    }
    // A later step that is blocked, or selects some jobs, does not reach every table.
    if (step.failures().isEmpty()
        && steps.stream()
            .skip(index + 1L)
            .allMatch(later -> later.blocked() || !later.invocation().select().isEmpty())) {
      step.rebuild(step.rerun(report), index > 0);
    }
    return step.failures();
  }
}
