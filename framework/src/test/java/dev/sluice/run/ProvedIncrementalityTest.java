package dev.sluice.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Whatever the query and the change, a table equals its query, and only what is proved is skipped.
 */
class ProvedIncrementalityTest extends ProjectTestBase {
  private static final String ONLY = "only the partitions";

  /** Queries whose partitions follow from those of a and b. */
  private static final List<String> PROVED =
      List.of(
          "select day, sum(n) as n from staged.a group by day",
          "select day, id from staged.a where n > 4",
          "select distinct day, shop from staged.a",
          "select day, shop, sum(n) as n from staged.a group by 1, 2 having sum(n) > 5",
          "select date_add(day, 1) as day, count(*) as n from staged.a group by 1",
          "select trunc(day, 'month') as day, sum(n) as n from staged.a group by 1",
          "select coalesce(day, date '2000-01-01') as day, id from staged.a",
          "select day, id, rank() over (partition by day order by n) as r from staged.a",
          "select day, a.id, b.n from staged.a join staged.b using (day)",
          "select day, a.id, b.n from staged.a left join staged.b using (day)",
          "select b.day, a.id, b.n from staged.a right join staged.b on a.day = b.day",
          "select day, id from staged.a left semi join staged.b using (day)",
          "select day, id from staged.a left anti join staged.b using (day)",
          "select day, id, m from staged.a join (select day + 1 as day, n as m from staged.a) using"
              + " (day)",
          "select day, n from staged.a union all select date_sub(day, 2), n from staged.b",
          "select day, n from staged.a union select day, n from staged.b",
          "with t as (select day, n from staged.a) select day, max(n) as n from (select * from t"
              + " union all select * from t) group by day",
          "select day, explode(array(n, id)) as v from staged.a",
          "select day, sum(n) as n from published.q00 group by day");

  /** Queries in which a row reaches other partitions, or might. */
  private static final List<String> UNPROVED =
      List.of(
          "select day, sum(sum(n)) over (order by day) as n from staged.a group by day",
          "select day, id, lag(n) over (order by id) as n from staged.a",
          "select day, sum(n) as n from staged.a group by day union all select null, sum(n) from"
              + " staged.a",
          "select day, sum(n) as n from staged.a group by rollup(day)",
          "select b.day, a.id from staged.a left join staged.b on a.id = b.id",
          "select b.day, a.id from staged.a left join staged.b on a.day = b.day",
          "select coalesce(a.day, b.day) as day, a.id, b.n from staged.a full join staged.b on a.id"
              + " = b.id",
          "select a.day, count(*) as n from staged.a cross join staged.b group by 1",
          "select day, id from staged.a where n > (select avg(n) from staged.a)",
          "select day, id from staged.a where id in (select id from staged.b)",
          "select day, id from staged.a where not exists (select 1 from staged.b where b.n = a.n)",
          "select day, id from (select * from staged.a order by n, id limit 4)",
          "select max(day) as day, shop from staged.a group by shop",
          "select date_add(day, n) as day, id from staged.a",
          "select x.day, y.id from staged.a x join staged.a y on y.day between x.day - 1 and x.day",
          "select day, id from staged.a where n + rand() >= 0");

  @Test
  void incrementalEqualsRebuild() {
    List<String> queries = Stream.concat(PROVED.stream(), UNPROVED.stream()).toList();
    for (int i = 0; i < queries.size(); i++) {
      project
          .file("published/" + name(i) + ".sql", queries.get(i))
          .file("published/" + name(i) + ".conf", "partition-by = [day]\nallow-empty = true");
    }
    String columns =
        "columns = [{ name = id, type = int }, { name = day, type = date }, { name = shop }, { name"
            + " = n, type = int }]\n"
            + "key = [id]\n";
    project
        .staging("a", columns + "partition-by = [day, shop]")
        .staging("b", columns + "partition-by = [day]");
    Random random = new Random(20_240_301);
    for (int round = 0; round < 3; round++) {
      // Later rounds restate keys, so rows move, and partitions empty.
      project.json("data/a/" + round + ".json", records(random, round == 0 ? 9 : 3));
      project.json("data/b/" + round + ".json", records(random, round == 0 ? 7 : 1));
      Outcome run = project.run("--threads", "2");
      for (int i = 0; round > 0 && i < queries.size(); i++) {
        assertThat(run.message("published." + name(i)))
            .as(queries.get(i))
            .contains(i < PROVED.size() ? ONLY : "every partition, because");
      }
      assertThat(project.query(all(queries.size(), i -> "select * from published." + name(i))))
          .containsExactlyInAnyOrderElementsOf(project.query(all(queries.size(), queries::get)));
    }
  }

