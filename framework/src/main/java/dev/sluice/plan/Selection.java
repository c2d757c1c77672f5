package dev.sluice.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Project;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Chooses jobs by name, glob or tag, with their ancestors ({@code +x}) or descendants ({@code x+}).
 */
public record Selection(List<String> selected, List<String> excluded) {
  /** Exactly these jobs, which may be none. */
  public static Selection of(List<TableName> jobs) {
    return new Selection(
        jobs.stream().map(TableName::toString).toList(), jobs.isEmpty() ? List.of("*") : List.of());
  }

  /** Matches a name in which {@code *} stands for anything. */
  public static java.util.function.Predicate<String> glob(String selector) {
    return Pattern.compile(
            Arrays.stream(selector.split("\\*", -1)).map(Pattern::quote).collect(joining(".*")),
            Pattern.CASE_INSENSITIVE)
        .asMatchPredicate();
  }

  /**
   * The chosen jobs, each after its inputs.
   *
   * @throws InvalidProjectException if a selector matches nothing
   */
  public List<TableName> jobs(Project project, Graph graph) {
    Set<TableName> chosen = chosen(project, graph);
    return graph.order().stream()
        .filter(name -> name.zone() != Zone.RAW && chosen.contains(name))
        .toList();
  }

  /**
   * The chosen jobs and sources, with the sources that those jobs read unless they are excluded.
   */
  public Set<TableName> withSources(Project project, Graph graph) {
    Set<TableName> chosen = chosen(project, graph);
    List.copyOf(chosen)
        .forEach(name ->
            graph.inputs(name).stream()
                .filter(input -> input.zone() == Zone.RAW)
                .forEach(chosen::add));
    chosen.removeAll(matches(excluded, project, graph));
    return chosen;
  }

  private Set<TableName> chosen(Project project, Graph graph) {
    Set<TableName> chosen =
        selected.isEmpty() ? new HashSet<>(project.names()) : matches(selected, project, graph);
    chosen.removeAll(matches(excluded, project, graph));
    return chosen;
  }

  /** Whether the job is selected by its own name, rather than by a glob, a tag or the graph. */
  public boolean names(TableName job) {
    return selected.stream()
        .map(Selection::withoutOperators)
        .anyMatch(
            name -> name.equalsIgnoreCase(job.toString()) || name.equalsIgnoreCase(job.name()));
  }

  private static String withoutOperators(String selector) {
    return selector.replaceAll("^\\+|\\+$", "");
  }

  private static Set<TableName> matches(List<String> selectors, Project project, Graph graph) {
    Set<TableName> all = new HashSet<>();
    for (String selector : selectors) {
      Set<TableName> named = named(withoutOperators(selector), project);
      all.addAll(selector.startsWith("+") ? graph.withAncestors(named) : named);
      if (selector.endsWith("+")) {
        graph.order().stream()
            .filter(
                name -> named.contains(name) || !Collections.disjoint(named, graph.inputs(name)))
            .forEachOrdered(named::add);
        all.addAll(named);
      }
    }
    return all;
  }

  private static Set<TableName> named(String selector, Project project) {
    Set<TableName> found = new HashSet<>();
    if (selector.startsWith("tag:")) {
      String tag = selector.substring("tag:".length());
      project.jobs().values().stream()
          .filter(job -> job.tags().contains(tag))
          .forEach(job -> found.add(job.name()));
      if (found.isEmpty()) {
        throw new InvalidProjectException(
            Spelling.unknown(
                "tag",
                tag,
                project.jobs().values().stream()
                    .flatMap(job -> job.tags().stream())
                    .collect(toSet())));
      }
      return found;
    }
    java.util.function.Predicate<String> glob = glob(selector);
    project.names().stream()
        .filter(name -> glob.test(selector.contains(".") ? name.toString() : name.name()))
        .forEach(found::add);
    if (found.isEmpty()) {
      throw new InvalidProjectException(
          Spelling.unknown(
              "job", selector, project.names().stream().map(TableName::toString).toList()));
    }
    return found;
  }
}
