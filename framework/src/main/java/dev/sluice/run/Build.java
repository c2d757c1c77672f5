package dev.sluice.run;

import dev.sluice.plan.Consumed;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Source;
import dev.sluice.report.RowCounts;
import dev.sluice.store.PendingWrite;
import dev.sluice.transform.Layout;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/**
 * One attempt of one job, planned against the tables and files as they were when it was created.
 */
interface Build {
  /**
   * Why the job has rows to write; nothing if it has none. Starts no Spark.
   *
   * @throws Blocked if the user has to decide something first
   */
  Optional<String> reason();

  /** What the user should know, whether or not anything is written. */
  default List<String> remarks() {
    return List.of();
  }

  /** How much would be written, and why, where that does not go without saying. Reads no data. */
  default String scope(SparkSession spark, CompiledJob compiled) {
    return "";
  }

  /** The table's layout after the write. */
  Layout layout(CompiledJob compiled);

  /**
   * Writes the files and removes those that they replace.
   *
   * @param warnings takes what the user should know, also if the job is then blocked
   * @throws Blocked if the data must not go on
   */
  RowCounts write(
      SparkSession spark, CompiledJob compiled, PendingWrite write, List<String> warnings);

  /** The layout that the live rows must be given before the write, if their partitions change. */
  default Optional<Layout> rearrangement(CompiledJob compiled) {
    return Optional.empty();
  }

  /** The raw files that a write reads. */
  Map<Source, Collection<RawFile>> rawFiles();

  default long rawBytes() {
    return rawFiles().values().stream().flatMap(Collection::stream).mapToLong(RawFile::size).sum();
  }

  /** What the table has consumed once this attempt commits, with or without a write. */
  Consumed consumed();

  /** Likewise, the raw files by source. */
  Map<String, Ledger> ledgers();

  /** What the rows go back to, however often they are rebuilt: above all, raw files. */
  default List<String> origins() {
    return ledgers().values().stream()
        .flatMap(ledger -> ledger.files().stream())
        .map(file -> file.path() + " " + file.size() + " " + file.modified())
        .toList();
  }

  /** Whether the ledgers need a commit although no row changes. */
  boolean noticedMissingFiles();
}
