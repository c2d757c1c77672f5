import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.cli.Commands;
import dev.sluice.cli.ExitCode;
import dev.sluice.read.PlainLocalFileSystem;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A plain Spark application that takes one step for each line of JSON on its input, and answers each
 * with a line. It is the hand-written side of a benchmark. With an argument it prepares data instead,
 * and may run Sluice for that.
 */
public final class Steps {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Steps() {}

  public static void main(String[] args) throws IOException {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.warehouse.dir", System.getProperty("java.io.tmpdir"))
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.sources.partitionOverwriteMode", "dynamic")
            .config("spark.sql.shuffle.partitions", 4L * Runtime.getRuntime().availableProcessors());
    if (args.length > 0) {
      PlainLocalFileSystem.settings().forEach((key, value) -> builder.config("spark.hadoop." + key, value));
    }
    SparkSession spark = builder.getOrCreate();
    spark.sparkContext().setLogLevel("ERROR");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (spark) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        JsonNode step = JSON.readTree(line);
        System.out.println(step.has("sluice") ? sluice(words(step.get("sluice"))) : take(spark, step));
      }
    }
  }

  private static String take(SparkSession spark, JsonNode step) {
    if (!step.has("format")) {
      List<Row> rows = spark.sql(step.get("sql").asText()).collectAsList();
      return rows.isEmpty() ? "" : rows.get(0).mkString(",");
    }
    DataFrameWriter<Row> writer =
        spark.sql(step.get("sql").asText()).write().mode("overwrite").format(step.get("format").asText());
    step.get("options").fields().forEachRemaining(option -> writer.option(option.getKey(), option.getValue().asText()));
    (step.get("partitionBy").isEmpty() ? writer : writer.partitionBy(words(step.get("partitionBy")))).save();
    return "";
  }

  private static String sluice(String[] words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ExitCode code = new Commands(new PrintStream(out, true, StandardCharsets.UTF_8), System.err, false).execute(List.of(words));
    if (code != ExitCode.OK) {
      throw new IllegalStateException(out.toString(StandardCharsets.UTF_8));
    }
    return out.toString(StandardCharsets.UTF_8).lines().reduce("", (earlier, later) -> later);
  }

  private static String[] words(JsonNode array) {
    return JSON.convertValue(array, String[].class);
  }
}
