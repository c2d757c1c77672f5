package dev.sluice.servers;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/** A resource manager and one node manager. Hadoop's MiniYARNCluster would need JUnit 4. */
public final class Yarn implements AutoCloseable {
  private static final List<String> ADDRESSES =
      List.of(
          "resourcemanager.address",
          "resourcemanager.scheduler.address",
          "resourcemanager.resource-tracker.address",
          "resourcemanager.admin.address",
          "resourcemanager.webapp.address",
          "nodemanager.address",
          "nodemanager.localizer.address",
          "nodemanager.collector-service.address",
          "nodemanager.webapp.address");

  private final ResourceManager resources = new ResourceManager();
  private final NodeManager node = new NodeManager();
  private final Path conf;

  public Yarn(Path folder, Hdfs hdfs) throws Exception {
    YarnConfiguration site = new YarnConfiguration();
    hdfs.settings().forEach(site::set);
    site.set("fs.defaultFS", hdfs.uri(""));
    for (String address : ADDRESSES) {
      site.set("yarn." + address, "127.0.0.1:" + Programs.freePort());
    }
    site.set("yarn.nodemanager.local-dirs", folder.resolve("node").toString());
    site.set("yarn.nodemanager.log-dirs", folder.resolve("logs").toString());
    site.set(
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "100");
    site.set("yarn.nodemanager.vmem-check-enabled", "false");
    site.set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100");
    site.set("yarn.scheduler.capacity.root.queues", "default");
    site.set("yarn.scheduler.capacity.root.default.capacity", "100");
    site.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
    conf = Files.createDirectories(folder.resolve("hadoop"));
    for (String file : List.of("core-site.xml", "yarn-site.xml")) {
      try (OutputStream out = Files.newOutputStream(conf.resolve(file))) {
        site.writeXml(out);
      }
    }
    resources.init(new YarnConfiguration(site));
    resources.start();
    node.init(new YarnConfiguration(site));
    node.start();
  }

  /** The folder for {@code HADOOP_CONF_DIR}. */
  public Path conf() {
    return conf;
  }

  @Override
  public void close() {
    node.stop();
    resources.stop();
  }
}
