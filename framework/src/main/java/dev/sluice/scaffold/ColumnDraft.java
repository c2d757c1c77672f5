package dev.sluice.scaffold;

import static java.util.stream.Collectors.joining;

import dev.sluice.project.Hocon;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A column of the proposed job.
 *
 * @param below the keys that lead to its value from the top-level field
 */
record ColumnDraft(
    String name, SampledField field, List<String> below, Typing typing, boolean optional) {
  /** A column for every value that the sample holds. */
  static List<ColumnDraft> of(Sample sample, boolean omitsNulls) {
    SafeNames names = new SafeNames();
    List<ColumnDraft> columns = new ArrayList<>();
    for (SampledField field : sample.fields()) {
      for (FieldShape.Leaf leaf : field.shape().leaves(sample.partial())) {
        // What one record may leave out, a whole file may.
        boolean omitted =
            (omitsNulls || !leaf.below().isEmpty()) && leaf.given() < sample.records();
        columns.add(
            new ColumnDraft(
                names.column(field.spellings().get(0) + " " + String.join(" ", leaf.below())),
                field,
                leaf.below(),
                leaf.typing(),
                omitted || sample.someFileLacks(field)));
      }
    }
    return columns;
  }

  boolean has(String type) {
    return typing.type().equals(type);
  }

  /** Its entry in the job's list. */
  String text() {
    List<String> keys = new ArrayList<>(List.of("name = " + Hocon.value(name)));
    List<String> paths = field.spellings().stream().map(this::path).toList();
    if (!paths.equals(List.of(name))) {
      keys.add("field = " + Hocon.values(paths));
    }
    if (!has(Typing.TEXT.type())) {
      keys.add("type = " + Hocon.value(typing.type()));
    }
    keys.addAll(typing.settings());
    if (optional) {
      keys.add("optional = true");
    }
    return "{ "
        + String.join(", ", keys)
        + " }"
        + (typing.remark().isEmpty() ? "" : "  " + Hocon.comment(typing.remark()));
  }

  private String path(String top) {
    return Stream.concat(Stream.of(top), below.stream())
        .map(key -> key.matches("[^.`\\[]+") ? key : "`" + key.replace("`", "``") + "`")
        .collect(joining("."));
  }
}
