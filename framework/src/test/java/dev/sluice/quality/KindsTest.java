package dev.sluice.quality;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Every kind of check passes once and fails once. They only warn, so that one run shows them all.
 */
class KindsTest extends ProjectTestBase {
  private static final String JOB = "published.t";
  private static final String ROWS =
      """
      select * from values
        (1, 'a-1', 10, 2.5d, int(null), timestamp '2024-03-31 00:10:00', date '2024-03-01'),
        (2, 'b\\\\2', 20, 0d, 1, timestamp '2024-03-31 01:10:00', date '2024-03-02'),
        (3, null, 30, 0.5d, 9, timestamp '2024-03-31 03:10:00', date '2024-03-05')
      as t(id, `the.code`, n, x, parent, at, day)\
      """;

  @BeforeEach
  void addTables() {
    project
        .file("sluice.conf", "time-zone = Europe/Prague")
        .file("published/t.sql", ROWS)
        .file("published/z.sql", "select explode(array(1, 2, 3, 54)) as id");
  }

  @Test
  void eachKindPassesAndFails() {
    expect(
        """
        pass 0  | check = pattern, column = "the.code", regex = "^[ab][-\\\\\\\\][0-9]$"
        warn 1  | check = pattern, column = "the.code", regex = "-"
        pass 0  | check = references, column = id, to = published.z.id
        warn 1  | check = references, column = parent, to = published.t.id
        pass 0  | check = references, column = parent, to = published.t.id, where = "id < 3"
        pass 0  | check = row-count, min = 3, max = 3
        warn 2  | check = row-count, min = 5
        warn 1  | check = row-count, max = 1, where = "id > 1"
        pass 1  | check = row-count, min = 4, tolerate = "25%"
        pass 0  | check = freshness, column = at, max-age = 50m
        warn 1  | check = freshness, column = at, max-age = 49m
        warn 1  | check = freshness, column = day, max-age = 7d
        pass 0  | check = no-gaps, column = at, every = hour
        warn 2  | check = no-gaps, column = day, every = day
        warn 1  | check = no-gaps, column = at, every = hour, where = "id <> 2"
        pass 0  | check = reconcile, sql = "sum(n)", to = published.z, to-sql = "sum(id)"
        warn 1  | check = reconcile, sql = "count(*)", to = published.z
        pass 0  | check = reconcile, sql = "count(*) + 0.99", to = published.z, to-sql = "count(*)", tolerate = "1%"
        warn 1  | check = reconcile, sql = "count(*)", to = published.z, tolerate = "24%"
        warn 1  | check = reconcile, sql = "max(n)", to = published.z, to-sql = "max(int(null))"
        pass 0  | check = query, sql = "select * from published.t where n > 30"
        warn 3  | check = query, sql = "select * from {{ this }} t join published.z z on t.id = z.id"
        warn 1  | check = query, sql = "select * from published.t", where = "id = 1"
        pass 0  | check = metric, analyzer = Mean, column = n, min = 20, max = 20
        warn 1  | check = metric, analyzer = maximum, column = n, max = 29
        """);
  }

  @Test
  void everyAnalyzerGivesItsValueOfTheRowsThatAreKept() {
    Map<String, String> values = new TreeMap<>();
    """
    size | | 3
    compliance | sql = "parent < 5" | 0.6667
    completeness | column = parent | 0.6667
    min-length | column = "the.code" | 3
    max-length | column = n | 2
    sum | column = n | 60
    mean | column = x | 1
    minimum | column = n | 10
    maximum | column = x | 2.5
    range | column = n | 20
    interquartile-range | column = n | 10
    standard-deviation | column = n | 8.165
    variance | column = n | 66.6667
    skewness | column = n | 0
    kurtosis | column = n | -1.5
    zeros-count | column = x | 1
    correlation | columns = [id, n] | 1
    ratio-of-sums | columns = [id, n] | 0.1
    approx-count-distinct | column = day | 3
    entropy | column = id | 1.0986
    mutual-information | columns = [id, n] | 1.0986
    count-distinct | columns = [id, at] | 3
    distinctness | column = id | 1
    uniqueness | column = id | 1
    unique-value-ratio | column = id | 1
    duplicate-row-count | column = id | 0
    pattern-match | column = n, regex = "^[12]" | 0.6667
    approx-quantile | column = n, quantile = 0.5 | 20
    exact-quantile | column = n, quantile = 0.25 | 15
    """
        .lines()
        .map(line -> line.split("\\|", -1))
        .forEach(parts -> {
          double value = Double.parseDouble(parts[2]);
          values.put(
              parts[0].strip(),
              String.format(
                  Locale.ROOT,
                  "pass 0 | check = metric, where = \"day is not null\", analyzer = %s, min ="
                      + " %.4f, max = %.4f, %s",
                  parts[0],
                  value - 0.001,
                  value + 0.001,
                  parts[1]));
        });
    project.file("published/t.sql", ROWS + " union all select 1, 'longer', 999, 0d, 1, null, null");

    assertThat(values.keySet()).isEqualTo(Analyzers.ALL.keySet());
    expect(String.join("\n", values.values()));
  }

