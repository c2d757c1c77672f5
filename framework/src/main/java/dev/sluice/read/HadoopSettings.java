package dev.sluice.read;

import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** Hadoop's configuration as Spark's tasks will have it, without starting Spark. */
public final class HadoopSettings {
  private HadoopSettings() {}

  /** The site's files, then what {@code spark-submit} was told, then these Spark settings. */
  public static Configuration of(Map<String, String> spark) {
    Configuration hadoop = new Configuration();
    Map<String, String> all = new TreeMap<>();
    System.getProperties()
        .stringPropertyNames()
        .forEach(key -> all.put(key, System.getProperty(key)));
    all.putAll(spark);
    PlainLocalFileSystem.settings().forEach(hadoop::set);
    all.forEach((key, value) -> {
      if (key.startsWith("spark.hadoop.") || key.startsWith("spark.hive.")) {
        hadoop.set(key.replaceFirst("^spark\\.(hadoop\\.)?", ""), value);
      }
    });
    return hadoop;
  }
}
