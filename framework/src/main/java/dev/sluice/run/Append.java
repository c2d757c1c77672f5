package dev.sluice.run;

import dev.sluice.plan.Fingerprint;
import dev.sluice.plan.Seqs;
import dev.sluice.store.PendingWrite;
import dev.sluice.transform.Fragments;
import dev.sluice.transform.Layout;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** {@code strategy = append}: adds the job's rows, and none of them twice. */
record Append() implements Incremental {
  /**
   * What was added for one day and one set of variables, as far as the job reads them.
   *
   * @param origin the raw files behind the inputs at the time
   * @param current whether the inputs are still as they were then
   * @param runs those that added the rows
   */
  private record Batch(String key, String origin, boolean current, List<String> runs) {
    /** Another strategy may have left notes of its own. */
    static boolean matches(String text) {
      return text.matches("\\p{XDigit}{12} .*");
    }

    static Batch parse(String text) {
      List<String> parts = List.of(text.split(" ", -1));
      return new Batch(
          parts.get(0),
          parts.get(1),
          Boolean.parseBoolean(parts.get(2)),
          parts.subList(3, parts.size()));
    }

    String text(boolean stillCurrent) {
      return String.join(
          " ", key, origin, String.valueOf(current && stillCurrent), String.join(" ", runs));
    }
  }

  /** The runs that added the latest batch, according to a table's notes. */
  static Set<String> lastRuns(List<String> notes) {
    return notes.stream()
        .filter(Batch::matches)
        .reduce((earlier, later) -> later)
        .map(last -> Set.copyOf(Batch.parse(last).runs()))
        .orElse(Set.of());
  }

  @Override
  public String definition() {
    return "append";
  }

  @Override
  public Optional<String> reason(ModelBuild build) {
    return build
        .inputs()
        .news()
        .or(() ->
            Optional.of("its date or variables are new")
                .filter(news -> earlier(build).filter(Batch::current).isEmpty()));
  }

  @Override
  public List<String> remarks(ModelBuild build) {
    return build.run().options().backfill().isPresent() && day(build).isPresent()
        ? List.of("--from and --to do not apply to strategy = append. Run each day with --date.")
        : List.of();
  }

  @Override
  public Step step(ModelBuild build, SparkSession spark, Layout layout) {
    return new Step(
        "",
        (write, warnings) -> {
          Dataset<Row> rows = build.rows(spark, layout);
          String origin = Fingerprint.of(build.origins()).substring(0, 12);
          // A day that is run again gives its earlier rows again, and so does an input that was
          // only rebuilt.
          List<String> runs =
              earlier(build)
                  .filter(batch ->
                      batch.origin().equals(origin)
                          || (day(build).isPresent() && !build.readsItself()))
                  .map(Batch::runs)
                  .orElse(List.of());
          write.write(
              runs.isEmpty()
                  ? rows
                  : without(
                      rows, added(build, runs, write, spark), build.inputs().volatileColumns()));
          Batch batch =
              new Batch(
                  key(build),
                  origin,
                  true,
                  Stream.concat(runs.stream(), Stream.of(build.run().id())).toList());
          build.note(
              Stream.concat(
                      build.batches().stream()
                          .filter(Batch::matches)
                          .map(Batch::parse)
                          .filter(other -> !other.key().equals(batch.key()))
                          .map(other -> other.text(build.inputs().changes().isEmpty())),
                      Stream.of(batch.text(true)))
                  .toList());
          return 0;
        });
  }

  private static Dataset<Row> added(
      ModelBuild build, List<String> runs, PendingWrite write, SparkSession spark) {
    return write.read(
        spark,
        build
            .kept()
            .orElseThrow()
            .filesAddedBy(Set.copyOf(runs))
            .orElseThrow(() ->
                new Blocked(
                    "it has added these rows before, and the snapshots that tell which they"
                        + " were have expired. Run it for a later date.")));
  }

  /** Each earlier row cancels one new row that equals it in all but the given columns. */
  private static Dataset<Row> without(
      Dataset<Row> rows, Dataset<Row> earlier, Set<String> ignored) {
    Column content =
        functions.to_json(
            functions.struct(
                Stream.concat(
                        Stream.of(functions.lit(0)),
                        Arrays.stream(rows.columns())
                            .filter(name -> !ignored.contains(name.toLowerCase(Locale.ROOT)))
                            .map(Fragments::named))
                    .toArray(Column[]::new)),
            Map.of(
                "timestampFormat",
                "yyyy-MM-dd HH:mm:ss.SSSSSSXXX",
                "timestampNTZFormat",
                "yyyy-MM-dd HH:mm:ss.SSSSSS"));
    Column digest = functions.col("_sluice_content");
    Dataset<Row> copies =
        earlier
            .groupBy(functions.sha2(content, 256).as("_sluice_content"))
            .agg(functions.count("*").as("_sluice_copies"));
    return rows.withColumn("_sluice_content", functions.sha2(content, 256))
        .withColumn(
            "_sluice_copy",
            functions
                .row_number()
                .over(org.apache.spark.sql.expressions.Window.partitionBy(digest).orderBy(digest)))
        .join(copies.hint("merge"), Seqs.of(List.of("_sluice_content")), "left")
        .where("_sluice_copy > coalesce(_sluice_copies, 0)")
        .drop("_sluice_content", "_sluice_copy", "_sluice_copies");
  }

  private static Optional<Batch> earlier(ModelBuild build) {
    String key = key(build);
    return build.batches().stream()
        .filter(text -> text.startsWith(key + " "))
        .map(Batch::parse)
        .findFirst();
  }

  private static String key(ModelBuild build) {
    return Fingerprint.of(
            List.of(day(build).map(LocalDate::toString).orElse(""), build.inputs().variables()))
        .substring(0, 12);
  }

  private static Optional<LocalDate> day(ModelBuild build) {
    return build.run().clock().dayFor(build.inputs().seen());
  }
}