  @Test
  void deequsTrapsAreAvoided() {
    project.file(
        "published/t.sql",
        "select *, 9223372036854775807 as big, array(id) as list from (" + ROWS + ")");

    expect(
        """
        pass 0  | check = metric, analyzer = sum, column = big, min = 2.7e19
        pass 0  | check = metric, analyzer = minimum, column = n, min = 10
        pass 0  | check = metric, analyzer = completeness, column = list, min = 1
        pass 0  | check = accepted-values, column = "the.code", values = [a-1, "b\\\\2"]
        pass 0  | check = rule, sql = "parent > 0"
        pass 0  | check = range, column = day, min = 2024-03-01
        warn 1  | check = range, column = day, max = 2024-03-04
        error 0 | check = rule, sql = "big + id > 0"
        error 0 | check = no-gaps, column = "the.code", every = day
        pass 1  | check = not-null, column = parent, tolerate = 1
        """);
  }

  @Test
  void overNoRowsFreshnessFailsAndRowWiseChecksSaySo() {
    project.file("published/t.sql", ROWS + " where false");

    Outcome run =
        expect(
            """
            pass 0  | check = not-null, column = id
            pass 0  | check = unique, column = id
            pass 0  | check = references, column = id, to = published.z.id
            pass 0  | check = no-gaps, column = at, every = hour
            pass 0  | check = row-count, max = 0, where = "id > 0"
            warn 1  | check = freshness, column = at, max-age = 9w
            warn 1  | check = metric, analyzer = mean, column = n, min = 0
            """);

    assertThat(run.job(JOB).get("checks").findValuesAsText("message").subList(0, 4))
        .allMatch(message -> message.endsWith("there were no rows to check"));
  }

  @Test
  void aFailureSaysWhatWasExpectedAndFound() {
    Outcome run =
        expect(
            """
            warn 1  | check = no-gaps, column = at, every = hour, where = "id <> 2"
            warn 1  | check = freshness, column = at, max-age = 30m
            warn 2  | check = reconcile, sql = "sum(id)", to = published.z, to-sql = "count(*)"
            """);

    assertThat(run.err())
        .contains(
            "expected a row in every hour; 1 of 3 are missing: 2024-03-31 01:00+01:00",
            "expected a row at most 30m old; the newest found is 50m old",
            "expected sum(id) to equal count(*) of published.z; found 6 against 4");
  }

  @Test
  void mistakesInChecksAreFoundTogetherBeforeAnythingIsWritten() {
    project.file(
        "published/t.conf",
        """
        checks = [
          { check = references, column = id, to = published.z.idd }
          { check = references, column = id, to = published.y.id }
          { check = reconcile, sql = "sum(nn)", to = published.z }
          { check = query, sql = "select nothing from published.z" }
          { check = freshness, column = n, max-age = 3h }
          { check = freshness, column = at, max-age = 3 }
          { check = metric, analyzer = meen, column = n, min = 1 }
          { check = pattern, column = n, regex = "(" }
          { check = anomaly, metric = "max(day)", strategy = online-normal }
          { check = not-null, column = n, on-fail = reject }
        ]\
        """);

    assertThat(project.sluice("run").expect(ExitCode.INVALID).err().lines())
        .map(line -> line.replaceFirst("published/t.conf:(\\d+): .*", "$1"))
        .containsExactly("2", "3", "4", "5", "6", "7", "8", "9", "10", "11");
    assertThat(project.path("warehouse")).doesNotExist();
  }

  /** Each line holds a status, the number failing, and a check. */
  private Outcome expect(String table) {
    List<String[]> lines = table.lines().map(line -> line.split("\\|", 2)).toList();
    Outcome run =
        project
            .file(
                "published/t.conf",
                IntStream.range(0, lines.size())
                    .mapToObj(i -> "{ name = c" + i + ", on-fail = warn, " + lines.get(i)[1] + " }")
                    .collect(joining("\n", "checks = [\n", "\n]")))
            .run(
                table.contains("error") ? ExitCode.STOPPED : ExitCode.OK,
                "--now",
                "2024-03-31T02:00:00Z");
    for (int i = 0; i < lines.size(); i++) {
      assertThat(run.check(JOB, "c" + i))
          .as(lines.get(i)[1] + run.job(JOB).get("checks").get(i))
          .isEqualTo(lines.get(i)[0].strip());
    }
    return run;
  }
}
