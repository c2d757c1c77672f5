package dev.sluice.export;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.project.StoredFormat;
import dev.sluice.transform.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an export records about itself. docs/exports.md describes it.
 *
 * @param revision differs with every write, and is empty until rows were first exported
 * @param snapshot the version of the table that the parts equal
 * @param emptied the folders of the partitions that the last write removed
 * @param readers the roles that were granted access, or the files' group and permissions
 */
record Manifest(
    int format,
    Exporter owner,
    String revision,
    long snapshot,
    Shape shape,
    List<Part> parts,
    List<String> emptied,
    List<String> readers) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** How rows are stored. If it changes, everything is written again. */
  record Shape(String encoding, List<String> columns, List<String> partitionBy) {
    static Shape of(String encoding, Layout layout) {
      return new Shape(
          encoding,
          Arrays.stream(layout.visible().fields())
              .map(column -> column.name() + " " + column.dataType().catalogString())
              .toList(),
          layout.partitionBy());
    }
  }

  /**
   * One partition of the export.
   *
   * @param content a fingerprint of the table's files that it was made from
   * @param files the sizes of its own files, by their path below the export's folder
   */
  record Part(List<@Nullable String> values, String content, long rows, Map<String, Long> files) {}

  static Manifest blank(Exporter owner) {
    return new Manifest(
        StoredFormat.VERSION,
        owner,
        "",
        0,
        new Shape("", List.of(), List.of()),
        List.of(),
        List.of(),
        List.of());
  }

  /** Reads the manifest that was found at the named place. */
  static Manifest parse(String json, String place) {
    try {
      JsonNode tree = JSON.readTree(json);
      requireKnown(tree.path(StoredFormat.KEY).asInt(), place);
      return JSON.readerFor(Manifest.class)
          .with(
              com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .readValue(json);
    } catch (JsonProcessingException e) {
      throw new ExportFailed(
          place + " is damaged. Delete the export, and the next run writes it again.");
    }
  }

  /** A newer record fails its export alone, and not the whole command. */
  static void requireKnown(int format, String place) {
    Optional<String> refusal = StoredFormat.refusal(format, place);
    if (refusal.isPresent()) {
      throw new ExportFailed(refusal.get());
    }
  }

  boolean unwritten() {
    return revision.isEmpty();
  }

  long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  String toJson() {
    return JSON.valueToTree(this).toString();
  }
}
