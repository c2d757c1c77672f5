package dev.sluice.dbt;

import dev.sluice.project.Spelling;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The texts that descriptions include with {@code doc()}. */
final class DocBlocks {
  private final Map<String, Script> blocks = new HashMap<>();
  private final Set<String> used = new HashSet<>();

  DocBlocks(List<Script> files) {
    files.forEach(
        file -> file.blocks("docs").forEach(block -> blocks.put(block.name(), block.body())));
  }

  String text(String name) {
    Script block = blocks.get(name);
    if (block == null) {
      throw new IllegalArgumentException(Spelling.unknown("doc block", name, blocks.keySet()));
    }
    used.add(name);
    return block.text().replaceAll("\\{%-?\\s*(end)?raw\\s*-?%}", "").strip();
  }

  void listUnused(Notes notes) {
    blocks.forEach((name, block) -> {
      if (!used.contains(name)) {
        notes.left(block.origin(), "the doc block " + name + ": no converted description has it.");
      }
    });
  }
}
