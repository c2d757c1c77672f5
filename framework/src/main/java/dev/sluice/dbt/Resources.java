package dev.sluice.dbt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds a project's models, seeds, snapshots and sources, and joins them to their YAML entries. */
final class Resources {
  private final DbtProject project;
  private final Notes notes;
  private final Map<String, Described> described = new LinkedHashMap<>();
  private final List<Resource> found = new ArrayList<>();

  private record Described(Resource.Kind kind, Value entry, List<String> folders) {}

  private Resources(DbtProject project, Notes notes) {
    this.project = project;
    this.notes = notes;
  }

  /** Those that are enabled. The others are listed. */
  static List<Resource> of(DbtProject project, Notes notes) {
    Resources resources = new Resources(project, notes);
    project.everywhere(".yml", ".yaml").forEach(resources::readProperties);
    resources.readFiles();
    resources.described.values().forEach(resources::addWithoutFile);
    List<Resource> enabled = new ArrayList<>();
    for (Resource resource : resources.found) {
      if (resource.config().isEnabled()) {
        enabled.add(resource);
      } else {
        notes.left(
            resource.origin(),
            "the " + resource.kind() + " " + resource.name() + " and its tests: it is disabled.");
      }
    }
    return enabled;
  }

  private void readProperties(DbtProject.Entry file) {
    Value root = YamlFile.parse(project.script(file), notes);
    if (!root.isMap() && !root.isNull()) {
      notes.left(root.origin(), "this file: it holds no keys such as \"models\".");
    }
    Map<String, Value> sections = root.entries();
    sections.remove("version");
    sections.forEach((section, list) ->
        list.items().forEach(entry -> readEntry(section, entry, file.folders())));
  }

  private void readEntry(String section, Value entry, List<String> folders) {
    Optional<String> name = entry.get("name").map(Value::text);
    Optional<Resource.Kind> kind =
        Arrays.stream(Resource.Kind.values()).filter(one -> section.equals(one + "s")).findFirst();
    if (kind.isEmpty() || name.isEmpty()) {
      notes.left(entry.origin(), name.orElse("an entry") + " under \"" + section + "\".");
    } else if (kind.get() == Resource.Kind.SOURCE) {
      List<Value> tables = entry.get("tables").map(Value::items).orElse(List.of());
      tables.forEach(table -> addSource(entry, table, folders));
      if (tables.isEmpty()) {
        notes.left(entry.origin(), "the source " + name.get() + ": it has no tables.");
      }
    } else if (described.putIfAbsent(name.get(), new Described(kind.get(), entry, folders))
        != null) {
      notes.left(entry.origin(), "a second entry for " + name.get() + ".");
    }
  }

  private void readFiles() {
    Map<String, Described> entries = Map.copyOf(described);
    for (DbtProject.Entry file : project.files("seed", ".csv")) {
      add(Resource.Kind.SEED, file.name(), file, entries, Optional.empty());
    }
    for (DbtProject.Entry file : project.files("snapshot", ".sql")) {
      List<Script.Block> blocks = project.sql(file).blocks("snapshot");
      blocks.forEach(block ->
          add(Resource.Kind.SNAPSHOT, block.name(), file, entries, Optional.of(block.body())));
      if (blocks.isEmpty()) {
        notes.left(file.origin(), "this file: it has no snapshot block.");
      }
    }
    for (DbtProject.Entry file : project.files("model", ".sql")) {
      add(Resource.Kind.MODEL, file.name(), file, entries, Optional.of(project.sql(file)));
    }
  }

  private void add(
      Resource.Kind kind,
      String name,
      DbtProject.Entry file,
      Map<String, Described> entries,
      Optional<Script> script) {
    described.remove(name);
    Optional<Described> entry = Optional.ofNullable(entries.get(name));
    // The name of a snapshot's file counts as a folder.
    Keys config =
        kind == Resource.Kind.SNAPSHOT
            ? project.defaults("snapshot", file.folders(), file.name(), name)
            : project.defaults(kind.toString(), file.folders(), name);
    Keys properties = properties(entry.map(Described::entry).stream().toList(), config);
    Optional<Configured> configured = script.map(Configured::of);
    configured.ifPresent(config::lay);
    found.add(
        new Resource(
            kind,
            name,
            script.map(Script::origin).orElse(file.origin()),
            file.folders(),
            configured.map(Configured::script),
            Optional.of(file.path()),
            config,
            properties,
            entry.map(Described::folders).orElse(List.of())));
  }

  private void addWithoutFile(Described described) {
    Value entry = described.entry();
    String name = entry.get("name").orElseThrow().text();
    Optional<Value> relation = entry.get("relation");
    if (described.kind() != Resource.Kind.SNAPSHOT || relation.isEmpty()) {
      notes.left(
          entry.origin(), "the entry for " + name + " and its tests: it has no SQL or CSV file.");
      return;
    }
    Keys config = project.defaults("snapshot", described.folders(), name);
    Keys properties = properties(List.of(entry), config);
    properties.ignore("relation");
    String query = "select * from {{ " + Code.expression(relation.get()) + " }}";
    found.add(
        new Resource(
            Resource.Kind.SNAPSHOT,
            name,
            entry.origin(),
            described.folders(),
            Optional.of(new Script(relation.get().origin(), query)),
            Optional.empty(),
            config,
            properties,
            described.folders()));
  }

  private void addSource(Value group, Value table, List<String> folders) {
    String groupName = group.get("name").orElseThrow().text();
    Optional<String> name = table.get("name").map(Value::text);
    if (name.isEmpty()) {
      notes.left(table.origin(), "a table without a name.");
      return;
    }
    Keys config = project.defaults("source", folders, groupName, name.get());
    Keys properties = properties(List.of(group, table), config);
    properties.ignore("tables");
    found.add(
        new Resource(
            Resource.Kind.SOURCE,
            groupName + "." + name.get(),
            table.origin(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            config,
            properties,
            folders));
  }

  /** The entries' own keys. Their settings are laid over the given ones. */
  private Keys properties(List<Value> entries, Keys config) {
    Keys properties = project.keys();
    for (Value entry : entries) {
      Map<String, Value> own = entry.entries();
      Map<String, Value> settings = entry.entries();
      settings.keySet().retainAll(Set.of("freshness", "loaded_at_field", "tags"));
      own.keySet().removeAll(settings.keySet());
      config.lay(settings);
      Optional.ofNullable(own.remove("config")).ifPresent(block -> config.lay(block.entries()));
      properties.lay(own);
    }
    properties.ignore("name");
    return properties;
  }
}
