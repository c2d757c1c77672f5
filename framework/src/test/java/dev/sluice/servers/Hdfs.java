package dev.sluice.servers;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** HDFS with one data node. Whoever runs the tests is its superuser. */
public final class Hdfs implements FileServer {
  private final MiniDFSCluster cluster;

  public Hdfs(Path folder) throws IOException {
    Configuration hadoop = new Configuration();
    hadoop.set("dfs.namenode.acls.enabled", "true");
    cluster = new MiniDFSCluster.Builder(hadoop, folder.resolve("hdfs").toFile()).build();
  }

  @Override
  public String uri(String path) {
    return "hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/" + path;
  }

  @Override
  public Map<String, String> settings() {
    return Map.of(
        "dfs.replication",
        "1",
        // Closing a file would otherwise sleep 400 ms whenever the data node reports it a moment
        // late.
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms",
        "5",
        "dfs.client.block.write.locateFollowingBlock.retries",
        "12");
  }

  @Override
  public void close() {
    cluster.shutdown();
  }
}
