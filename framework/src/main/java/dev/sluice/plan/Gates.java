package dev.sluice.plan;

import static java.util.Objects.requireNonNull;

import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Problems;
import dev.sluice.project.Project;
import dev.sluice.project.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The checks of each job and source, and the other tables that they read. A check in a file of its
 * own joins the gate of the last table that it reads.
 */
public final class Gates {
  private final Map<TableName, List<Check>> checks = new HashMap<>();
  private final Map<Check, SortedSet<TableName>> reads = new HashMap<>();
  private final Set<Check> broken = new HashSet<>();
  private final Project project;
  private final Function<TableName, Set<TableName>> behind;

  /**
   * Reports mistakes to the job or source whose check it is.
   *
   * @param behind all that a view or an ephemeral job reads
   */
  Gates(
      Project project,
      Function<TableName, Problems> problems,
      Function<TableName, Set<TableName>> behind) {
    this.behind = behind;
    this.project = project;
    project.jobs().forEach((name, job) -> checks.put(name, new ArrayList<>(job.checks())));
    project
        .oversight()
        .forEach((name, source) -> checks.put(name, new ArrayList<>(source.checks())));
    checks.forEach((name, own) -> own.forEach(check -> link(check, problems.apply(name))));
  }

  /** Adds the checks that have files of their own, given the order in which jobs run. */
  void addFiles(List<TableName> order, Problems general) {
    for (Check check : project.checkFiles()) {
      link(check, general);
      Optional<TableName> last =
          (reads(check).isEmpty() ? involved(check) : reads(check))
              .stream().max(Comparator.comparingInt(order::indexOf));
      if (last.isEmpty() && !broken.contains(check)) {
        general.add(check.origin(), "the check reads no table.");
      } else if (last.stream()
          .flatMap(name -> of(name).stream())
          .anyMatch(other -> other.name().equals(check.name()))) {
        general.add(
            check.origin(),
            last.orElseThrow() + " already has a check named \"" + check.name() + "\".");
      }
      last.map(checks::get).ifPresent(own -> own.add(check));
    }
  }

  public List<Check> of(TableName name) {
    return Collections.unmodifiableList(checks.getOrDefault(name, List.of()));
  }

  /** What a check names, and what lies behind the views and ephemeral jobs among that. */
  public SortedSet<TableName> involved(Check check) {
    return requireNonNull(reads.get(check));
  }

  /**
   * The tables and sources that a check reads. It inlines views, so that it sees a pending write
   * through them.
   */
  public List<TableName> reads(Check check) {
    return involved(check).stream()
        .filter(name -> !project.jobs().containsKey(name) || !project.job(name).inlined())
        .toList();
  }

  /** The other tables that the checks of a job or source name. */
  public List<TableName> reads(TableName name) {
    return of(name).stream()
        .flatMap(check -> reads(check).stream())
        .filter(other -> !other.equals(name))
        .distinct()
        .toList();
  }

  /** Whether the check's query can be parsed, and every table that it names is known. */
  public boolean isLinked(Check check) {
    return !broken.contains(check);
  }

  private void link(Check check, Problems owner) {
    Problems problems = new Problems();
    List<Located> names = new ArrayList<>(check.expectation().table().stream().toList());
    check
        .expectation()
        .query()
        .flatMap(sql ->
            ParsedQuery.parse(
                sql, ParsedQuery.configuration(project.settings().spark(Map.of())), problems))
        .ifPresent(query -> query.references().forEach(reference -> names.add(reference.name())));
    SortedSet<TableName> tables = new TreeSet<>();
    for (Located name : names) {
      TableName.parse(name.text())
          .filter(project.names()::contains)
          .ifPresentOrElse(
              tables::add,
              () ->
                  problems.unknown(
                      "table", name, project.names().stream().map(TableName::toString).toList()));
    }
    List.copyOf(tables).forEach(table -> tables.addAll(behind.apply(table)));
    reads.put(check, tables);
    if (!problems.isEmpty()) {
      broken.add(check);
      owner.addAll(problems.toList());
    }
  }
}
