package dev.sluice.export;

import java.util.HashMap;
import java.util.Map;

/**
 * How an export's files are written.
 *
 * @param spark the settings of Spark's own writers
 */
record FileSettings(Encoding encoding, Map<String, String> spark) {
  /** Dates before 1900 are written as they are, where Spark would refuse them. */
  Map<String, String> session() {
    Map<String, String> all = new HashMap<>(spark);
    all.put("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
    all.put("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED");
    return all;
  }
}
