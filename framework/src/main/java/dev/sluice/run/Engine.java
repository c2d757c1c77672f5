package dev.sluice.run;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Problems;
import dev.sluice.project.Project;
import dev.sluice.project.Settings;
import dev.sluice.project.Source;
import dev.sluice.quality.Gate;
import dev.sluice.read.Locations;
import dev.sluice.read.PlainLocalFileSystem;
import dev.sluice.read.TableSource;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/** The Spark application of one command. It starts when it is first needed, which may be never. */
public final class Engine {
  private final Settings settings;
  private final boolean readsTables;
  private boolean offCluster;
  private @Nullable SparkSession session;

  /** Whether this command started Spark, and has not warmed it up yet. */
  private boolean fresh;

  /** A sandbox is a folder of this machine, so its work stays off the cluster. */
  Engine(Project project, boolean sandboxed) {
    this.offCluster = sandboxed;
    this.settings = project.settings();
    this.readsTables =
        project.sources().values().stream()
            .anyMatch(source -> source.format() instanceof TableSource);
  }

  /** If Spark has yet to start, it will run in this process, whatever master is named. */
  synchronized void keepOffCluster() {
    offCluster = true;
  }

  /** In cluster mode YARN fails an application that has not started Spark soon, or ends without. */
  void startIfYarnIsWaiting() {
    if ("yarn".equals(System.getProperty("spark.master"))
        && "cluster".equals(System.getProperty("spark.submit.deployMode"))) {
      session();
    }
  }

  /** Reports a source whose files only the driver can see. */
  void checkReach(Source source, Problems problems) {
    if (Locations.isPlainPath(source.path().text()) && !session().sparkContext().isLocal()) {
      problems.add(
          source.path().origin(),
          source.name()
              + " is on a local disk, which a cluster's executors cannot reach. Put it on HDFS or"
              + " S3, or write its path as file:///… if every machine mounts it there.");
    }
  }

  public synchronized SparkSession session() {
    if (session == null) {
      // A session of its own keeps this project's settings from any other in the same JVM.
      SparkSession started =
          SparkSession.getDefaultSession().isDefined()
              ? SparkSession.getDefaultSession().get().newSession()
              : start();
      configure(started, Map.of());
      session = started;
    }
    return session;
  }

  /**
   * Has an idle core take Spark and Deequ through their slow first query, while the first job reads
   * and writes.
   */
  synchronized void warmUp() {
    if (fresh && session().sparkContext().isLocal()) {
      fresh = false;
      SparkSession own = session().newSession();
      Thread thread = new Thread(() -> Gate.warmUp(own), "sluice-warm-up");
      thread.setDaemon(true);
      // Most likely the command ended first. Any other failure will meet a job, too.
      thread.setUncaughtExceptionHandler((ended, failure) -> {});
      thread.start();
    }
  }

  /** The session for a job with settings of its own. */
  SparkSession session(Map<String, String> jobSettings) {
    if (jobSettings.isEmpty()) {
      return session();
    }
    SparkSession own = session().newSession();
    configure(own, jobSettings);
    return own;
  }

  /**
   * Does work with a session's settings in force on this thread and in the tasks that it starts.
   */
  public static <T> T within(SparkSession spark, Supplier<T> work) {
    return spark.withActive(() -> SQLExecution.withSQLConfPropagated(spark, work::get));
  }

  private SparkSession start() {
    SparkConf conf = new SparkConf();
    String submittedMaster = conf.get("spark.master", "local");
    if (conf.get("spark.app.name", "").matches("dev\\.sluice\\..*|.*\\.jar")) {
      // Without --name, spark-submit takes the name of the main class or of its jar.
      conf.remove("spark.app.name");
    }
    settings.spark().forEach(conf::set);
    conf.setIfMissing(
        "spark.app.name",
        "sluice " + settings.name().orElse(String.valueOf(settings.folder().getFileName())));
    if (!isLocal(submittedMaster)) {
      conf.set("spark.master", submittedMaster);
    }
    if (!conf.contains("spark.master") || (offCluster && !isLocal(conf.get("spark.master")))) {
      conf.set("spark.master", "local[*]");
    }
    conf.setIfMissing("spark.ui.showConsoleProgress", "false");
    // To explain why an object cannot be serialized, Spark would need a class that Java 25 lacks.
    conf.setIfMissing("spark.serializer.extraDebugInfo", "false");
    if (isLocal(conf.get("spark.master"))) {
      PlainLocalFileSystem.settings()
          .forEach((key, value) -> conf.setIfMissing("spark.hadoop." + key, value));
      conf.setIfMissing("spark.ui.enabled", "false");
      // No network is crossed, so compressing costs more than it saves.
      conf.setIfMissing("spark.shuffle.compress", "false");
      conf.setIfMissing("spark.broadcast.compress", "false");
      // These checksums only tell a faulty network from a faulty disk after a read has failed.
      conf.setIfMissing("spark.shuffle.checksum.enabled", "false");
      conf.setIfMissing("spark.driver.host", "127.0.0.1");
      // With a large heap and few cores, even a task of ten rows would clear 64 MB for itself.
      conf.setIfMissing("spark.buffer.pageSize", "4m");
      conf.setIfMissing(
          "spark.sql.shuffle.partitions",
          String.valueOf(4 * Runtime.getRuntime().availableProcessors()));
      // Spark creates this folder although Sluice stores nothing in it.
      conf.setIfMissing("spark.sql.warehouse.dir", System.getProperty("java.io.tmpdir"));
    } else {
      prepareForCluster(conf);
    }
    if (readsTables) {
      findMetastore(conf);
    }
    fresh = true;
    return SparkSession.builder().config(conf).getOrCreate();
  }

  private static boolean isLocal(String master) {
    return master.matches("local(\\[.*)?");
  }

  /** Tuning is left to the cluster. */
  private void prepareForCluster(SparkConf conf) {
    if (Locations.qualified(settings.warehouse()).startsWith("file:")) {
      throw new InvalidProjectException(
          "sluice.conf: the warehouse is on a local disk, which a cluster's executors cannot reach."
              + " Put it on HDFS or S3.");
    }
    // Spark's lower() and upper() follow each executor's default locale.
    String options = "spark.executor.extraJavaOptions";
    conf.set(options, (conf.get(options, "") + " -Duser.language=en -Duser.country=US").strip());
  }

  /** Hive is switched on only where a metastore is named, or else Spark would create one. */
  private void findMetastore(SparkConf conf) {
    String uris = "spark.hadoop.hive.metastore.uris";
    String catalogUri = settings.catalog().get("uri");
    if ("hive".equalsIgnoreCase(settings.catalog().getOrDefault("type", "hive"))
        && catalogUri != null
        && catalogUri.startsWith("thrift:")) {
      conf.setIfMissing(uris, catalogUri);
    }
    if (conf.contains(uris)
        || Thread.currentThread().getContextClassLoader().getResource("hive-site.xml") != null) {
      conf.setIfMissing("spark.sql.catalogImplementation", "hive");
    }
  }

  private void configure(SparkSession spark, Map<String, String> jobSettings) {
    settings
        .spark(jobSettings)
        .forEach((key, value) -> {
          if (spark.conf().isModifiable(key) || jobSettings.containsKey(key)) {
            spark.conf().set(key, value);
          }
        });
  }
}
