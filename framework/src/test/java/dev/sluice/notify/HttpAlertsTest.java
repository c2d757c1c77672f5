package dev.sluice.notify;

import static dev.sluice.notify.Examples.BLOCKED;
import static dev.sluice.notify.Examples.BLOCKED_TEXT;
import static dev.sluice.notify.Examples.ROW_VALUE;
import static dev.sluice.notify.Examples.alert;
import static dev.sluice.notify.Examples.check;
import static dev.sluice.notify.Examples.job;
import static dev.sluice.notify.Examples.notice;
import static dev.sluice.notify.Examples.run;
import static dev.sluice.notify.Examples.table;
import static dev.sluice.notify.Examples.written;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.project.Alert;
import dev.sluice.project.Alert.Event;
import dev.sluice.project.Destination;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.report.JobReport.Status;
import dev.sluice.report.RunReport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpAlertsTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final List<Long> waits = new ArrayList<>();
  private HttpServer server;

  private record Request(String line, Headers headers, JsonNode body) {
    String text() {
      return body.get("text").asText();
    }
  }

  private record Reply(int status, String body, Map<String, String> headers) {}

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void slackGetsOneMessageWithMarkupOff() {
    assertThat(send(slack(), BLOCKED)).isEmpty();

    assertThat(requests).hasSize(1);
    Request request = requests.get(0);
    assertThat(request.line()).isEqualTo("POST /services/SECRET");
    assertThat(request.headers().getFirst("Content-Type")).isEqualTo("application/json");
    assertThat(request.text()).isEqualTo(BLOCKED_TEXT);
    assertThat(request.body().get("mrkdwn").toString()).isEqualTo("false");
  }

  @Test
  void namesCannotMentionOrLinkInSlack() {
    send(slack(), run(warned("<!channel> & <https://example.com|å>")));

    assertThat(requests.get(0).text())
        .contains("&lt;!channel&gt; &amp; &lt;https://example.com|å&gt;");
  }

  @Test
  void telegramGetsPlainText() {
    assertThat(send(telegram(), BLOCKED)).isEmpty();

    assertThat(requests.get(0).line()).isEqualTo("POST /bot12:SECRET/sendMessage");
    assertThat(requests.get(0).text()).isEqualTo(BLOCKED_TEXT);
    assertThat(requests.get(0).body().get("chat_id").asText()).isEqualTo("-100");
    assertThat(requests.get(0).body().has("parse_mode")).isFalse();
  }

  @Test
  void aWebhookGetsItsHeadersAndTheReport() {
    assertThat(send(webhook(), BLOCKED)).isEmpty();

    JsonNode body = requests.get(0).body();
    assertThat(requests.get(0).headers().getFirst("Authorization")).isEqualTo("Bearer SECRET");
    assertThat(
            Stream.of("/project", "/environment", "/command", "/events/0", "/report/run_id")
                .map(pointer -> body.at(pointer).asText()))
        .containsExactly("shop", "prod", "run", "blocked", "r1");
    assertThat(body.at("/report/jobs/0/checks/0/failing").asInt()).isEqualTo(2);
  }

  @Test
  void rowsLeaveOnlyWhenAskedFor() {
    RunReport report =
        run(BLOCKED.jobs().get(0), job("published.x", Status.FAILED, "no customer " + ROW_VALUE));
    send(webhook(), report);
    send(alert(webhook(), Set.of(Event.BLOCKED), true, Duration.ofSeconds(60)), notice(report));

    assertThat(requests.get(0).body().toString()).doesNotContain(ROW_VALUE);
    assertThat(requests.get(1).text()).contains("no customer " + ROW_VALUE, "    " + ROW_VALUE);
  }

  @Test
  void aLongReportIsCutAndStillSaysWhatWasStopped() {
    RunReport report =
        run(
            Stream.concat(
                    IntStream.range(0, 300).mapToObj(i -> warned("&😀".repeat(i + 240))),
                    BLOCKED.jobs().stream())
                .toArray(JobReport[]::new));
    send(slack(), report);
    send(telegram(), report);

    assertThat(requests.get(0).text()).hasSizeLessThanOrEqualTo(4000);
    assertThat(requests.get(1).text()).hasSizeLessThanOrEqualTo(4096);
    assertThat(requests)
        .allSatisfy(request ->
            assertThat(request.text())
                .contains("Skipped: published.daily", "2 of 5 rows differ", "😀")
                .doesNotContain("?")
                .endsWith("… and more, which the command's output has."));
  }

  @Test
  void anAlertHearsOnlyItsEvents() {
    Map<String, Notice> notices = new LinkedHashMap<>();
    notices.put("fine", notice(run(written("staged.a", List.of(), Map.of()))));
    notices.put("blocked", notice(BLOCKED));
    notices.put("failed", notice(run(job("staged.a", Status.FAILED, ""))));
    notices.put("check", notice(run(warned("c"))));
    notices.put("drift", notice(run(written("staged.a", List.of("a new field"), Map.of()))));
    for (Status status : List.of(Status.UNCHANGED, Status.SKIPPED)) {
      notices.put(
          "then " + status,
          new Notice(Examples.SHOP, run(job("staged.a", status, "")), Set.of(table("staged.a"))));
    }
    List<String> heard = new ArrayList<>();
    notices.forEach((name, notice) -> {
      for (Event event : Event.values()) {
        send(alert(slack(), Set.of(event), false, Duration.ofSeconds(60)), notice);
        requests.forEach(request -> heard.add(name + ": " + event));
        requests.clear();
      }
    });

    assertThat(heard)
        .containsExactly(
            "blocked: BLOCKED",
            "failed: FAILED",
            "check: WARN",
            "drift: WARN",
            "then UNCHANGED: RECOVERED");
  }

  @Test
  void eachServiceIsGivenTheWaitThatItAsksFor() {
    replies.add(new Reply(429, "rate_limited", Map.of("Retry-After", "30")));
    assertThat(send(slack(), BLOCKED)).isEmpty();
    replies.add(new Reply(429, "{\"ok\":false,\"parameters\":{\"retry_after\":7}}", Map.of()));
    assertThat(send(telegram(), BLOCKED)).isEmpty();

    assertThat(waits).containsExactly(30L, 7L);
    assertThat(requests).hasSize(4);
  }

  @Test
  void aLongWaitIsNotTaken() {
    replies.add(new Reply(429, "", Map.of("Retry-After", "3600")));

    assertThat(send(slack(), BLOCKED))
        .singleElement()
        .asString()
        .endsWith("failed: it answered HTTP 429, and asked for a wait of 3600 s.");
    assertThat(waits).isEmpty();
  }

  @Test
  void retriesEndAndTheOtherAlertsAreStillSent() {
    replies.addAll(Collections.nCopies(3, new Reply(502, "<p>no /bot12:SECRET</p>", Map.of())));

    assertThat(
            Alerts.send(List.of(alert(telegram()), alert(slack())), notice(BLOCKED), this::pause))
        .containsExactly(
            "sluice.conf:3: the alert to Telegram at 127.0.0.1 failed: it answered HTTP 502 (3"
                + " attempts).");
    assertThat(waits).containsExactly(1L, 2L);
    assertThat(requests.get(3).line()).isEqualTo("POST /services/SECRET");
  }

  @Test
  void aRefusalIsFinalAndShowsNoSecret() {
    replies.add(new Reply(404, "channel_not_found", Map.of()));
    replies.add(new Reply(400, "{\"description\":\"no chat for 12:SECRET\"}", Map.of()));
    replies.add(new Reply(307, "moved from /SECRET", Map.of("Location", "/elsewhere")));

    assertThat(
            Alerts.send(
                List.of(alert(slack()), alert(telegram()), alert(webhook())),
                "shop",
                Optional.empty(),
                "check",
                BLOCKED,
                Set.of()))
        .containsExactly(
            "sluice.conf:3: the alert to Slack at 127.0.0.1 failed: it answered HTTP 404"
                + " \"channel_not_found\".",
            "sluice.conf:3: the alert to Telegram at 127.0.0.1 failed: it answered HTTP 400 \"no"
                + " chat for 12:…\".",
            "sluice.conf:3: the alert to the webhook at 127.0.0.1 failed: it answered HTTP 307.");
    assertThat(requests).hasSize(3);
    assertThat(requests.get(0).text()).startsWith("Sluice shop check: 1 blocked");
  }

  @Test
  void aReplyThatNeverEndsTimesOut() {
    server.createContext("/services", exchange -> exchange.sendResponseHeaders(200, 0));

    assertThat(
            send(
                alert(slack(), Set.of(Event.BLOCKED), false, Duration.ofMillis(200)),
                notice(BLOCKED)))
        .singleElement()
        .asString()
        .contains("did not answer within", "(3 attempts)");
  }

  @Test
  void aServerThatIsDownIsReported() {
    Destination slack = slack();
    server.stop(0);

    assertThat(send(slack, BLOCKED))
        .containsExactly(
            "sluice.conf:3: the alert to Slack at 127.0.0.1 failed: it cannot be reached (3"
                + " attempts).");
  }

  private static JobReport warned(String check) {
    return job("staged.w", Status.WRITTEN, "", check(check, CheckResult.Status.WARN));
  }

  private List<String> send(Destination destination, RunReport report) {
    return send(alert(destination), notice(report));
  }

  private List<String> send(Alert alert, Notice notice) {
    return Alerts.send(List.of(alert), notice, this::pause);
  }

  private void pause(Duration time) {
    waits.add(time.toSeconds());
  }

  private Destination slack() {
    return new Destination.Slack(url("/services/SECRET"));
  }

  private Destination telegram() {
    return new Destination.Telegram(url("/"), "12:SECRET", "-100");
  }

  private Destination webhook() {
    return new Destination.Webhook(url("/SECRET"), Map.of("Authorization", "Bearer SECRET"));
  }

  private URI url(String path) {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(
          new Request(
              exchange.getRequestMethod() + " " + exchange.getRequestURI(),
              exchange.getRequestHeaders(),
              JSON.readTree(exchange.getRequestBody())));
      Reply reply = replies.isEmpty() ? new Reply(200, "ok", Map.of()) : replies.remove();
      reply.headers().forEach(exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
    }
  }
}
