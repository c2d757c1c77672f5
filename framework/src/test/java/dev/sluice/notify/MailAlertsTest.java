package dev.sluice.notify;

import static dev.sluice.notify.Examples.BLOCKED;
import static dev.sluice.notify.Examples.alert;
import static dev.sluice.notify.Examples.notice;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.junit5.GreenMailExtension;
import com.icegreen.greenmail.util.DummySSLServerSocketFactory;
import com.icegreen.greenmail.util.ServerSetup;
import dev.sluice.project.Alert;
import dev.sluice.project.Email;
import dev.sluice.project.Email.Security;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class MailAlertsTest {
  private static final String STORE_PASSWORD = "changeit";
  private static SSLContext usualTrust;
  private static SSLContext testTrust;

  @RegisterExtension
  private final GreenMailExtension server =
      new GreenMailExtension(
          new ServerSetup[] {
            new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP)
                .dynamicPort()
                .setStartTlsEnabled(false),
            new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTPS).dynamicPort()
          });

  private final List<Duration> waits = new ArrayList<>();

  /** The certificate names the address 127.0.0.1, and not localhost. */
  @BeforeAll
  static void makeCertificate(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("server.p12");
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
    command.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
    command.addAll(List.of("-storepass", STORE_PASSWORD, "-keystore", file.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    System.setProperty(
        DummySSLServerSocketFactory.GREENMAIL_KEYSTORE_FILE_PROPERTY, file.toString());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray()));
    usualTrust = SSLContext.getDefault();
    testTrust = SSLContext.getInstance("TLS");
    testTrust.init(null, trust.getTrustManagers(), null);
  }

  @BeforeEach
  void createAccount() {
    server.setUser("sluice@example.com", "sluice", "SECRET");
  }

  @AfterEach
  void restoreTrust() {
    SSLContext.setDefault(usualTrust);
  }

  @Test
  void everyRecipientGetsTheSamePlainMail() throws Exception {
    assertThat(send(plain(Security.NONE, "SECRET"))).isEmpty();

    MimeMessage[] mails = server.getReceivedMessages();
    assertThat(mails).hasSize(2);
    assertThat(mails[0].getMessageID())
        .isEqualTo(mails[1].getMessageID())
        .endsWith("@example.com>");
    assertThat(mails[0].getSubject()).isEqualTo("Sluice shop (prod) run: 1 blocked, 1 skipped");
    assertThat(mails[0].getContentType()).isEqualTo("text/plain; charset=UTF-8");
    assertThat(mails[0].getContent().toString())
        .isEqualToNormalizingNewlines(Examples.BLOCKED_TEXT);
  }

  @Test
  void aNameCannotAddAHeader() throws Exception {
    Invocation invocation = new Invocation("växel\r\nBcc: c@example.com", Optional.empty(), "run");
    Alerts.send(
        List.of(alert(plain(Security.NONE, "SECRET"))),
        new Notice(invocation, BLOCKED, Set.of()),
        waits::add);

    MimeMessage mail = server.getReceivedMessages()[0];
    assertThat(mail.getSubject()).startsWith("Sluice växel Bcc: c@example.com run");
    assertThat(mail.getHeader("Bcc")).isNull();
    assertThat(mail.getContent().toString()).startsWith("Sluice växel");
  }

  @Test
  void aWrongPasswordIsNeitherRepeatedNorShown() {
    assertRefused(
        plain(Security.NONE, "WRONG"), "failed: it did not accept the user and password.");
  }

  @Test
  void startTlsNeverFallsBackToClearText() {
    assertRefused(plain(Security.STARTTLS, "SECRET"), "STARTTLS is required");
  }

  @Test
  void sslDeliversToATrustedServer() {
    SSLContext.setDefault(testTrust);

    assertThat(send(ssl("127.0.0.1"))).isEmpty();
    assertThat(server.getReceivedMessages()).hasSize(2);
  }

  @Test
  void sslRefusesAnUnknownCertificate() {
    assertRefused(ssl("127.0.0.1"), "no secure connection");
  }

  @Test
  void sslRefusesAnotherHostsCertificate() {
    SSLContext.setDefault(testTrust);

    assertRefused(ssl("localhost"), "no secure connection: No name matching localhost");
  }

  @Test
  void aSilentServerTimesOutAndIsTriedAgain() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getByName("127.0.0.1"))) {
      Alert alert =
          alert(
              email("127.0.0.1", silent.getLocalPort(), Security.NONE, "SECRET"),
              Set.of(Alert.Event.BLOCKED),
              false,
              Duration.ofMillis(100));

      assertThat(Alerts.send(List.of(alert), notice(BLOCKED), waits::add))
          .singleElement()
          .asString()
          .endsWith("timed out (3 attempts).");
    }
  }

  private void assertRefused(Email email, String reason) {
    assertThat(send(email))
        .singleElement()
        .asString()
        .contains(reason)
        .doesNotContain("SECRET", "WRONG");
    assertThat(waits).isEmpty();
    assertThat(server.getReceivedMessages()).isEmpty();
  }

  private List<String> send(Email email) {
    return Alerts.send(List.of(alert(email)), notice(BLOCKED), waits::add);
  }

  private Email plain(Security security, String password) {
    return email("127.0.0.1", server.getSmtp().getPort(), security, password);
  }

  private Email ssl(String host) {
    return email(host, server.getSmtps().getPort(), Security.SSL, "SECRET");
  }

  private static Email email(String host, int port, Security security, String password) {
    return new Email(
        host,
        port,
        security,
        Optional.of(new Email.Login("sluice", password)),
        "sluice@example.com",
        List.of("a@example.com", "b@example.com"));
  }
}
