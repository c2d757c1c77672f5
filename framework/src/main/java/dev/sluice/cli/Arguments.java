package dev.sluice.cli;

import dev.sluice.plan.Days;
import dev.sluice.plan.RunClock;
import dev.sluice.plan.Selection;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Moments;
import dev.sluice.project.ProjectOptions;
import dev.sluice.read.ProjectHomes;
import dev.sluice.run.RunOptions;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The words of a command line, sorted by option. Each getter refuses a value that makes no sense.
 */
record Arguments(Map<String, List<String>> values, Instant started) {

  Arguments with(String name, String value) {
    Map<String, List<String>> more = new HashMap<>(values);
    more.put(name, Stream.concat(all(name).stream(), Stream.of(value)).toList());
    return new Arguments(more, started);
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  List<String> all(String name) {
    return values.getOrDefault(name, List.of());
  }

  Optional<String> one(String name) {
    return all(name).stream().findFirst();
  }

  <T> Optional<T> parsed(String name, String expected, Function<String, T> parser) {
    try {
      return one(name).map(parser);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new InvalidProjectException(
          "--" + name + " takes " + expected + ", not \"" + one(name).orElseThrow() + "\".");
    }
  }

  Optional<Integer> number(String name) {
    return parsed(
        name, "a whole number", text -> Integer.valueOf(text.matches("\\d{1,9}") ? text : ""));
  }

  ProjectOptions project() {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String variable : all("var")) {
      if (!variable.matches("(?s)[\\w-]+(\\.[\\w-]+)*=.*")) {
        throw new InvalidProjectException(
            "--var takes NAME=VALUE, where the name holds letters, digits, - and _.");
      }
      variables.put(
          variable.substring(0, variable.indexOf('=')),
          variable.substring(variable.indexOf('=') + 1));
    }
    return new ProjectOptions(
        ProjectHomes.open(one("project").orElse(".")),
        one("env"),
        ProjectOptions.typed(variables),
        zone -> clock(zone).date(),
        Optional.empty());
  }

  RunOptions run(ZoneId zone) {
    if (has("keep-missing") && has("forget-missing")) {
      throw new InvalidProjectException(
          "--keep-missing and --forget-missing contradict each other.");
    }
    int threads =
        parsed(
                "threads",
                "a number from 1 to 999",
                text -> Integer.valueOf(text.matches("[1-9]\\d{0,2}") ? text : ""))
            .orElse(1);
    return new RunOptions(
        selection(),
        clock(zone),
        backfill(),
        threads,
        has("full-refresh"),
        has("keep-missing")
            ? RunOptions.Missing.KEEP
            : has("forget-missing") ? RunOptions.Missing.FORGET : RunOptions.Missing.UNDECIDED,
        jars());
  }

  List<Path> jars() {
    return all("jars").stream()
        .flatMap(jars -> Arrays.stream(jars.split(",", -1)))
        .map(Path::of)
        .toList();
  }

  Selection selection() {
    return new Selection(selectors("select"), selectors("exclude"));
  }

  RunClock clock(ZoneId zone) {
    Instant now = now(zone);
    return new RunClock(now, zone, day("date").orElse(LocalDate.ofInstant(now, zone)));
  }

  private Optional<Days> backfill() {
    Optional<Days> days =
        day("from").flatMap(first -> day("to").map(last -> new Days(first, last)));
    if (has("from") != has("to")
        || days.filter(both -> both.first().isAfter(both.last())).isPresent()) {
      throw new InvalidProjectException(
          "--from and --to go together, and --from is not the later one.");
    }
    return days;
  }

  private Optional<LocalDate> day(String option) {
    return parsed(
        option,
        "a date such as 2024-03-01",
        text -> LocalDate.parse(text.matches("\\d{4}-.*") ? text : ""));
  }

  /** A time without an offset is in the project's zone. */
  private Instant now(ZoneId zone) {
    return parsed("now", "a time such as 2024-03-01T05:00:00Z", text -> Moments.parse(text, zone))
        .orElse(started);
  }

  private List<String> selectors(String option) {
    return all(option).stream()
        .flatMap(words -> Arrays.stream(words.strip().split("[\\s,]+", -1)))
        .toList();
  }

  /** The value of an option without which the command cannot go on. */
  String needed(String name, String complaint) {
    return one(name).orElseThrow(() -> new InvalidProjectException(complaint));
  }
}
