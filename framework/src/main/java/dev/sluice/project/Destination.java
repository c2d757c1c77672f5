package dev.sluice.project;

import dev.sluice.project.Destination.Slack;
import dev.sluice.project.Destination.Telegram;
import dev.sluice.project.Destination.Webhook;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.Optional;

/** Where an alert goes. Its {@code toString} names the service and the host, and no secret. */
public sealed interface Destination permits Email, Slack, Telegram, Webhook {
  /** A Slack incoming webhook, whose path is the secret. */
  record Slack(URI url) implements Destination {
    static Optional<Slack> read(Section section) {
      section.require("url");
      return section.parsed("url", Destination::webAddress).map(Slack::new);
    }

    @Override
    public String toString() {
      return "Slack at " + url.getHost();
    }
  }

  /** A chat that a Telegram bot writes to. */
  record Telegram(URI baseUrl, String token, String chatId) implements Destination {
    static Optional<Telegram> read(Section section) {
      section.require("token", "chat-id");
      URI baseUrl =
          section
              .parsed("base-url", Destination::webAddress)
              .orElse(URI.create("https://api.telegram.org"));
      Optional<String> chatId = section.text("chat-id");
      return section
          .parsed("token", Telegram::checkedToken)
          .flatMap(token -> chatId.map(chat -> new Telegram(baseUrl, token, chat)));
    }

    private static String checkedToken(String text) {
      if (!text.strip().matches("\\d+:[\\w-]+")) {
        throw new IllegalArgumentException("expected a bot's token: digits, a colon and its key.");
      }
      return text.strip();
    }

    @Override
    public String toString() {
      return "Telegram at " + baseUrl.getHost();
    }
  }

  /** Any address that takes JSON. Its path, its query and the headers' values may be secrets. */
  record Webhook(URI url, Map<String, String> headers) implements Destination {
    static Optional<Webhook> read(Section section) {
      section.require("url");
      Map<String, String> headers = section.settings("headers");
      headers.forEach((name, value) -> {
        try {
          HttpRequest.newBuilder().header(name, value);
        } catch (IllegalArgumentException e) {
          section.problem(
              "headers",
              "the header \"" + name + "\" is reserved, or has a character that HTTP forbids.");
        }
      });
      return section.parsed("url", Destination::webAddress).map(url -> new Webhook(url, headers));
    }

    @Override
    public String toString() {
      return "the webhook at " + url.getHost();
    }
  }

  /** The parser's own messages would quote the address, so they are left out. */
  private static URI webAddress(String text) {
    String expected = "expected an address that starts with https:// or http:// and names a host.";
    URI url;
    try {
      url = URI.create(text.strip());
      HttpRequest.newBuilder(url);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(expected);
    }
    if (url.getUserInfo() != null) {
      throw new IllegalArgumentException(
          "a user and password in the address would not be sent. A webhook takes an Authorization"
              + " header in \"headers\".");
    }
    return url;
  }
}
