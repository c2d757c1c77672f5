package dev.sluice.read;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** A Hive metastore on the loopback address, with its database in a folder. */
public final class HiveMetastore implements AutoCloseable {
  private final TServerSocket socket;
  private final TThreadPoolServer server;

  public HiveMetastore(Path folder) throws Exception {
    this(folder, Map.of());
  }

  /** A metastore creates the folders of its tables, for which it needs Hadoop's settings. */
  public HiveMetastore(Path folder, Map<String, String> hadoop) throws Exception {
    System.setProperty("derby.stream.error.file", folder.resolve("derby.log").toString());
    HiveConf conf = new HiveConf();
    hadoop.forEach(conf::set);
    conf.set(
        "javax.jdo.option.ConnectionURL",
        "jdbc:derby:" + folder.resolve("metastore") + ";create=true");
    conf.set("hive.metastore.warehouse.dir", folder.resolve("tables").toUri().toString());
    conf.set("hive.metastore.schema.verification", "false");
    conf.set("datanucleus.schema.autoCreateAll", "true");
    // Iceberg's commits need the tables for locks.
    TxnDbUtil.prepDb(conf);
    socket = new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(socket)
                .processor(
                    new TSetIpAddressProcessor<>(
                        RetryingHMSHandler.getProxy(
                            conf, new HiveMetaStore.HMSHandler("test", conf, false), false)))
                .protocolFactory(new TBinaryProtocol.Factory()));
    Thread thread = new Thread(server::serve, "metastore");
    thread.setDaemon(true);
    thread.start();
  }

  public String uri() {
    return "thrift://127.0.0.1:" + socket.getServerSocket().getLocalPort();
  }

  @Override
  public void close() {
    server.stop();
  }
}
