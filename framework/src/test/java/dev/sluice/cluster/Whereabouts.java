package dev.sluice.cluster;

import dev.sluice.api.JavaJob;
import dev.sluice.api.JobInputs;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.internal.SQLConf;

/** A user's job, which says from within a task how that task is set up. */
public final class Whereabouts implements JavaJob {
  @Override
  public Dataset<Row> rows(JobInputs inputs) {
    return inputs
        .table("published.daily_calls")
        .map(
            (MapFunction<Row, String>)
                row ->
                    String.join(
                        " ",
                        SparkEnv.get().executorId().equals("driver") ? "driver" : "executor",
                        SparkEnv.get().serializer().getClass().getSimpleName(),
                        String.valueOf(SQLConf.get().defaultNumShufflePartitions()),
                        SQLConf.get().sessionLocalTimeZone(),
                        org.apache.spark.unsafe.types.UTF8String.fromString("IÄ")
                            .toLowerCase()
                            .toString()),
            Encoders.STRING())
        .distinct()
        .toDF("task");
  }
}
