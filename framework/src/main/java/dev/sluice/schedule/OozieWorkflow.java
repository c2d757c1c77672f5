package dev.sluice.schedule;

import static java.util.Objects.requireNonNull;

import dev.sluice.project.Schedule;
import dev.sluice.project.Spelling;
import dev.sluice.read.Locations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A workflow of Spark actions. However one ends, a shell action reads its report, and a decision
 * goes by that. Retries are written out, since Oozie's own would repeat a blocked gate and it
 * allows no loop. No branch kills the workflow, so the jobs that do not depend on a failure still
 * run.
 */
final class OozieWorkflow {
  /** Leaves room for the longest ending of a node's name. */
  private static final int NAME_LENGTH = 28;

  private final Pipeline pipeline;
  private final Xml workflow;
  private final Map<String, String> names = new HashMap<>();

  OozieWorkflow(Pipeline pipeline) {
    this.pipeline = pipeline;
    this.workflow =
        new Xml(
            "workflow-app",
            "xmlns",
            "uri:oozie:workflow:1.0",
            "name",
            OozieApplication.name("sluice-" + pipeline.id(), 39));
    pipeline
        .tasks()
        .forEach(task -> names.put(task.name(), OozieApplication.name(task.name(), NAME_LENGTH)));
  }

  String document() {
    List<List<Task>> stages = Task.stages(pipeline.tasks());
    workflow.child("parameters").child("property").with("name", "date");
    workflow
        .child("global")
        .with("resource-manager", "${resourceManager}")
        .with("name-node", "${nameNode}");
    workflow.child("start", "to", entry(stages, 0));
    for (int i = 0; i < stages.size(); i++) {
      List<Task> stage = stages.get(i);
      if (stage.size() == 1) {
        add(stage.get(0), entry(stages, i + 1));
      } else {
        Xml fork = workflow.child("fork", "name", entry(stages, i));
        String join = "join-" + (i + 1);
        for (Task task : stage) {
          fork.child("path", "start", entry(task));
          add(task, join);
        }
        workflow.child("join", "name", join, "to", entry(stages, i + 1));
      }
    }
    decide("outcome", succeeded(pipeline.tasks().stream().map(Task::name).toList()), "end", "fail");
    workflow
        .child("kill", "name", "fail")
        .with(
            "message",
            "A task was blocked or failed. Its report is in "
                + reports()
                + ", unless its driver died.");
    workflow.child("end", "name", "end");
    return workflow.document();
  }

  private String entry(List<List<Task>> stages, int index) {
    if (index == stages.size()) {
      return "outcome";
    }
    return stages.get(index).size() == 1 ? entry(stages.get(index).get(0)) : "fork-" + (index + 1);
  }

  private String entry(Task task) {
    return task.after().isEmpty() ? action(task.name(), 1) : names.get(task.name()) + "-ready";
  }

  private void add(Task task, String next) {
    if (!task.after().isEmpty()) {
      decide(entry(task), succeeded(task.after()), action(task.name(), 1), next);
    }
    int attempts = 1 + pipeline.schedule().retries();
    for (int attempt = 1; attempt <= attempts; attempt++) {
      String name = action(task.name(), attempt);
      // A rerun of the workflow keeps its id.
      String report = reports() + "/${wf:run()}-" + name + ".json";
      Xml run = workflow.child("action", "name", name);
      spark(run.child("spark", "xmlns", "uri:oozie:spark-action:1.0"), task, report);
      onwards(run, name + "-status");
      Xml status = workflow.child("action", "name", name + "-status");
      Xml shell = status.child("shell", "xmlns", "uri:oozie:shell-action:1.0");
      shell.with("exec", "bash").with("argument", OozieApplication.STATUS_SCRIPT);
      pipeline.schedule().readReport().forEach(word -> shell.with("argument", literal(word)));
      shell
          .with("argument", report)
          .with("file", OozieApplication.STATUS_SCRIPT)
          .child("capture-output");
      onwards(status, attempt < attempts ? name + "-retry" : next);
      if (attempt < attempts) {
        String settled =
            Stream.of("ok", "blocked", "invalid")
                .map(word -> is(name, word))
                .collect(Collectors.joining(" or "));
        decide(name + "-retry", settled, next, action(task.name(), attempt + 1));
      }
    }
  }

  private void spark(Xml spark, Task task, String report) {
    Optional<Schedule.Submission> submission = pipeline.schedule().submission();
    spark
        .with("master", literal(submission.flatMap(Schedule.Submission::master).orElse("yarn")))
        .with(
            "mode",
            Spelling.of(
                submission
                    .flatMap(Schedule.Submission::deployMode)
                    .orElse(Schedule.DeployMode.CLUSTER)))
        .with("name", pipeline.id() + "-" + task.name())
        .with("class", Pipeline.MAIN_CLASS)
        .with("jar", shared(submission.map(Schedule.Submission::jar).orElse("/"), "sluice.jar"))
        .with(
            "spark-opts",
            pipeline.sparkOptions().stream().map(this::option).collect(Collectors.joining(" ")));
    Stream.of("run", "--project", shared(pipeline.location(), "project"))
        .forEach(word -> spark.with("arg", word));
    Stream.concat(pipeline.options().stream(), task.selection().stream())
        .forEach(word -> spark.with("arg", literal(word)));
    Stream.of("--date", "${date}", "--report", report).forEach(word -> spark.with("arg", word));
  }

  private static void onwards(Xml action, String next) {
    action.child("ok", "to", next);
    action.child("error", "to", next);
  }

  private void decide(String name, String condition, String then, String otherwise) {
    Xml cases = workflow.child("decision", "name", name).child("switch");
    cases.child("case", "to", then).text("${" + condition + "}");
    cases.child("default", "to", otherwise);
  }

  /** True if each of the tasks has an attempt that went well. One that never ran has no data. */
  private String succeeded(List<String> tasks) {
    return tasks.stream()
        .map(task ->
            IntStream.rangeClosed(1, 1 + pipeline.schedule().retries())
                .mapToObj(attempt -> is(action(task, attempt), "ok"))
                .collect(Collectors.joining(" or ", "(", ")")))
        .collect(Collectors.joining(" and "));
  }

  private static String is(String action, String status) {
    return "wf:actionData('" + action + "-status')['status'] eq '" + status + "'";
  }

  private String action(String task, int attempt) {
    return requireNonNull(names.get(task)) + "-" + attempt;
  }

  private String reports() {
    return shared(pipeline.reports(), "reports") + "/" + pipeline.id() + "/${date}/${wf:id()}";
  }

  /** Actions run on any machine, so the application's folder stands in for this one's disk. */
  private String shared(String location, String name) {
    return Locations.isPlainPath(location) ? "${application}/" + name : literal(location);
  }

  /** Oozie splits the options wherever it sees two dashes, and has no escape for a quote. */
  private String option(String word) {
    if (word.matches("(?s).*\".*|.+--[A-Za-z0-9.].*")) {
      throw pipeline.mistake(
          "Oozie cannot pass a double quote, or two dashes within a value, to spark-submit. Put"
              + " that setting into spark-defaults.conf.");
    }
    return literal(word).contains(" ") ? "\"" + word + "\"" : word;
  }

  /** Oozie evaluates every text, more than once, and trims it. The text may be a secret. */
  private String literal(String text) {
    if (text.contains("${")
        || !text.equals(text.strip())
        || text.chars().anyMatch(Character::isISOControl)) {
      throw pipeline.mistake(
          "Oozie would change a path, option or variable that holds \"${\" or a control character,"
              + " or that starts or ends with a space.");
    }
    return text;
  }
}
