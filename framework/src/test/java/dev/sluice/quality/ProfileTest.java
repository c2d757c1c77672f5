package dev.sluice.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProfileTest extends ProjectTestBase {
  @Test
  void itDescribesEveryTypeAndSuggestsChecksThatPass() {
    project
        .staging(
            "t",
            """
            columns = [
              { name = id, type = bigint }, { name = nearly, type = int }, { name = "odd.name" }, { name = day, type = date }
              { name = ratio, type = double }, { name = tags, type = "array<int>" }, { name = nothing, type = int, optional = true }
            ]
            """)
        .json(
            "data/t/1.json",
            IntStream.range(0, 100)
                .mapToObj(i ->
                    "{'id':"
                        + (9_007_199_254_740_993L + i)
                        + ",'nearly':"
                        + Math.max(1, i)
                        + ",'odd.name':"
                        + (i < 5 ? "null" : i < 65 ? "'NullValue'" : "'a\\\\ \\'${b}\\''")
                        + ",'day':'"
                        + LocalDate.of(2024, 3, 1).plusDays(i / 10)
                        + "','ratio':"
                        + (i == 0 ? "'NaN'" : i)
                        + ",'tags':[1]}")
                .toArray(String[]::new))
        .run();
    String out = project.sluice("profile", "staged.t").expect(ExitCode.OK).out();
    assertThat(out.replaceAll(" +", " "))
        .contains(
            "staged.t: 100 rows",
            "9007199254740993 to 9007199254741092",
            "odd.name string 95% 2 length 9 NullValue 60%",
            "day date 100% 10 2024-03-01 to 2024-03-10 ██████████",
            "tags array<int> 100% 1",
            "nothing int 0% 0",
            "{ check = unique, column = id }",
            "{ check = range, column = nearly, min = 0 }",
            "{ check = not-null, column = \"odd.name\", tolerate = \"10%\" }",
            "{ check = accepted-values, column = \"odd.name\"")
        .doesNotContain("unique, column = nearly", "range, column = ratio", "column = nothing");

    Outcome pasted =
        project.append("staged/t.conf", out.substring(out.indexOf("# Suggested"))).run();
    assertThat(pasted.job("staged.t").get("checks").findValuesAsText("status"))
        .hasSizeGreaterThan(8)
        .containsOnly("pass");
  }

  @Test
  void aSourceIsProfiledAndTheSiteHasProfilesOnRequest() throws IOException {
    project
        .file("raw/s.conf", "path = data\nformat = csv")
        .file("data/1.csv", "n,word\n9,Private\n10,Private\n")
        .file("raw/none.conf", "path = none\nformat = csv")
        .file("none/1.csv", "n\n");
    assertThat(project.sluice("profile", "s").expect(ExitCode.OK).out().replaceAll(" +", " "))
        .contains("n string (numbers) 100% 2 9 to 10");
    assertThat(project.sluice("profile", "none").expect(ExitCode.OK).out())
        .contains("0 rows")
        .doesNotContain("checks");
    project
        .sluice("docs", "--profile", "--out", project.path("site").toString())
        .expect(ExitCode.OK);
    assertThat(Files.readString(project.path("site/catalogue-files/data.js")))
        .contains("{\"label\":\"Private\",\"rows\":2}");
  }

  @Test
  void aTableThatCannotBeReadIsNamed() {
    project.staging("orders", "columns = [{ name = id }]");
    Map.of(
            "staged.order",
            "Did you mean \"staged.orders\"?",
            "orders",
            "raw.orders or staged.orders",
            "staged.orders",
            "has not been built yet",
            "raw.orders",
            "has no data file")
        .forEach((table, message) ->
            assertThat(project.sluice("profile", table).expect(ExitCode.INVALID).err())
                .contains(message));
  }
}
