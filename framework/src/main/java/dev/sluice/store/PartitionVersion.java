package dev.sluice.store;

import dev.sluice.plan.Fingerprint;
import dev.sluice.plan.Partition;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;

/**
 * One partition of one version of a table.
 *
 * @param content a fingerprint of its files. While it stays the same, so do the rows.
 */
public record PartitionVersion(Partition partition, String content, List<StoredFile> files) {

  /** The partitions that have files. */
  public static List<PartitionVersion> of(StoredTable table) {
    int spec = table.metadata().defaultSpecId();
    if (table.files().stream().anyMatch(stored -> stored.file().specId() != spec)) {
      throw new IllegalStateException(
          "another tool changed how "
              + table.name()
              + " is partitioned. Build it again with --full-refresh.");
    }
    return table.files().stream()
        .collect(Collectors.groupingBy(StoredFile::partition))
        .entrySet()
        .stream()
        .map(files ->
            new PartitionVersion(files.getKey(), content(files.getValue()), files.getValue()))
        .toList();
  }

  private static String content(List<StoredFile> files) {
    return Fingerprint.of(
        files.stream()
            .flatMap(stored ->
                Stream.concat(
                    Stream.of(stored.file().location()),
                    stored.deletes().stream().map(DeleteFile::location)))
            .sorted()
            .toList());
  }
}
