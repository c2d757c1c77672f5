package dev.sluice.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Model;
import dev.sluice.project.Problem;
import dev.sluice.project.Problems;
import dev.sluice.project.Project;
import dev.sluice.project.Sql;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Which job reads what. Unknown tables, reads against the flow and cycles are found here. */
public final class Graph {
  private final Project project;
  private final Map<TableName, SortedSet<TableName>> inputs = new TreeMap<>();
  private final Map<Sql, ParsedQuery> queries = new HashMap<>();
  private final Map<TableName, Problems> problems = new HashMap<>();
  private final Set<TableName> unlinked = new HashSet<>();
  private final Set<TableName> order = new LinkedHashSet<>();
  private final Problems general = new Problems();
  private final Gates gates;

  public Graph(Project project) {
    this.project = project;
    project.problems().forEach((name, found) -> problemsOf(name).addAll(found));
    for (Job job : project.jobs().values()) {
      int known = problems(job.name()).size();
      link(job);
      if (problems(job.name()).size() > known) {
        unlinked.add(job.name());
      }
    }
    general.addAll(project.generalProblems());
    gates = new Gates(project, this::problemsOf, name -> isInlined(name) ? reads(name) : Set.of());
    project.names().forEach(name -> visit(name, new ArrayList<>()));
    gates.addFiles(order(), general);
  }

  public Gates gates() {
    return gates;
  }

  /** What must be done before a job or source: its inputs, and the tables that its checks read. */
  public List<TableName> predecessors(TableName name) {
    return Stream.concat(inputs(name).stream(), gates.reads(name).stream()).distinct().toList();
  }

  /** The mistakes that belong to no one job or source. */
  public List<Problem> generalProblems() {
    return general.toList();
  }

  /** Every source and job, each after its inputs. */
  public List<TableName> order() {
    return List.copyOf(order);
  }

  public SortedSet<TableName> inputs(TableName name) {
    return Collections.unmodifiableSortedSet(
        inputs.getOrDefault(name, Collections.emptySortedSet()));
  }

  /** The names and all that they are built from. */
  public Set<TableName> withAncestors(Collection<TableName> names) {
    return closure(names, this::inputs);
  }

  /** Likewise, with all that their checks read. */
  public Set<TableName> withPredecessors(Collection<TableName> names) {
    return closure(
        names,
        name ->
            Stream.concat(
                    inputs(name).stream(),
                    gates.of(name).stream().flatMap(check -> gates.involved(check).stream()))
                .toList());
  }

  private static Set<TableName> closure(
      Collection<TableName> names, Function<TableName, Collection<TableName>> before) {
    Set<TableName> found = new HashSet<>();
    Deque<TableName> waiting = new ArrayDeque<>(names);
    while (!waiting.isEmpty()) {
      TableName name = waiting.pop();
      if (found.add(name)) {
        waiting.addAll(before.apply(name));
      }
    }
    return found;
  }

  /**
   * The tables and sources that a job reads, and the views and ephemeral jobs through which it
   * does.
   */
  public SortedSet<TableName> reads(TableName name) {
    SortedSet<TableName> found = new TreeSet<>();
    Deque<TableName> waiting = new ArrayDeque<>(inputs(name));
    while (!waiting.isEmpty()) {
      TableName input = waiting.pop();
      if (found.add(input) && isInlined(input)) {
        waiting.addAll(inputs(input));
      }
    }
    return found;
  }

  /** The jobs that read a table or source, also through views and ephemeral jobs. */
  public List<TableName> readers(TableName name) {
    return project.jobs().keySet().stream().filter(job -> reads(job).contains(name)).toList();
  }

  /** Whether every table that a job names is known and may be read. */
  public boolean isLinked(TableName name) {
    return !unlinked.contains(name);
  }

  /** The jobs, and those views and ephemeral jobs with checks through which they read. */
  public Set<TableName> withGatesOnTheWay(List<TableName> jobs) {
    Set<TableName> all = new HashSet<>(jobs);
    jobs.forEach(job ->
        reads(job).stream()
            .filter(input -> isInlined(input) && !gates.of(input).isEmpty())
            .forEach(all::add));
    return all;
  }

