package dev.sluice.run;

import dev.sluice.TestProject;
import java.util.Arrays;

/** A staged table of sales by day, and its daily totals. */
final class Sales {
  static final String STAGED =
      """
      columns = [ { name = id, type = int }, { name = day, type = date }, { name = amount, type = int } ]
      key = [id]
      order-by = ["day desc"]
      partition-by = [day]
      checks = [ { check = range, column = amount, max = 100 } ]
      """;
  static final String DAILY = "select day, sum(amount) as total from staged.sales group by day";

  private Sales() {}

  static TestProject in(TestProject project) {
    return project
        .staging("sales", STAGED)
        .file("published/daily.sql", DAILY)
        .file("published/daily.conf", "partition-by = [day]");
  }

  /** Lands a file of sales, each written as "id day amount" with a day of March 2024. */
  static void land(TestProject project, String file, String... sales) {
    project.json(
        "data/sales/" + file + ".json",
        Arrays.stream(sales)
            .map(sale ->
                "{'id':%s,'day':'2024-03-0%s','amount':%s}".formatted((Object[]) sale.split(" ")))
            .toArray(String[]::new));
  }

  static String staged(TestProject project, String... options) {
    return String.join(
        "; ",
        project.query(
            "select concat_ws(' ', id, day(day), amount) from staged.sales order by id", options));
  }

  static String daily(TestProject project, String... options) {
    return String.join(
        "; ",
        project.query(
            "select concat_ws(' ', day(day), total) from published.daily order by day", options));
  }
}
