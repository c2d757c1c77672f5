package dev.sluice.store;

import dev.sluice.transform.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Notices what was done to a table behind Sluice's back. Compaction is no such thing. */
public final class Integrity {
  private Integrity() {}

  /** What is wrong with a table that Sluice wrote. It reads metadata and no rows. */
  public static List<String> faults(StoredTable table) {
    List<String> faults = new ArrayList<>();
    TableState state = table.state().orElseThrow();
    if (!state.equals(TableState.in(table.metadata().properties(), table.name()).orElse(state))) {
      faults.add("another tool rolled it back to run " + state.stamp().runId());
    }
    if (table
        .history()
        .takeWhile(snapshot -> !snapshot.summary().containsKey(TableState.PROPERTY))
        .anyMatch(StoredTable::changesRows)) {
      faults.add("another tool changed its rows");
    }
    try {
      long rows = StoredFile.rows(table.files());
      if (rows != state.rows()) {
        faults.add(
            String.format(
                Locale.ROOT,
                "its files hold %,d rows, and %,d were committed",
                rows,
                state.rows()));
      }
      table.ledgers();
      Stream.concat(table.files().stream(), table.supersededFiles().stream())
          .toList()
          .parallelStream()
          .map(StoredFile::file)
          .flatMap(file -> {
            org.apache.iceberg.io.InputFile stored =
                table.operations().io().newInputFile(file.location());
            return !stored.exists()
                ? Stream.of(file.location() + " is gone")
                : Stream.of(file.location() + " has changed in size")
                    .filter(fault -> stored.getLength() != file.fileSizeInBytes());
          })
          .forEachOrdered(faults::add);
    } catch (RuntimeException e) {
      faults.add("its metadata cannot be read: " + Failures.describe(e));
    }
    return faults;
  }
}
