package dev.sluice.dbt;

import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The files of the new project, held back until all are known, and where each came from. */
final class Output {
  private final Map<String, Item> items = new TreeMap<>();

  private interface Content {
    void writeTo(Path file) throws IOException;
  }

  /**
   * A file to write.
   *
   * @param lineForLine whether its lines follow those at its origin
   */
  private record Item(Origin origin, boolean lineForLine, Content content) {}

  void script(String path, Script script) {
    Script trimmed = script.trimmed();
    add(path, new Item(trimmed.origin(), true, file -> Files.writeString(file, trimmed.text())));
  }

  void text(String path, Origin origin, String text) {
    add(path, new Item(origin, false, file -> Files.writeString(file, text)));
  }

  void copy(String path, Origin origin, Path original) {
    add(path, new Item(origin, false, file -> Files.copy(original, file)));
  }

  void writeTo(Path folder) throws IOException {
    for (Map.Entry<String, Item> item : items.entrySet()) {
      Path file = folder.resolve(item.getKey());
      Files.createDirectories(file.getParent());
      item.getValue().content().writeTo(file);
    }
  }

  /** The place in the dbt project that one in the new project comes from. */
  Origin trace(Origin place) {
    Item item = items.get(place.file());
    if (item == null) {
      return place;
    }
    int below = item.lineForLine() ? Math.max(0, place.line() - 1) : 0;
    return new Origin(item.origin().file(), item.origin().line() + below);
  }

  private void add(String path, Item item) {
    Item other = items.putIfAbsent(path, item);
    if (other != null) {
      throw new Mistake(
          item.origin(),
          "this and " + other.origin() + " would both become " + path + ". Rename one.");
    }
  }
}
