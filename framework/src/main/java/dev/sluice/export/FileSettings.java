package dev.sluice.export;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.types.StructType;

/**
 * How an export's files are written.
 *
 * @param spark the settings of Spark's own writers
 * @param lowerCase whether the files' column names are in lower case, as Hive's ORC reader needs
 */
record FileSettings(Encoding encoding, Map<String, String> spark, boolean lowerCase) {
  /** The columns as the files name them. */
  StructType stored(StructType columns) {
    return lowerCase ? StructType.fromDDL(columns.toDDL().toLowerCase(Locale.ROOT)) : columns;
  }

  /** Dates before 1900 are written as they are, where Spark would refuse them. */
  Map<String, String> session() {
    Map<String, String> all = new HashMap<>(spark);
    all.put("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
    all.put("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED");
    return all;
  }
}