  @Test
  void changesTravelThroughJobsAndEmptyTheirPartitions() {
    sales(
        "{'id':1,'day':'2024-03-01','n':1}",
        "{'id':2,'day':'2024-03-02','n':2}",
        "{'id':3,'day':null,'n':3}",
        "{'id':4,'day':'2024-04-01','n':4}");
    project
        .file(
            "staged/paid.sql",
            "{{ config(materialized='view') }} select * from staged.sales where n > 0")
        .file(
            "published/daily.sql",
            "{{ config(partition_by='day') }} select day, sum(n) as n from staged.paid group by 1")
        .file(
            "published/monthly.sql",
            "{{ config(partition_by='month') }} select trunc(day, 'month') as month, sum(n) as n"
                + " from published.daily group by 1")
        .run();

    Outcome run =
        project
            .json(
                "data/sales/2.json",
                "{'id':2,'day':'2024-03-02','n':0}",
                "{'id':5,'day':null,'n':5}")
            .run();

    assertThat(run.partitions("published.daily")).containsExactly("day=2024-03-02", "day=null");
    assertThat(run.partitions("published.monthly"))
        .containsExactly("month=2024-03-01", "month=null");
    assertThat(project.query("select * from published.monthly"))
        .containsExactlyInAnyOrder("2024-03-01,1", "2024-04-01,4", ",8");
  }

  @Test
  void twoPartitionColumnsAreTracedTogether() {
    project
        .staging(
            "sales",
            "columns = [{ name = day, type = date }, { name = shop }]\npartition-by = [day, shop]")
        .json(
            "data/sales/1.json",
            "{'day':'2024-03-01','shop':'a'}",
            "{'day':'2024-03-01','shop':null}",
            "{'day':'2024-03-02','shop':'a'}",
            "{'day':'2024-03-02','shop':null}")
        .file(
            "published/counts.sql",
            "{{ config(partition_by=['shop', 'day']) }} select day, shop, count(*) as n from"
                + " staged.sales group by 1, 2")
        .run();

    Outcome run =
        project
            .json(
                "data/sales/2.json",
                "{'day':'2024-03-01','shop':'a'}",
                "{'day':'2024-03-02','shop':null}")
            .run();

    assertThat(run.partitions("published.counts"))
        .containsExactly("shop=a/day=2024-03-01", "shop=null/day=2024-03-02");
    assertThat(project.query("select sum(n), count(*) from published.counts"))
        .containsExactly("6,4");
  }

  @Test
  void onlyAChangedDimensionRebuildsEverything() {
    sales("{'id':1,'day':'2024-03-01','n':1}");
    project
        .staging("rates", "columns = [{ name = rate, type = int }]")
        .json("data/rates/1.json", "{'rate':2}")
        .file(
            "published/daily.sql",
            "{{ config(partition_by='day') }} select day, n * rate as n from staged.sales cross"
                + " join staged.rates")
        .run();

    assertThat(
            project
                .json("data/sales/2.json", "{'id':2,'day':'2024-03-02','n':2}")
                .run()
                .partitions("published.daily"))
        .containsExactly("day=2024-03-02");
    assertThat(project.json("data/rates/1.json", "{'rate':3}").sluice("run").out())
        .contains("every partition, because staged.rates is not partitioned");
    assertThat(project.query("select n from published.daily")).containsExactlyInAnyOrder("3", "6");
  }

  @Test
  void aBackfillRecomputesItsDaysOnly() {
    sales("{'id':1,'day':'2024-03-01','n':1}", "{'id':2,'day':'2024-03-02','n':2}");
    project
        .file(
            "published/running.sql",
            "{{ config(partition_by='day') }} select day, sum(n) over (order by day) as n from"
                + " staged.sales")
        .run();

    assertThat(
            project
                .run("--from", "2024-03-02", "--to", "2024-03-09")
                .partitions("published.running"))
        .containsExactly("day=2024-03-02");
    assertThat(project.query("select n from published.running"))
        .containsExactlyInAnyOrder("1", "3");
  }

  private void sales(String... records) {
    project
        .staging(
            "sales",
            "columns = [{ name = id, type = int }, { name = day, type = date }, { name = n, type ="
                + " int }]\n"
                + "key = [id]\n"
                + "partition-by = [day]")
        .json("data/sales/1.json", records);
  }

  private static String name(int query) {
    return "q" + query / 10 + query % 10;
  }

  private static String all(int count, IntFunction<String> query) {
    return IntStream.range(0, count)
        .mapToObj(i -> "select " + i + ", to_json(struct(*)) from (" + query.apply(i) + ")")
        .collect(joining(" union all "));
  }

  private static String[] records(Random random, int count) {
    List<String> days =
        List.of(
            "null", "'2024-02-28'", "'2024-02-29'", "'2024-03-01'", "'2024-03-02'", "'2024-03-03'");
    return Stream.generate(() ->
            "{'id':"
                + random.nextInt(10)
                + ",'day':"
                + days.get(random.nextInt(days.size()))
                + ",'shop':'"
                + "xy".charAt(random.nextInt(2))
                + "','n':"
                + random.nextInt(10)
                + "}")
        .limit(count)
        .toArray(String[]::new);
  }
}
