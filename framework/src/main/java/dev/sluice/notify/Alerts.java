package dev.sluice.notify;

import dev.sluice.project.Alert;
import dev.sluice.project.Destination;
import dev.sluice.project.Email;
import dev.sluice.project.TableName;
import dev.sluice.report.RunReport;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.Set;

/** Sends the alerts that a run calls for. */
public final class Alerts {
  /** A service that asks for a longer wait is given up on, rather than keep a scheduler waiting. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

  /** The wait between two attempts. */
  interface Pause {
    void take(Duration time) throws InterruptedException;
  }

  private Alerts() {}

  /**
   * Sends one message for each alert that listens for something that happened. It never throws.
   *
   * @param command {@code run} or {@code check}
   * @param troubledBefore the tables that were blocked or failed the last time
   * @return a message for each alert that was not delivered, with no secret in it
   */
  public static List<String> send(
      List<Alert> alerts,
      String project,
      Optional<String> environment,
      String command,
      RunReport report,
      Set<TableName> troubledBefore) {
    return send(
        alerts,
        new Notice(new Invocation(project, environment, command), report, troubledBefore),
        time -> Thread.sleep(time.toMillis()));
  }

  static List<String> send(List<Alert> alerts, Notice notice, Pause pause) {
    return alerts.stream()
        .filter(alert -> !Collections.disjoint(alert.on(), notice.events()))
        .flatMap(alert ->
            failure(alert, notice, pause).stream()
                .map(reason ->
                    alert.origin()
                        + ": the alert to "
                        + alert.destination()
                        + " failed: "
                        + reason
                        + "."))
        .toList();
  }

  private static Optional<String> failure(Alert alert, Notice whole, Pause pause) {
    try {
      Notice notice =
          alert.includeRows()
              ? whole
              : new Notice(
                  whole.invocation(), Redaction.of(whole.report()), whole.troubledBefore());
      return deliver(delivery(alert.destination(), notice), alert, pause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.of("it was interrupted");
    } catch (RuntimeException | LinkageError | ServiceConfigurationError e) {
      // A library's message may quote an address with its secret.
      return Optional.of(e instanceof RuntimeException ? e.getClass().getName() : e.toString());
    }
  }

  private static Delivery delivery(Destination destination, Notice notice) {
    if (destination instanceof Email email) {
      return new MailDelivery(email, notice);
    }
    if (destination instanceof Destination.Slack slack) {
      return new SlackPost(slack, notice);
    }
    if (destination instanceof Destination.Telegram telegram) {
      return new TelegramPost(telegram, notice);
    }
    return new WebhookPost((Destination.Webhook) destination, notice);
  }

  private static Optional<String> deliver(Delivery delivery, Alert alert, Pause pause)
      throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        delivery.attempt(alert.timeout());
        return Optional.empty();
      } catch (Undelivered e) {
        String reason = e.getMessage() + (attempt == 1 ? "" : " (" + attempt + " attempts)");
        if (!e.temporary() || attempt > alert.retries()) {
          return Optional.of(reason);
        }
        if (e.askedWait().compareTo(LONGEST_WAIT) > 0) {
          return Optional.of(
              reason + ", and asked for a wait of " + e.askedWait().toSeconds() + " s");
        }
        pause.take(
            e.askedWait().isZero()
                ? Duration.ofSeconds(Math.min(1L << (attempt - 1), LONGEST_WAIT.toSeconds()))
                : e.askedWait());
      }
    }
  }
}
