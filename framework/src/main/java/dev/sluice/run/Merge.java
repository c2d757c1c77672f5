package dev.sluice.run;

import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.project.Source;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** {@code strategy = merge}: each row replaces the stored one with its key. */
record Merge(List<Located> key, Optional<Source.OnMissing> onMissing) implements Incremental {
  static Merge read(Section section) {
    return new Merge(
        Upsert.readKey(section),
        section.choice("on-missing", Map.of("remove", Source.OnMissing.REMOVE)));
  }

  @Override
  public List<String> identity() {
    return Located.texts(key);
  }

  @Override
  public String definition() {
    return "merge " + Located.texts(key);
  }

  @Override
  public Layout layout(Layout query, Job job, Fragments columns) {
    Upsert.checkKey(key, columns);
    return query;
  }

  @Override
  public Step step(ModelBuild build, SparkSession spark, Layout layout) {
    List<String> names = Materializations.spelled(key, layout);
    return new Step(
        "",
        (write, warnings) -> {
          build
              .kept()
              .filter(live -> build.inputs().isRedefined())
              .ifPresent(live -> Upsert.requireUnique(live.read(spark), names, "the table's"));
          Dataset<Row> rows = build.rows(spark, layout);
          new Legacy(build, onMissing)
              .requireWholeGroups(spark, new Layout(layout.schema(), names), rows);
          write.write(rows);
          Upsert.requireUnique(write.read(spark, write.addedFiles()), names, "its");
          return build.kept().map(live -> Upsert.displace(spark, live, write, names)).orElse(0L);
        });
  }
}
