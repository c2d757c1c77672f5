package dev.sluice.store;

import dev.sluice.project.TableName;
import dev.sluice.transform.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** The rows that offended the checks of one job or source when it was last judged, each as JSON. */
public final class FailuresTable {
  public static final Layout LAYOUT =
      new Layout(StructType.fromDDL("check string, row string, run_id string"), List.of("check"));

  private static final int MOST_ROWS = 100_000;

  private FailuresTable() {}

  /**
   * Replaces the table's rows. It is committed apart from the job's, so that it outlasts a blocked
   * run.
   */
  public static void replace(
      Warehouse warehouse, TableName owner, String runId, Map<String, Dataset<Row>> offenders) {
    Optional<StoredTable> live = warehouse.find(owner.failures());
    if (offenders.isEmpty() && live.stream().allMatch(table -> table.files().isEmpty())) {
      return;
    }
    try (PendingWrite write = warehouse.begin(owner.failures(), live, LAYOUT)) {
      write.removeEverything();
      offenders.forEach((check, rows) ->
          write.write(
              rows.limit(MOST_ROWS)
                  .select(
                      functions.lit(check),
                      functions.to_json(
                          functions.struct(functions.col("*")),
                          Map.of("ignoreNullFields", "false")),
                      functions.lit(runId))
                  .queryExecution()
                  .toRdd()
                  .toJavaRDD()));
      write.commit(runId);
    }
  }
}
