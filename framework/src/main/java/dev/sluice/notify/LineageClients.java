package dev.sluice.notify;

import static java.util.Objects.requireNonNull;

import dev.sluice.project.Destination;
import dev.sluice.project.LineageTargets;
import dev.sluice.project.Origin;
import dev.sluice.transform.Failures;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClient;
import io.openlineage.client.transports.HttpConfig;
import io.openlineage.client.transports.HttpTransport;
import io.openlineage.client.transports.HttpTransportResponseException;
import io.openlineage.client.transports.Transport;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.util.Timeout;
import org.slf4j.LoggerFactory;

/**
 * Delivers OpenLineage events. A target that fails is reported once and gets no more events of this
 * run, which therefore waits for at most one time-out.
 */
final class LineageClients implements AutoCloseable {
  private final Origin origin;
  private final Consumer<String> warnings;
  private final Map<String, OpenLineageClient> clients = new LinkedHashMap<>();
  private final Set<String> failed = new HashSet<>();

  LineageClients(LineageTargets targets, Consumer<String> warnings) {
    this.origin = targets.origin();
    this.warnings = warnings;
    targets
        .file()
        .ifPresent(
            file -> clients.put(file.toString(), new OpenLineageClient(new LineageFile(file))));
    targets
        .endpoint()
        .ifPresent(endpoint ->
            clients.put(
                endpoint.url().getHost(),
                new OpenLineageClient(http(endpoint, targets.timeout()))));
  }

  synchronized void send(OpenLineage.RunEvent event) {
    clients.forEach((target, client) -> {
      try {
        if (!failed.contains(target)) {
          client.emit(event);
        }
      } catch (RuntimeException e) {
        failed.add(target);
        warnings.accept(
            origin
                + ": OpenLineage events to "
                + target
                + " failed, and this run sends no more there: "
                + reason(e)
                + ".");
      }
    });
  }

  @Override
  public void close() {
    for (OpenLineageClient client : clients.values()) {
      try {
        client.close();
      } catch (Exception e) {
        LoggerFactory.getLogger(LineageClients.class)
            .warn("An OpenLineage client did not close: {}", e.getClass().getName());
      }
    }
  }

  /** Redirects are not followed, so that a header reaches only the host it is for. */
  private static Transport http(Destination.Webhook endpoint, Duration limit) {
    HttpConfig config = new HttpConfig();
    config.setUrl(endpoint.url());
    config.setHeaders(endpoint.headers());
    Timeout timeout = Timeout.of(limit);
    return new HttpTransport(
        HttpClients.custom()
            .useSystemProperties()
            .disableRedirectHandling()
            .disableAutomaticRetries()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .useSystemProperties()
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(timeout)
                            .setSocketTimeout(timeout)
                            .build())
                    .build())
            .build(),
        config);
  }

  /** A library's message, or a server's, may quote the address with its secret. */
  private static String reason(RuntimeException error) {
    if (error instanceof HttpTransportResponseException refusal) {
      return "it answered HTTP " + refusal.getStatusCode();
    }
    if (error instanceof UncheckedIOException local) {
      return Failures.describe(requireNonNull(local.getCause()));
    }
    return error.getCause() instanceof InterruptedIOException
        ? "it did not answer in time"
        : "it cannot be reached";
  }
}
