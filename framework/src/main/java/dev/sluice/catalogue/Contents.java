package dev.sluice.catalogue;

import dev.sluice.plan.RawFile;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Layout;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How much a source or a table holds, by its metadata.
 *
 * @param rows not known of a source
 * @param changed when a source's newest file was written
 * @param partitions in the order of their names
 */
public record Contents(
    Optional<Long> rows, long files, long bytes, Optional<Instant> changed, List<Part> partitions) {
  /** Those of a view or an ephemeral job. */
  public static final Contents INLINED =
      new Contents(Optional.empty(), 0, 0, Optional.empty(), List.of());

  /** One partition. */
  public record Part(String name, long rows, long files, long bytes) {}

  public static Contents ofSource(List<RawFile> files) {
    return new Contents(
        Optional.empty(),
        files.size(),
        files.stream().mapToLong(RawFile::size).sum(),
        files.stream()
            .map(file -> Instant.ofEpochMilli(file.modified()))
            .max(Comparator.naturalOrder()),
        List.of());
  }

  public static Contents ofTable(StoredTable table) {
    List<StoredFile> files = table.files();
    Layout layout = table.layout();
    List<Part> partitions =
        layout.partitionBy().isEmpty()
            ? List.of()
            : files.stream()
                .collect(Collectors.groupingBy(StoredFile::partition))
                .entrySet()
                .stream()
                .map(part ->
                    new Part(
                        layout.name(part.getKey()),
                        StoredFile.rows(part.getValue()),
                        part.getValue().size(),
                        StoredFile.bytes(part.getValue())))
                .sorted(Comparator.comparing(Part::name))
                .toList();
    return new Contents(
        Optional.of(StoredFile.rows(files)),
        files.size(),
        StoredFile.bytes(files),
        Optional.empty(),
        partitions);
  }
}
