package dev.sluice.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes HTTP on to another port of this machine, and keeps the head of each request. */
final class Relay implements AutoCloseable {
  private static final Pattern HEAD =
      Pattern.compile("(?s)(GET|HEAD|PUT|POST|DELETE) /\\S* HTTP/1.1\r\n.*?\r\n\r\n");

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<String> heads = new LinkedBlockingQueue<>();

  Relay(int target) throws IOException {
    threads.submit(
        (Callable<Void>)
            () -> {
              while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                threads.submit(() -> forward(client, server));
                threads.submit(() -> pipe(server, client));
              }
            });
  }

  int port() {
    return listener.getLocalPort();
  }

  List<String> takeHeads() {
    List<String> taken = new ArrayList<>();
    heads.drainTo(taken);
    return taken;
  }

  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    listener.close();
  }

  /** A client sends a head in one piece, and only once it has the answer to its last request. */
  private Void forward(Socket client, Socket server) throws IOException {
    try (client;
        server) {
      byte[] buffer = new byte[64 << 10];
      for (int read; (read = client.getInputStream().read(buffer)) > 0; ) {
        Matcher head = HEAD.matcher(new String(buffer, 0, read, ISO_8859_1));
        if (head.lookingAt()) {
          heads.add(head.group());
        }
        server.getOutputStream().write(buffer, 0, read);
      }
      return null;
    }
  }

  private static long pipe(Socket from, Socket to) throws IOException {
    try (to) {
      return from.getInputStream().transferTo(to.getOutputStream());
    }
  }
}
