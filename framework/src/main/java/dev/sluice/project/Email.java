package dev.sluice.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.UnsupportedEncodingException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * Recipients, and the SMTP server that takes their mail.
 *
 * @param from one address, encoded for a header, as is each of {@code to}
 */
public record Email(
    String host, int port, Security security, Optional<Login> login, String from, List<String> to)
    implements Destination {
  /** How the connection is encrypted. */
  public enum Security {
    STARTTLS(587),
    SSL(465),
    NONE(25);

    private final int usualPort;

    Security(int usualPort) {
      this.usualPort = usualPort;
    }
  }

  /** An account on the server. */
  public record Login(String user, String password) {
    @Override
    public String toString() {
      return "Login[" + user + "]";
    }
  }

  static Optional<Email> read(Section section) {
    section.require("host", "from", "to");
    Alert.requireSome(section, "to");
    Optional<String> host = section.text("host");
    Optional<Integer> port = Alert.between(section, "port", 1, 65_535);
    Security security =
        section
            .choice("security", Security.class)
            .orElse(port.orElse(0) == Security.SSL.usualPort ? Security.SSL : Security.STARTTLS);
    Optional<String> user = section.text("user");
    Optional<String> password = section.text("password");
    if (user.isPresent() || password.isPresent()) {
      section.require("user", "password");
    }
    if (password.isPresent()
        && security == Security.NONE
        && host.filter(name -> !name.matches("(?i)localhost|127(\\.\\d{1,3}){3}|::1"))
            .isPresent()) {
      section.problem(
          "security",
          "the password would cross the network in clear. Set security = starttls or ssl.");
    }
    Optional<Login> login = user.flatMap(name -> password.map(secret -> new Login(name, secret)));
    Optional<String> from = section.parsed("from", Email::address);
    List<String> to = section.parsedList("to", Email::address);
    return host.flatMap(server ->
        from.map(sender ->
            new Email(server, port.orElse(security.usualPort), security, login, sender, to)));
  }

  private static String address(String text) {
    String expected = "expected one mail address, found \"" + text + "\".";
    try {
      InternetAddress parsed = new InternetAddress(text, true);
      if (!parsed.getAddress().matches("\\p{Graph}+")) {
        throw new IllegalArgumentException(expected);
      }
      return new InternetAddress(
              parsed.getAddress(), StringUtils.normalizeSpace(parsed.getPersonal()), UTF_8.name())
          .toString();
    } catch (AddressException | UnsupportedEncodingException e) {
      throw new IllegalArgumentException(expected, e);
    }
  }

  @Override
  public String toString() {
    return "the mail server " + host + ":" + port;
  }
}
