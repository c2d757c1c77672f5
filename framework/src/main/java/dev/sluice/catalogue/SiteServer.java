package dev.sluice.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.project.InvalidProjectException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Shows a site to this machine. It serves from memory, so no request can reach a file. */
public final class SiteServer implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Map<String, String> TYPES =
      Map.of("html", "text/html", "js", "text/javascript", "css", "text/css");

  private final HttpServer server;

  /**
   * Starts to serve on a port, or on any free one for 0.
   *
   * @throws InvalidProjectException if the port cannot be had
   */
  @SuppressWarnings("AddressSelection") // It is an address already, and no name.
  public SiteServer(StaticSite site, int port) throws IOException {
    try {
      server = HttpServer.create(new InetSocketAddress(LOOPBACK, port), 0);
    } catch (BindException e) {
      throw new InvalidProjectException(
          "--port: cannot listen on " + port + ": " + e.getMessage() + ".");
    }
    server.createContext("/", exchange -> answer(site, exchange));
    server.start();
  }

  public String address() {
    return "http://" + LOOPBACK + ":" + server.getAddress().getPort() + "/";
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static void answer(StaticSite site, HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath().substring(1);
      String name = path.isEmpty() ? StaticSite.INDEX : path;
      String text = site.files().get(name);
      // A page elsewhere could read the site through a name of its own that leads to this machine.
      if (!String.valueOf(exchange.getRequestHeaders().getFirst("Host"))
          .matches("(localhost|127\\.0\\.0\\.1)(:\\d+)?")) {
        exchange.sendResponseHeaders(403, -1);
      } else if (!exchange.getRequestMethod().equals("GET")) {
        exchange.sendResponseHeaders(405, -1);
      } else if (text == null) {
        exchange.sendResponseHeaders(404, -1);
      } else {
        byte[] bytes = text.getBytes(UTF_8);
        exchange
            .getResponseHeaders()
            .set(
                "Content-Type",
                TYPES.get(StringUtils.substringAfterLast(name, ".")) + "; charset=utf-8");
        exchange.sendResponseHeaders(200, bytes.length);
        exchange.getResponseBody().write(bytes);
      }
    }
  }
}
