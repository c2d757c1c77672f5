package dev.sluice.servers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Headless Chromium, driven through chromedriver's WebDriver protocol. */
public final class Browser implements AutoCloseable {
  public static final String ENTER = "\uE007";
  public static final String ESCAPE = "\uE00C";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Programs programs = new Programs();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private String address;

  /** Starts the programs on the PATH, with their files in a folder. No name can be looked up. */
  public Browser(Path folder) throws Exception {
    int port = Programs.freePort();
    programs.serve(
        new ProcessBuilder("chromedriver", "--port=" + port),
        folder.resolve("chromedriver.log"),
        "started successfully");
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-breakpad",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,900",
                "--user-data-dir=" + folder.resolve("profile")));
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox");
    }
    address = "http://127.0.0.1:" + port + "/session";
    address +=
        "/"
            + post(
                    "",
                    Map.of(
                        "capabilities",
                        Map.of(
                            "alwaysMatch",
                            Map.of(
                                "goog:chromeOptions", Map.of("args", flags),
                                "goog:loggingPrefs", Map.of("browser", "ALL"),
                                "timeouts", Map.of("implicit", 10_000)))))
                .get("sessionId")
                .asText();
  }

  public void open(String url) {
    post("/url", Map.of("url", url));
  }

  /** Waits for an element, and clicks it as a mouse would. */
  public void click(String selector) {
    post("/element/" + find(selector) + "/click", Map.of());
  }

  /** Presses keys, wherever the focus is. */
  public void type(String keys) {
    post(
        "/actions",
        Map.of(
            "actions",
            List.of(
                Map.of(
                    "type",
                    "key",
                    "id",
                    "keys",
                    "actions",
                    keys.chars()
                        .mapToObj(Character::toString)
                        .flatMap(key ->
                            Stream.of("keyDown", "keyUp")
                                .map(type -> Map.of("type", type, "value", key)))
                        .toList()))));
  }

  /** Waits for an element, and gives the text of all that match. */
  public List<String> texts(String selector) {
    find(selector);
    return List.of(
        JSON.convertValue(
            evaluate(
                "[...document.querySelectorAll("
                    + JSON.valueToTree(selector)
                    + ")].map(one => one.textContent)"),
            String[].class));
  }

  public JsonNode evaluate(String expression) {
    return post("/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
  }

  /** What the console has shown since the last call, failed and refused requests included. */
  public List<String> console() {
    return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  @Override
  public void close() {
    try (programs) {
      send(HttpRequest.newBuilder(URI.create(address)).DELETE());
    }
  }

  private String find(String selector) {
    return post("/element", Map.of("using", "css selector", "value", selector))
        .elements()
        .next()
        .asText();
  }

  private JsonNode post(String path, Map<String, ?> body) {
    return send(
        HttpRequest.newBuilder(URI.create(address + path))
            .POST(HttpRequest.BodyPublishers.ofString(JSON.valueToTree(body).toString())));
  }

  private JsonNode send(HttpRequest.Builder request) {
    try {
      HttpResponse<String> reply =
          http.send(
              request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString());
      JsonNode value = JSON.readTree(reply.body()).get("value");
      assertThat(reply.statusCode()).as(value.path("message").asText()).isEqualTo(200);
      return value;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
