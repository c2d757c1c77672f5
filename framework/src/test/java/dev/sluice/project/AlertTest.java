package dev.sluice.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.sluice.project.Alert.Event;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertTest {
  private final Problems problems = new Problems();
  @TempDir private Path folder;

  @Test
  void defaultsArePinned() throws IOException {
    List<Alert> alerts =
        alerts(
            """
            { type = email, host = mail.example.com, from = "a@example.com", to = "b@example.com" }
            { type = telegram, token = "12:key", chat-id = -100123 }
            { type = email, host = h, port = 465, from = "a@example.com", to = "b@example.com" }
            """);

    assertThat(problems.toList()).isEmpty();
    assertThat(alerts.get(0))
        .isEqualTo(
            new Alert(
                new Origin("sluice.conf", 1),
                new Email(
                    "mail.example.com",
                    587,
                    Email.Security.STARTTLS,
                    Optional.empty(),
                    "a@example.com",
                    List.of("b@example.com")),
                Set.of(Event.BLOCKED, Event.FAILED, Event.RECOVERED),
                false,
                Duration.ofSeconds(10),
                2));
    assertThat(alerts.get(1).destination())
        .isEqualTo(
            new Destination.Telegram(URI.create("https://api.telegram.org"), "12:key", "-100123"));
    assertThat(((Email) alerts.get(2).destination()).security()).isEqualTo(Email.Security.SSL);
  }

  @Test
  void settingsAreReadAndSecretsAreNotShown() throws IOException {
    List<Alert> alerts =
        alerts(
            """
            { type = webhook, url = "https://example.com/SECRET?key=SECRET", on = [warn, failed],
              headers { Authorization = "Bearer SECRET" }, include-rows = true, retries = 0,
              timeout-seconds = 3 }
            { type = slack, url = "https://example.com/services/SECRET" }
            { type = telegram, token = "12:SECRET", chat-id = "@ops" }
            { type = email, host = localhost, security = none, user = me, password = SECRET,
              from = "Växel <a@example.com>", to = ["b@example.com"] }
            """);

    assertThat(problems.toList()).isEmpty();
    assertThat(alerts.get(0))
        .isEqualTo(
            new Alert(
                new Origin("sluice.conf", 1),
                new Destination.Webhook(
                    URI.create("https://example.com/SECRET?key=SECRET"),
                    Map.of("Authorization", "Bearer SECRET")),
                Set.of(Event.WARN, Event.FAILED),
                true,
                Duration.ofSeconds(3),
                0));
    Email email = (Email) alerts.get(3).destination();
    assertThat(email.from()).isEqualTo("=?UTF-8?Q?V=C3=A4xel?= <a@example.com>");
    assertThat(email.login()).contains(new Email.Login("me", "SECRET"));
    assertThat(alerts + " " + email.login()).doesNotContain("SECRET");
  }

  @Test
  void mistakesAreReportedTogetherWithoutSecrets() throws IOException {
    alerts(
        """
        { type = slak, url = "https://example.com/SECRET" }
        { type = slack, url = "example.com/SECRET", on = [blokked], include-row = true }
        { type = webhook, url = "https://me:SECRET@example.com/", headers { Key = "SECRET\\nB: c" } }
        { type = telegram, token = "SECRET/x", on = [], retries = 11 }
        { type = email, host = example.com, security = none, user = me, password = SECRET,
          from = "a@example.com\\r\\nBcc: c@example.com", to = [] }
        { type = email, host = h, user = me, port = 0, from = "a@example.com", to = nobody }
        """);

    assertThat(problems.toList().stream().map(Problem::toString))
        .containsExactlyInAnyOrder(
            "sluice.conf:1: unknown type \"slak\". Did you mean \"slack\"?",
            "sluice.conf:2: invalid url: expected an address that starts with https:// or http://"
                + " and names a host.",
            "sluice.conf:2: invalid on: unknown event \"blokked\". Did you mean \"blocked\"?",
            "sluice.conf:2: unknown key \"include-row\". Did you mean \"include-rows\"?",
            "sluice.conf:3: invalid url: a user and password in the address would not be sent. A"
                + " webhook takes an Authorization header in \"headers\".",
            "sluice.conf:3: the header \"Key\" is reserved, or has a character that HTTP forbids.",
            "sluice.conf:4: invalid token: expected a bot's token: digits, a colon and its key.",
            "sluice.conf:4: \"chat-id\" is required.",
            "sluice.conf:4: \"on\" takes at least one value.",
            "sluice.conf:4: \"retries\" must be from 0 to 10.",
            "sluice.conf:5: the password would cross the network in clear. Set security = starttls"
                + " or ssl.",
            "sluice.conf:6: invalid from: expected one mail address, found \"a@example.com\r\n"
                + "Bcc: c@example.com\".",
            "sluice.conf:6: \"to\" takes at least one value.",
            "sluice.conf:7: \"password\" is required.",
            "sluice.conf:7: \"port\" must be from 1 to 65535.",
            "sluice.conf:7: invalid to: expected one mail address, found \"nobody\".");
  }

  @Test
  void metricFoldersStartAtTheProject() throws IOException {
    MetricFolders folders =
        MetricFolders.read(
            section("events = out/events, prometheus = \"s3a://b/prom\""), ProjectHome.of(folder));

    assertThat(problems.toList()).isEmpty();
    assertThat(folders.events()).contains(folder.resolve("out/events").toString());
    assertThat(folders.prometheus()).contains("s3a://b/prom");
  }

  @Test
  void aMetricFolderIsNotAFile() throws IOException {
    assertThat(
            MetricFolders.read(
                section("prometheus = sluice.prom\nevent = out"), ProjectHome.of(folder)))
        .isEqualTo(MetricFolders.NONE);
    assertThat(problems.toList().stream().map(Problem::toString))
        .containsExactly(
            "sluice.conf:1: invalid prometheus: expected a folder. Sluice names the files, so that"
                + " runs do not overwrite each other.",
            "sluice.conf:2: unknown key \"event\". Did you mean \"events\"?");
  }

  private List<Alert> alerts(String elements) throws IOException {
    return section("alerts = [" + elements + "]").sections("alerts").stream()
        .flatMap(section -> Alert.read(section).stream())
        .toList();
  }

  private Section section(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("sluice.conf"), text);
    return new Section(
        ConfigFactory.parseFile(file.toFile()).resolve().root(),
        new Origin("sluice.conf", 0),
        folder,
        problems);
  }
}
