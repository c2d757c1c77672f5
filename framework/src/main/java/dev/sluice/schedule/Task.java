package dev.sluice.schedule;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.Graph;
import dev.sluice.project.Project;
import dev.sluice.project.Schedule;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One {@code sluice run} within a scheduled run.
 *
 * @param selection the options that choose its jobs
 * @param after the names of the tasks that must have succeeded
 */
record Task(String name, List<String> selection, List<String> after) {

  /** A project's tasks, each after those that it waits for. */
  static List<Task> of(Project project, Graph graph, Schedule.Split split) {
    // An ephemeral job without checks has nothing to do on its own.
    List<TableName> jobs =
        graph.order().stream()
            .filter(name -> name.zone() != Zone.RAW)
            .filter(name -> !project.job(name).isEphemeral() || !graph.gates().of(name).isEmpty())
            .toList();
    if (split == Schedule.Split.ONE || jobs.isEmpty()) {
      return List.of(new Task("run", List.of(), List.of()));
    }
    Function<TableName, String> taskOf =
        job -> split == Schedule.Split.JOB ? job.toString() : job.zone().toString();
    Map<String, Set<String>> waits = new LinkedHashMap<>();
    for (TableName job : split == Schedule.Split.JOB ? jobs : jobs.stream().sorted().toList()) {
      Set<String> after = waits.computeIfAbsent(taskOf.apply(job), absent -> new TreeSet<>());
      before(job, graph, jobs)
          .filter(
              earlier -> split == Schedule.Split.JOB || earlier.zone().compareTo(job.zone()) < 0)
          .map(taskOf)
          .forEach(after::add);
    }
    return waits.entrySet().stream()
        .map(task ->
            new Task(
                task.getKey(),
                List.of("--select", task.getKey() + (split == Schedule.Split.JOB ? "" : ".*")),
                List.copyOf(task.getValue())))
        .toList();
  }

  /** Groups tasks so that none waits for one of its own group or a later one. */
  static List<List<Task>> stages(List<Task> tasks) {
    Map<String, Integer> depths = new HashMap<>();
    SortedMap<Integer, List<Task>> stages = new TreeMap<>();
    for (Task task : tasks) {
      int depth =
          1
              + task.after.stream()
                  .mapToInt(name -> requireNonNull(depths.get(name)))
                  .max()
                  .orElse(0);
      depths.put(task.name, depth);
      stages.computeIfAbsent(depth, absent -> new ArrayList<>()).add(task);
    }
    return List.copyOf(stages.values());
  }

  /** The jobs that one waits for, also by way of sources and jobs that have no task. */
  private static Stream<TableName> before(TableName job, Graph graph, List<TableName> jobs) {
    return graph.predecessors(job).stream()
        .flatMap(
            earlier -> jobs.contains(earlier) ? Stream.of(earlier) : before(earlier, graph, jobs));
  }
}
