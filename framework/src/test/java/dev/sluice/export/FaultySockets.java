package dev.sluice.export;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.net.SocketFactory;

/**
 * Sockets for PostgreSQL's driver, with a step of Faults at each statement that writes and at the
 * end of its transaction. A kill at any other message leaves what a kill at the next of those does.
 * The driver must spell out each statement, for which it takes {@code prepareThreshold = 0}.
 */
public final class FaultySockets extends SocketFactory {
  /** How many tasks are still to lose their connection just after they have committed. */
  static final AtomicInteger LOST_COMMITS = new AtomicInteger();

  /** In a race it also matters when a run reads. */
  static volatile boolean readsAreSteps;

  private static final Pattern WRITE =
      Pattern.compile("\0(CREATE|ALTER|DROP|INSERT|UPDATE|DELETE|GRANT|REVOKE) ");
  private static final Pattern END = Pattern.compile("COMMIT\0|ROLLBACK\0");

  @Override
  public Socket createSocket() {
    return new Socket() {
      private boolean hasWritten;

      private boolean isStep(String message) {
        if (END.matcher(message).find()) {
          boolean endsWrite = hasWritten;
          hasWritten = false;
          return endsWrite;
        }
        boolean writes = WRITE.matcher(message).find();
        hasWritten |= writes;
        return writes || (readsAreSteps && message.contains(" FROM "));
      }

      @Override
      public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int start, int length) throws IOException {
            String message = new String(bytes, start, length, StandardCharsets.ISO_8859_1);
            if (isStep(message)) {
              Faults.step();
            } else {
              Faults.look();
            }
            out.write(bytes, start, length);
            if (org.apache.spark.TaskContext.get() != null
                && message.contains("COMMIT")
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
