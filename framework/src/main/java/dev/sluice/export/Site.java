package dev.sluice.export;

import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.store.StoredTable;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/** What an export needs of the command that updates it. */
public interface Site {
  Settings settings();

  TableName name();

  Configuration hadoop();

  /** The table as it is at this moment. */
  StoredTable table();

  /**
   * Called before an export writes anything.
   *
   * @throws InvalidProjectException if the project has mistakes
   */
  void requireSoundProject();

  /** Does work in a Spark session with these settings, which starts Spark. */
  <T> T withSpark(Map<String, String> settings, Function<SparkSession, T> work);
}
