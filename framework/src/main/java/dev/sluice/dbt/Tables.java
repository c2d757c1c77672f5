package dev.sluice.dbt;

import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Gives each resource its name and zone, and knows what reads what. */
final class Tables {
  private static final Pattern EARLY_FOLDER =
      Pattern.compile("(?i)[\\d_]*(staging|stage|base|intermediate)");
  private static final Pattern EARLY_NAME = Pattern.compile("(?i)(stg|base|int)_.*");
  private static final Pattern COMPUTED_REF = Pattern.compile("(?<![\\w.])ref\\s*\\(");

  private final String project;
  private final ProjectMacros macros;
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, Zone> zones = new HashMap<>();
  private final Map<String, Set<String>> before = new HashMap<>();

  /**
   * What a script reads, also through macros.
   *
   * @param names those of resources, which need not exist
   * @param complete false if it computes the name of a job
   */
  record Reads(Set<String> names, boolean complete) {}

  Tables(String project, List<Resource> resources, ProjectMacros macros, Notes notes) {
    this.project = project;
    this.macros = macros;
    Set<String> taken = new HashSet<>();
    resources.forEach(resource -> taken.add(identifier(resource.name())));
    for (Resource resource : resources) {
      Reads reads = resource.script().map(this::reads).orElse(new Reads(Set.of(), true));
      before.put(resource.name(), new HashSet<>(reads.names()));
      zones.put(resource.name(), reads.complete() ? zone(resource) : Zone.PUBLISHED);
      names.put(resource.name(), name(resource, taken, notes));
    }
    Set<String> late = new HashSet<>(zones.keySet());
    late.removeIf(name -> zones.get(name) != Zone.PUBLISHED);
    zones.replaceAll(
        (name, zone) -> Collections.disjoint(ancestors(name), late) ? zone : Zone.PUBLISHED);
  }

  static String identifier(String name) {
    return name.replaceAll("\\W", "_").toLowerCase(Locale.ROOT);
  }

  /** The job or source that stands for a resource of that name. */
  Optional<TableName> find(String name) {
    return Optional.ofNullable(zones.get(name))
        .map(zone -> new TableName(zone, Objects.requireNonNull(names.get(name))));
  }

  TableName of(Resource resource) {
    return find(resource.name()).orElseThrow();
  }

  /** The name of the resource that a match of {@link Code#TABLE} asks for. */
  String named(MatchResult call) {
    if (call.group(3) == null) {
      return call.group(2);
    }
    return call.group(1).equals("ref") && call.group(2).equals(project)
        ? call.group(3)
        : call.group(2) + "." + call.group(3);
  }

  Reads reads(Script script) {
    Set<String> read = new TreeSet<>();
    boolean complete = true;
    for (Script part : macros.withThoseCalled(script)) {
      for (Script.Tag tag : part.tags()) {
        Code.TABLE.matcher(tag.code()).results().forEach(call -> read.add(named(call)));
        complete &= !COMPUTED_REF.matcher(Code.TABLE.matcher(tag.code()).replaceAll("")).find();
      }
    }
    return new Reads(read, complete);
  }

  /** Notes that a resource's gate reads others, unless one of them can only be built after it. */
  boolean admitCheck(Resource owner, Reads reads) {
    Set<String> others = new HashSet<>(reads.names());
    others.remove(owner.name());
    if (!reads.complete()
        || others.stream().anyMatch(other -> ancestors(other).contains(owner.name()))) {
      return false;
    }
    Objects.requireNonNull(before.get(owner.name())).addAll(others);
    return true;
  }

  private Set<String> ancestors(String name) {
    Set<String> found = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(name));
    while (!waiting.isEmpty()) {
      before.getOrDefault(waiting.pop(), Set.of()).stream()
          .filter(found::add)
          .forEach(waiting::add);
    }
    return found;
  }

  private static Zone zone(Resource resource) {
    if (resource.kind() == Resource.Kind.SOURCE) {
      return Zone.RAW;
    }
    return resource.kind() != Resource.Kind.MODEL
            || EARLY_NAME.matcher(resource.name()).matches()
            || resource.folders().stream().anyMatch(EARLY_FOLDER.asMatchPredicate())
        ? Zone.STAGED
        : Zone.PUBLISHED;
  }

  private static String name(Resource resource, Set<String> taken, Notes notes) {
    String own = identifier(resource.name());
    Optional<Value> alias =
        resource.kind() == Resource.Kind.SOURCE ? Optional.empty() : resource.config().get("alias");
    String wanted = alias.map(value -> identifier(value.text())).orElse(own);
    if (wanted.equals(own) || taken.add(wanted)) {
      return wanted;
    }
    notes.left(
        alias.orElseThrow().origin(), "the alias " + wanted + ": another job has that name.");
    return own;
  }
}
