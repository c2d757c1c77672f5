package dev.sluice.dbt;

import dev.sluice.project.Mistake;
import dev.sluice.project.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What becomes of a test that finds more than so many failures. */
record Severity(boolean warns, long tolerated) {
  private static final Pattern LIMIT =
      Pattern.compile("(?:!=|<>)0|>(\\d{1,18})|>=([1-9]\\d{0,17})");

  /**
   * A test's levels: one, or two if it warns of fewer failures than stop it.
   *
   * @throws Mistake if a check cannot judge as the test does
   */
  static List<Severity> of(Keys config) {
    config.ignore("store_failures");
    config
        .get("fail_calc")
        .filter(sql -> !sql.text().equals("count(*)"))
        .ifPresent(sql -> {
          throw new Mistake(sql.origin(), "a check counts rows, and has no fail_calc.");
        });
    Severity warning = new Severity(true, limit(config, "warn_if"));
    Severity error = new Severity(false, limit(config, "error_if"));
    boolean warns = config.text("severity").filter("warn"::equalsIgnoreCase).isPresent();
    if (!config.unknowable().isEmpty()) {
      Problem problem = config.unknowable().get(0);
      throw new Mistake(problem.origin(), problem.message());
    } else if (warns) {
      return List.of(warning);
    }
    return warning.tolerated < error.tolerated ? List.of(error, warning) : List.of(error);
  }

  void applyTo(Map<String, Object> check) {
    if (warns) {
      check.put("on-fail", "warn");
    }
    if (tolerated > 0) {
      check.put("tolerate", tolerated);
    }
  }

  private static long limit(Keys config, String key) {
    Optional<Value> condition = config.get(key);
    Matcher limit = LIMIT.matcher(condition.map(Value::text).orElse("!=0").replace(" ", ""));
    if (!limit.matches()) {
      throw new Mistake(condition.orElseThrow().origin(), key + " must be like \">10\".");
    } else if (limit.group(2) != null) {
      return Long.parseLong(limit.group(2)) - 1;
    }
    return limit.group(1) == null ? 0 : Long.parseLong(limit.group(1));
  }
}
