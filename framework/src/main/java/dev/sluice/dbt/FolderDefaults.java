package dev.sluice.dbt;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One of the trees in dbt_project.yml that give settings to a project, its folders and files. */
final class FolderDefaults {
  /** Settings that hold a map, and so would pass for folders where they lack their "+". */
  private static final Set<String> MAPS =
      Set.of(
          "column_types",
          "partition_by",
          "meta",
          "persist_docs",
          "grants",
          "quoting",
          "contract",
          "docs",
          "pre_hook",
          "post_hook",
          "tblproperties",
          "options",
          "freshness",
          "labels",
          "snapshot_meta_column_names");

  private final List<Value> roots;
  private final Set<Value> reached = Collections.newSetFromMap(new IdentityHashMap<>());

  FolderDefaults(List<Value> roots) {
    this.roots = roots;
  }

  /** Lays the settings along a path, which starts with the project's name, outermost first. */
  Keys lay(Keys keys, List<String> path) {
    roots.forEach(root -> lay(keys, root, path));
    return keys;
  }

  /** Lists the settings that nothing lay under, such as a package's. */
  void listUnreached(Notes notes) {
    roots.forEach(root -> listUnreached(root, notes));
  }

  private void lay(Keys keys, Value node, List<String> path) {
    reached.add(node);
    Map<String, Value> settings = node.entries();
    settings.entrySet().removeIf(FolderDefaults::isFolder);
    keys.lay(settings);
    path.stream()
        .findFirst()
        .flatMap(node::get)
        .filter(Value::isMap)
        .ifPresent(inner -> lay(keys, inner, path.subList(1, path.size())));
  }

  private void listUnreached(Value node, Notes notes) {
    if (reached.contains(node)) {
      node.entries().entrySet().stream()
          .filter(FolderDefaults::isFolder)
          .forEach(folder -> listUnreached(folder.getValue(), notes));
    } else if (!node.isNull()) {
      notes.left(node.origin(), "these settings apply to nothing in this project.");
    }
  }

  private static boolean isFolder(Map.Entry<String, Value> entry) {
    return entry.getValue().isMap()
        && !entry.getKey().startsWith("+")
        && !MAPS.contains(Keys.spelling(entry.getKey()));
  }
}
