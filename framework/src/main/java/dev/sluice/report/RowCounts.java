package dev.sluice.report;

import java.util.LinkedHashMap;
import java.util.Map;

/** What became of a job's rows. An SQL or Java job has only {@code carried} and {@code written}. */
public record RowCounts(
    long read, long carried, long rejected, long filtered, long duplicates, long written) {
  public static final RowCounts NONE = new RowCounts(0, 0, 0, 0, 0, 0);

  /** The counts under the names that reports know them by. */
  public Map<String, Long> byName() {
    Map<String, Long> counts = new LinkedHashMap<>();
    counts.put("read", read);
    counts.put("carried", carried);
    counts.put("rejected", rejected);
    counts.put("filtered", filtered);
    counts.put("duplicates", duplicates);
    counts.put("written", written);
    return counts;
  }

  /** The counts once some duplicates and written rows have been filtered out after all. */
  public RowCounts filtering(long ofDuplicates, long ofWritten) {
    return new RowCounts(
        read,
        carried,
        rejected,
        filtered + ofDuplicates + ofWritten,
        duplicates - ofDuplicates,
        written - ofWritten);
  }

  public boolean addUp() {
    return read + carried == rejected + filtered + duplicates + written;
  }
}
