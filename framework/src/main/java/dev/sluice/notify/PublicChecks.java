package dev.sluice.notify;

import dev.sluice.project.Check;
import dev.sluice.quality.CheckResult;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * Shows the checks of one gate to others. A mask cannot recognise a secret that a template has
 * reshaped, nor one that has been replaced since a verdict was recorded.
 */
public record PublicChecks(Mask mask, List<Check> gate) {
  private static final String WITHHELD = "{\"withheld\":\"its template reads a secret\"}";
  private static final Set<String> MONITORS =
      Set.of("integrity", "max-age", "retention", "unprocessed-files", "unpublished-changes");

  /** The checks, with the names and definitions that may be shown. */
  public List<Check> all() {
    return gate.stream()
        .map(check ->
            new Check(
                name(check),
                check.origin(),
                withholds(check) ? WITHHELD : check.definition(),
                check.variables(),
                check.where(),
                check.tolerate(),
                check.onFail(),
                check.expectation()))
        .toList();
  }

  public boolean withholds(Check check) {
    return mask.hides(check.variables());
  }

  /**
   * A verdict from the history, whose check may have been defined otherwise then. The text of an
   * error is left to {@link Redaction}.
   */
  public CheckResult recorded(CheckResult result) {
    // A message is "expected …; …", and only its first part quotes the definition.
    return new CheckResult(
        find(result)
            .map(this::name)
            .orElse(MONITORS.contains(result.name()) ? result.name() : "an earlier check"),
        result.fingerprint(),
        result.status(),
        result.failing(),
        result.status() == CheckResult.Status.ERROR
            ? result.message()
            : StringUtils.substringAfterLast(result.message(), "; "),
        List.of());
  }

  /** A verdict of this run. */
  CheckResult fresh(CheckResult result) {
    return find(result).filter(check -> !withholds(check)).isPresent() ? result : recorded(result);
  }

  private Optional<Check> find(CheckResult result) {
    return gate.stream().filter(check -> check.name().equals(result.name())).findFirst();
  }

  private String name(Check check) {
    return withholds(check) && mayQuoteSecret(check)
        ? "check #" + (gate.indexOf(check) + 1)
        : check.name();
  }

  /** A default name quotes what is checked, and {@code config()} may have computed any other. */
  private boolean mayQuoteSecret(Check check) {
    String subject = check.expectation().subject();
    String file = check.origin().file();
    if (Mask.isNamedByColumns(check)) {
      return false;
    }
    return (!subject.isEmpty() && check.name().contains(subject))
        || (file.endsWith(".sql") && !(file + mask.written(check.origin())).contains(check.name()));
  }
}
