package dev.sluice.project;

import com.typesafe.config.Config;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What {@code sluice.conf} says, with the chosen environment laid over it.
 *
 * @param warehouse an absolute path, or a URI of any Hadoop file system
 * @param catalog Iceberg catalog properties; none means the embedded catalog
 * @param sandboxed whether this is a test, which nothing may leave
 */
public record Settings(
    ProjectHome home,
    Optional<String> name,
    Optional<String> environment,
    Set<String> environments,
    Path fixtures,
    String warehouse,
    Optional<String> namespace,
    Map<String, String> catalog,
    ZoneId timeZone,
    Config vars,
    List<Located> macroPaths,
    Optional<Sample> sample,
    Monitoring monitoring,
    Map<Zone, Access> zones,
    Schedule schedule,
    boolean sandboxed,
    Map<String, String> spark) {

  /** The catalog database that holds a zone's tables. */
  public String database(Zone zone) {
    return namespace.map(prefix -> prefix + "_").orElse("") + zone;
  }

  /** Spark's settings for one job. Results depend on those set here, so nothing may change them. */
  public Map<String, String> spark(Map<String, String> jobSettings) {
    Map<String, String> all = new TreeMap<>(spark);
    all.putAll(jobSettings);
    all.put("spark.sql.ansi.enabled", "true");
    all.put("spark.sql.caseSensitive", "false");
    all.put("spark.sql.session.timeZone", timeZone.getId());
    all.put("spark.sql.timestampType", "TIMESTAMP_LTZ");
    all.put("spark.sql.variable.substitute", "false");
    return all;
  }

  /** Where the project's files are read. It may be a temporary copy, so no data belongs there. */
  public Path folder() {
    return home.folder();
  }

  /** Catalog and Spark settings may hold secrets, so they are left out. */
  @Override
  public String toString() {
    return "Settings[" + home.address() + "]";
  }
}
