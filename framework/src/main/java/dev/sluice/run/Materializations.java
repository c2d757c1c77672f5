package dev.sluice.run;

import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Model;
import dev.sluice.project.Section;
import dev.sluice.transform.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The materializations that a project may name. */
final class Materializations {
  private static final Map<String, Function<Section, Materialization>> STRATEGIES =
      Map.of("overwrite", Overwrite::read, "merge", Merge::read, "append", section -> new Append());

  static final Map<String, Function<Section, Model.Materialization>> ALL =
      Map.of(
          "table", Rebuild::read,
          "view", section -> new Inlined("view"),
          "ephemeral", section -> new Inlined("ephemeral"),
          "incremental", Materializations::incremental,
          "snapshot", Snapshots::read);

  /** A job that has no rows of its own. */
  private record Inlined(String kind) implements Model.Materialization {
    @Override
    public boolean inlined() {
      return true;
    }
  }

  private Materializations() {}

  /** The materialization of an SQL or Java job that is not inlined. */
  static Materialization of(Job job) {
    return (Materialization) ((Model) job.body()).materialization();
  }

  /** The names of some columns as the layout spells them. */
  static List<String> spelled(List<Located> columns, Layout layout) {
    return columns.stream()
        .flatMap(column ->
            Arrays.stream(layout.schema().fieldNames()).filter(column.text()::equalsIgnoreCase))
        .toList();
  }

  private static Model.Materialization incremental(Section section) {
    section.require("strategy");
    return section
        .choice("strategy", STRATEGIES)
        .map(reader -> reader.apply(section))
        .orElseGet(Append::new);
  }
}
