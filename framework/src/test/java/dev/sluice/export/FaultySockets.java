package dev.sluice.export;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.SocketFactory;

/** Sockets for PostgreSQL's driver, with a step of Faults at each message to the server. */
public final class FaultySockets extends SocketFactory {
  /** How many tasks are still to lose their connection just after they have committed. */
  static final AtomicInteger LOST_COMMITS = new AtomicInteger();

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int start, int length) throws IOException {
            Faults.step();
            out.write(bytes, start, length);
            if (org.apache.spark.TaskContext.get() != null
                && new String(bytes, start, length, StandardCharsets.ISO_8859_1).contains("COMMIT")
                && LOST_COMMITS.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
              getInputStream().skipNBytes(1);
              throw new IOException("the answer was lost");
            }
          }
        };
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(InetAddress.getByName(host), port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    Socket socket = createSocket();
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host, port);
  }
}