  public boolean isInlined(TableName name) {
    return project.jobs().containsKey(name) && project.job(name).inlined();
  }

  /** A text of an SQL job as parsed, unless it cannot be. */
  public Optional<ParsedQuery> query(Sql sql) {
    return Optional.ofNullable(queries.get(sql));
  }

  /** The mistakes in a job or source that can be found without Spark. */
  public List<Problem> problems(TableName name) {
    return problemsOf(name).toList();
  }

  private Problems problemsOf(TableName name) {
    return problems.computeIfAbsent(name, absent -> new Problems());
  }

  private void link(Job job) {
    inputs.put(job.name(), new TreeSet<>());
    if (job.body() instanceof Staging staging && !staging.from().text().isEmpty()) {
      link(job, staging.from(), true);
    } else if (job.body() instanceof Model model && model.logic() instanceof Model.Select select) {
      link(job, select.whole(), false);
      select.incremental().ifPresent(sql -> link(job, sql, true));
    } else if (job.body() instanceof Model model && model.logic() instanceof Model.Code code) {
      code.inputs().forEach(input -> link(job, input, false));
    }
    if (job.body() instanceof Model model) {
      model.materialization().seed().ifPresent(seed -> link(job, seed, false));
    }
  }

  private void link(Job job, Sql sql, boolean incremental) {
    Optional<ParsedQuery> query =
        ParsedQuery.parse(
            sql,
            ParsedQuery.configuration(project.settings().spark(job.spark())),
            problemsOf(job.name()));
    query.ifPresent(parsed -> queries.put(sql, parsed));
    for (ParsedQuery.Reference reference : query.map(ParsedQuery::references).orElse(List.of())) {
      if (!reference.table().equals(Optional.of(job.name()))) {
        link(job, reference.name(), false);
      } else if (!incremental) {
        problemsOf(job.name())
            .add(
                reference.origin(),
                job.name()
                    + " reads itself, which is a cycle. Only an incremental job may, inside {% if"
                    + " is_incremental() %}.");
      }
    }
  }

  private void link(Job job, Located input, boolean sourcesOnly) {
    Optional<TableName> name =
        TableName.parse(input.text())
            .filter(project.names()::contains)
            .filter(found -> !sourcesOnly || found.zone() == Zone.RAW);
    Problems own = problemsOf(job.name());
    if (name.isEmpty()) {
      own.unknown(
          sourcesOnly ? "source" : "table",
          input,
          project.names().stream()
              .filter(other -> sourcesOnly ? other.zone() == Zone.RAW : !other.equals(job.name()))
              .map(TableName::toString)
              .toList());
    } else if (name.get().zone().compareTo(job.name().zone()) > 0) {
      own.add(
          input.origin(),
          job.name()
              + " cannot read "
              + name.get()
              + ": a job reads its own zone or an earlier one.");
    } else {
      requireNonNull(inputs.get(job.name())).add(name.get());
    }
  }

  private void visit(TableName name, List<TableName> route) {
    if (order.contains(name)) {
      return;
    }
    if (route.contains(name)) {
      String cycle =
          route.subList(route.indexOf(name), route.size()).stream()
                  .map(step -> step + " → ")
                  .collect(joining())
              + name;
      boolean byChecks =
          route.subList(route.indexOf(name), route.size()).stream()
              .anyMatch(step -> !gates.reads(step).isEmpty());
      problemsOf(name)
          .add(
              project.origin(name),
              "these jobs read each other in a cycle: "
                  + cycle
                  + (byChecks
                      ? ". A check may read only tables that can be built first; move it to the"
                          + " later table, or to a file under checks/."
                      : ""));
      return;
    }
    route.add(name);
    predecessors(name).forEach(input -> visit(input, route));
    route.remove(route.size() - 1);
    order.add(name);
  }
}
