package dev.sluice.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ProjectTestBase;
import dev.sluice.api.JavaJob;
import dev.sluice.api.JobInputs;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Lineage needs no rows, so nothing here is run. */
class ColumnLineageTest extends ProjectTestBase {
  /** Uses the column API. */
  public static final class Totals implements JavaJob {
    @Override
    public Dataset<Row> rows(JobInputs inputs) {
      return inputs.table("staged.orders").groupBy("who").agg(functions.sum("cents").as("total"));
    }
  }

  /** Hides what it does in a function. */
  public static final class Mapped implements JavaJob {
    @Override
    public Dataset<Row> rows(JobInputs inputs) {
      return inputs
          .table("staged.people")
          .select("name")
          .map((MapFunction<Row, String>) Row::toString, Encoders.STRING())
          .toDF("text");
    }
  }

  /** Leaves Catalyst altogether. */
  public static final class Detour implements JavaJob {
    @Override
    public Dataset<Row> rows(JobInputs inputs) {
      Dataset<Row> names = inputs.table("staged.people").select("name");
      return inputs.spark().createDataFrame(names.javaRDD(), names.schema());
    }
  }

  @BeforeEach
  void describeStaging() {
    project
        .staging(
            "orders",
            """
            columns = [
              { name = id, field = body.id, type = int }
              { name = who, field = [body.customer.id, body.guest] }
              { name = cents, field = "body.lines[0].price", type = int, sql = "value * 100" }
              { name = label, sql = "concat(id, who)" }
              { name = tags, type = "array<string>" }
            ]
            key = [id]
            surrogate-key = order_key
            """)
        .staging("people", "columns = [{ name = id }, { name = name, field = full_name }]");
  }

  @Test
  void aStagedColumnComesFromItsRawFields() throws IOException {
    SiteData site = SiteData.of(project);
    assertThat(site.inputs("staged.orders", "who"))
        .containsExactly("copied raw.orders.body.customer.id", "copied raw.orders.body.guest");
    assertThat(site.inputs("staged.orders", "cents"))
        .containsExactly("computed raw.orders.body.lines[0].price");
    assertThat(site.inputs("staged.orders", "label"))
        .containsExactly(
            "computed raw.orders.body.customer.id",
            "computed raw.orders.body.guest",
            "computed raw.orders.body.id");
    assertThat(site.inputs("staged.orders", "order_key"))
        .containsExactly("computed raw.orders.body.id");
  }

  @Test
  void valuesAreFollowedThroughSql() throws IOException {
    project
        .file(
            "published/joined.sql",
            """
            with big as (select * from staged.orders where cents > 5)
            select a.id, b.who as other, p.name, tag, 1 as one,
                   rank() over (order by a.cents) as place,
                   (select max(name) from staged.people where id = a.who) as last
            from big a join big b on a.label = b.label join staged.people p on p.id = a.who
            lateral view explode(a.tags) as tag
            """)
        .file(
            "published/stacked.sql",
            "select who, who as again from staged.orders union select name, id from staged.people")
        .file(
            "published/rolled.sql",
            "select who, sum(cents) as cents, count(*) as n from staged.orders group by"
                + " rollup(who)")
        .file(
            "published/sideways.sql",
            "select twice from staged.orders, lateral (select cents * 2 as twice)")
        .file(
            "published/direct.sql",
            "select get_json_object(body, '$.customer.id') as who, from_json(body, 'id int').id as"
                + " id from raw.orders")
        .file(
            "published/tuple.sql",
            """
            select a.id, b.name, b.dotted, b.chosen from raw.orders
            lateral view json_tuple(body, 'id', 'customer') a as id, customer
            lateral view json_tuple(customer, 'name', 'a.b', a.id) b as name, dotted, chosen
            """)
        .file(
            "published/long.sql", "select stack(2, id, who, cents) as (n, text) from staged.orders")
        .file(
            "published/rows.sql",
            "select inline(array(named_struct('n', id, 'text', who))) from staged.orders")
        .json("data/orders/1.json", "{'body':{'id':1}}");
    SiteData site = SiteData.of(project);
    assertThat(site.inputs("published.joined", "id")).containsExactly("copied staged.orders.id");
    assertThat(site.inputs("published.joined", "other"))
        .containsExactly("copied staged.orders.who");
    assertThat(site.inputs("published.joined", "name"))
        .containsExactly("copied staged.people.name");
    assertThat(site.inputs("published.joined", "tag"))
        .containsExactly("computed staged.orders.tags");
    assertThat(site.inputs("published.joined", "one")).isEmpty();
    assertThat(site.inputs("published.joined", "place"))
        .containsExactly("computed staged.orders.cents");
    assertThat(site.inputs("published.joined", "last"))
        .containsExactly("aggregated staged.people.name");
    assertThat(site.inputs("published.stacked", "who"))
        .containsExactly("copied staged.orders.who", "copied staged.people.name");
    assertThat(site.inputs("published.stacked", "again"))
        .containsExactly("copied staged.orders.who", "copied staged.people.id");
    assertThat(site.inputs("published.rolled", "who")).containsExactly("copied staged.orders.who");
    assertThat(site.inputs("published.rolled", "cents"))
        .containsExactly("aggregated staged.orders.cents");
    assertThat(site.inputs("published.rolled", "n")).isEmpty();
    assertThat(site.inputs("published.sideways", "twice"))
        .containsExactly("computed staged.orders.cents");
    assertThat(site.inputs("published.direct", "who"))
        .containsExactly("copied raw.orders.body.customer.id");
    assertThat(site.inputs("published.direct", "id")).containsExactly("copied raw.orders.body.id");
    assertThat(site.inputs("published.tuple", "id")).containsExactly("copied raw.orders.body.id");
    assertThat(site.inputs("published.tuple", "name"))
        .containsExactly("copied raw.orders.body.customer.name");
    assertThat(site.inputs("published.tuple", "dotted"))
        .containsExactly("copied raw.orders.body.customer.`a.b`");
    assertThat(site.inputs("published.tuple", "chosen"))
        .containsExactly("computed raw.orders.body.customer", "computed raw.orders.body.id");
    assertThat(site.inputs("published.long", "n"))
        .containsExactly("copied staged.orders.cents", "copied staged.orders.id");
    assertThat(site.inputs("published.long", "text")).containsExactly("copied staged.orders.who");
    assertThat(site.inputs("published.rows", "text")).containsExactly("copied staged.orders.who");
  }

  @Test
  void javaIsFollowedAsFarAsCatalystSees() throws IOException {
    Stream.of(Totals.class, Mapped.class, Detour.class)
        .forEach(job ->
            project.file(
                "published/" + job.getSimpleName() + ".conf",
                "class = \""
                    + job.getName()
                    + "\"\ninputs = ["
                    + (job == Totals.class ? "staged.orders" : "staged.people")
                    + "]"));
    SiteData site = SiteData.of(project);
    assertThat(site.inputs("published.totals", "total"))
        .containsExactly("aggregated staged.orders.cents");
    assertThat(site.inputs("published.mapped", "text"))
        .containsExactly("opaque staged.people.name");
    assertThat(site.inputs("published.detour", "name"))
        .containsExactly("opaque staged.people.id", "opaque staged.people.name");
  }
}
