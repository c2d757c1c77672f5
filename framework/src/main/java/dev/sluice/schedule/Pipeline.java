package dev.sluice.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Fingerprint;
import dev.sluice.plan.Graph;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Problem;
import dev.sluice.project.Problems;
import dev.sluice.project.Project;
import dev.sluice.project.Schedule;
import dev.sluice.project.Settings;
import dev.sluice.project.Zone;
import dev.sluice.read.Locations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What every scheduler's definition says: the tasks, and the words that start each. */
public final class Pipeline {
  static final String MAIN_CLASS = "dev.sluice.cli.Main";

  private final Settings settings;
  private final String location;
  private final List<String> variables;
  private final List<Task> tasks;

  private Pipeline(Settings settings, String location, List<String> variables, List<Task> tasks) {
    this.settings = settings;
    this.location = location;
    this.variables = variables;
    this.tasks = tasks;
  }

  /**
   * The pipeline of a project.
   *
   * @param variables the NAME=VALUE of each {@code --var} that the tasks get
   * @throws InvalidProjectException with the mistakes that can be found without Spark
   */
  public static Pipeline of(Project project, List<String> variables) {
    Graph graph = new Graph(project);
    Problems problems = new Problems();
    problems.addAll(graph.generalProblems());
    project.names().forEach(name -> problems.addAll(graph.problems(name)));
    Settings settings = project.settings();
    problems.throwIfAny();
    Pipeline pipeline =
        new Pipeline(
            settings,
            settings.schedule().project().orElse(settings.home().address()),
            variables,
            Task.of(project, graph, settings.schedule().tasks()));
    pipeline.refuseSecrets();
    return pipeline;
  }

  private void refuseSecrets() {
    Problems problems = new Problems();
    List<String> places = new ArrayList<>(List.of(location, reports()));
    schedule()
        .submission()
        .ifPresent(submit -> places.addAll(List.of(submit.jar(), submit.master().orElse(""))));
    Stream.of(options(), sparkOptions(), schedule().launcher(), schedule().readReport(), places)
        .flatMap(PlainText::secrets)
        .distinct()
        .forEach(secret ->
            problems.add(
                schedule().origin(),
                secret
                    + " looks like a secret, which the generated files would show in plain"
                    + " text. Set it in spark-defaults.conf, or in the tasks' environment."));
    problems.throwIfAny();
  }

  /** The text of a file that ships with Sluice. */
  static String resource(String name) {
    try (InputStream in = requireNonNull(Pipeline.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Schedule schedule() {
    return settings.schedule();
  }

  ZoneId zone() {
    return settings.timeZone();
  }

  List<Task> tasks() {
    return tasks;
  }

  /** The project's and the environment's name. */
  String title() {
    return settings.name().orElse(String.valueOf(settings.folder().getFileName()))
        + settings.environment().map(name -> " " + name).orElse("");
  }

  /** The title as any scheduler accepts it. Titles that lose letters on the way stay apart. */
  String id() {
    String plain = title().replaceAll("[^A-Za-z0-9_-]", "_");
    boolean whole = title().matches("[A-Za-z0-9_ -]{1,100}");
    return whole
        ? plain
        : plain.substring(0, Math.min(plain.length(), 100))
            + "_"
            + Fingerprint.of(List.of(title())).substring(0, 6);
  }

  /** Where the tasks find the project. */
  String location() {
    return location;
  }

  /** The options of {@code sluice run} that all tasks share, besides the project. */
  List<String> options() {
    List<String> words = new ArrayList<>();
    settings.environment().ifPresent(name -> words.addAll(List.of("--env", name)));
    variables.forEach(variable -> words.addAll(List.of("--var", variable)));
    words.addAll(schedule().options());
    return words;
  }

  /** The options of {@code spark-submit}, besides its master and deploy mode. */
  List<String> sparkOptions() {
    List<String> words = new ArrayList<>();
    // A standalone master would return before the driver ends, and YARN would retry a blocked gate.
    words.addAll(List.of("--conf", "spark.standalone.submit.waitAppCompletion=true"));
    words.addAll(List.of("--conf", "spark.yarn.maxAppAttempts=1"));
    schedule().submission().ifPresent(submission -> words.addAll(submission.options()));
    return words;
  }

  /** The folder of the tasks' reports. */
  String reports() {
    return schedule()
        .reports()
        .orElseGet(() ->
            settings.warehouse().replaceFirst("/$", "")
                + "/"
                + settings.database(Zone.SLUICE)
                + "/reports")
        .replaceFirst("(.)/$", "$1");
  }

  /** Whether the reports go to the disk of the machine that runs the driver. */
  boolean reportsLocally() {
    return Locations.isPlainPath(reports());
  }

  InvalidProjectException mistake(String message) {
    return new InvalidProjectException(List.of(new Problem(schedule().origin(), message)));
  }
}
