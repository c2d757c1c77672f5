package dev.sluice.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import java.io.ByteArrayOutputStream;
import java.time.LocalDate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnomalyTest extends ProjectTestBase {
  private static final String JOB = "staged.sales";
  private int files;

  @Test
  void aDayIsComparedWithEarlierDaysAndABlockedValueNeverEntersTheBaseline() {
    job(
        "[day]",
        "metric = \"sum(n)\", strategy = rate-of-change, max-increase = \"50%\", max-decrease ="
            + " 20");
    assertThat(add("a", 1, 100).run().job(JOB).toString()).contains("too little history");
    add("a", 2, 150).run();

    add("a", 3, 300);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(project.run(ExitCode.STOPPED).err())
          .contains(
              "expected a rise of at most 50% and a fall of at most 20; found 300 after 150 in"
                  + " day=2024-03-03");
    }

    project.delete("data/sales/" + files + ".json");
    assertThat(add("a", 3, 129).run(ExitCode.STOPPED).check(JOB, "odd")).isEqualTo("fail 1");
    assertThat(add("a", 3, 1).run().check(JOB, "odd")).isEqualTo("pass 0");
    assertThat(
            project.query(
                "select value, committed from sluice.metrics where metric = 'sum(n)' order by"
                    + " started"))
        .containsExactly(
            "100.0,true", "150.0,true", "300.0,false", "300.0,false", "129.0,false", "130.0,true");
    project.run("--full-refresh");
    project.sluice("check").expect(ExitCode.OK);
  }

  @Test
  void aDayThatIsEmptiedHasFallenToNothing() {
    job(
        "[day]",
        "metric = rows, strategy = rate-of-change, max-decrease = \"30%\" }, { name = sum, check ="
            + " anomaly, metric = \"sum(n)\", strategy = rate-of-change, max-decrease = 1");
    add("a", 1, 5);
    add("a", 2, 5).run();

    Outcome run = project.file("data/sales/2.json", "").run(ExitCode.STOPPED);

    assertThat(Stream.of("odd", "sum").map(check -> run.check(JOB, check))).containsOnly("fail 1");
  }

  @Test
  void eachShopHasItsOwnSeries() {
    job("[shop, day]", "metric = \"sum(n)\", strategy = rate-of-change, max-increase = \"10%\"");
    add("small", 1, 1);
    add("large", 1, 1000).run();

    add("small", 2, 2);
    assertThat(add("large", 2, 1001).run(ExitCode.STOPPED).err())
        .contains("found 2 after 1 in shop=small/day=2024-03-02")
        .doesNotContain("large");
  }

  @Test
  void withoutPartitionsTheRunsAreTheSeriesAlsoThoseBeforeTheCheck() {
    project.staging(
        "sales",
        "columns = [{ name = shop }, { name = day, type = date }, { name = n, type = int }]");
    add("a", 1, 1, 1).run();
    job("[]", "metric = rows, strategy = rate-of-change, max-increase = \"50%\"");

    assertThat(add("a", 2, 1, 1).run(ExitCode.STOPPED).err()).contains("found 4 after 2");
    job("[]", "metric = raw-bytes, strategy = rate-of-change, max-increase = 0");
    assertThat(project.run().check(JOB, "odd")).isEqualTo("pass 0");
    assertThat(add("a", 3, 1, 1, 1).run(ExitCode.STOPPED).check(JOB, "odd")).isEqualTo("fail 1");
  }

  @Test
  void onlineNormalWaitsForEnoughHistory() {
    job("[day]", "metric = \"sum(n)\", strategy = online-normal");
    IntStream.rangeClosed(1, 9).forEach(day -> add("a", day, 100 + day % 3));
    project.run();
    assertThat(add("a", 10, 101).run().job(JOB).toString())
        .contains("too little history (it takes 10 earlier)");

    assertThat(add("a", 11, 102).run().job(JOB).toString()).contains("nothing stands out");
    assertThat(add("a", 12, 500).run(ExitCode.STOPPED).check(JOB, "odd")).isEqualTo("fail 1");
  }

  @Test
  void seasonalKnowsTheWeekendAndPrintsNothing() {
    job("[day]", "metric = \"sum(n)\", strategy = seasonal");
    IntStream.rangeClosed(1, 20).forEach(day -> add("a", day, day % 7 == 0 ? 10 : 100));
    project.run();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    scala.Console.withOut(
        printed,
        () ->
            assertThat(add("a", 21, 10).run().job(JOB).toString()).contains("nothing stands out"));

    assertThat(printed.size()).isZero();
    assertThat(add("a", 22, 10).run(ExitCode.STOPPED).check(JOB, "odd")).isEqualTo("fail 1");
  }

  private void job(String partitions, String check) {
    project.staging(
        "sales",
        "columns = [{ name = shop }, { name = day, type = date }, { name = n, type = int }]\n"
            + "partition-by = "
            + partitions
            + "\nchecks = [{ name = odd, check = anomaly, "
            + check
            + " }]");
  }

  private TestProject add(String shop, int day, int... amounts) {
    return project.json(
        "data/sales/" + ++files + ".json",
        IntStream.of(amounts)
            .mapToObj(n ->
                "{'shop':'" + shop + "','day':'" + LocalDate.of(2024, 3, day) + "','n':" + n + "}")
            .toArray(String[]::new));
  }
}
