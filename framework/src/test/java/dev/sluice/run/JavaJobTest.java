package dev.sluice.run;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.TestProject;
import dev.sluice.api.JavaJob;
import dev.sluice.api.JobInputs;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import javax.tools.ToolProvider;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JavaJobTest extends ProjectTestBase {
  /** Counts by day. */
  public static final class Daily implements JavaJob {
    @Override
    public Dataset<Row> rows(JobInputs inputs) {
      return inputs
          .table("staged.hits")
          .groupBy("day")
          .count()
          .withColumn("note", lit(inputs.variable("note").orElse("none")));
    }
  }

  /** Builds a fact about all rows into its plan. */
  public static final class Peeking implements JavaJob {
    @Override
    public Dataset<Row> rows(JobInputs inputs) {
      return inputs
          .table("staged.hits")
          .withColumn("total", lit(inputs.table("staged.hits").count()));
    }
  }

  /** Adds the days that it does not have yet. */
  public static final class Adding implements JavaJob {
    @Override
    public Dataset<Row> rows(JobInputs inputs) {
      Dataset<Row> days = inputs.table("staged.hits");
      return inputs
          .existing()
          .map(own -> days.except(own.select("day")))
          .orElse(days)
          .withColumn("seen", lit(inputs.runDate()));
    }
  }

  /** Has a column for each day. */
  public static final class Pivoting implements JavaJob {
    @Override
    public Dataset<Row> rows(JobInputs inputs) {
      return inputs.table("staged.hits").groupBy(col("day").as("d")).pivot("day").count();
    }
  }

  @BeforeEach
  void stageHits() {
    project
        .staging("hits", "columns = [{ name = day, type = date }]\npartition-by = [day]")
        .json("data/hits/1.json", "{'day':'2024-03-01'}");
  }

  @Test
  void aJavaJobIsIncrementalWhereThatIsProved() {
    job(
        "daily",
        Daily.class.getName(),
        "partition-by = [day]\nchecks = [{ check = range, column = count, max = 1 }]");
    job("peeking", Peeking.class.getName(), "partition-by = [day]");
    job("adding", Adding.class.getName(), "materialized = incremental\nstrategy = append")
        .run("--date", "2024-04-01");

    Outcome run =
        project.json("data/hits/2.json", "{'day':'2024-03-02'}").run("--date", "2024-04-02");

    assertThat(run.partitions("published.daily")).containsExactly("day=2024-03-02");
    assertThat(run.message("published.peeking")).contains("looks at the rows of its inputs");
    assertThat(project.query("select total from published.peeking")).containsExactly("2", "2");
    assertThat(project.query("select * from published.adding"))
        .containsExactlyInAnyOrder("2024-03-01,2024-04-01", "2024-03-02,2024-04-02");
    project.run("--select", "daily", "--var", "note=x");
    assertThat(project.query("select distinct note from published.daily")).containsExactly("x");
    assertThat(
            project
                .json("data/hits/3.json", "{'day':'2024-03-02'}")
                .run(ExitCode.STOPPED, "--select", "+daily")
                .status("published.daily"))
        .isEqualTo("blocked");
  }

  @Test
  void codeInAJarRunsInTasksAndIsPartOfTheDefinition() throws IOException {
    job("out", "example.Out", "");
    project.run(
        "--jars",
        jar(
            "first",
            "inputs.table(\"staged.hits\").map((org.apache.spark.api.java.function.MapFunction<Row,"
                + " String>) row -> \"one\", Encoders.STRING()).toDF()"));
    assertThat(project.query("select * from published.out")).containsExactly("one");

    String second = jar("second", "inputs.table(\"staged.hits\").selectExpr(\"'two' as value\")");
    assertThat(project.run("--jars", second).message("published.out"))
        .contains("definition changed");
    assertThat(project.run("--jars", second).status("published.out")).isEqualTo("unchanged");
  }

  @Test
  void codeThatCannotBeSentToTasksIsNamed() throws IOException {
    job("out", "example.Out", "");
    String jar =
        jar(
            "own",
            "inputs.table(\"staged.hits\").filter((org.apache.spark.api.java.function.FilterFunction<Row>)"
                + " row -> hashCode() != 0)");

    assertThat(project.run(ExitCode.FAILED, "--jars", jar).message("published.out"))
        .contains("example.Out")
        .containsIgnoringCase("serializable");
  }

  @Test
  void mistakesAreFoundBeforeAnythingIsWritten() {
    job("absent", "example.Absent", "");
    job("wrong", String.class.getName(), "");
    project.file("published/undeclared.conf", "class = \"" + Daily.class.getName() + "\"");

    assertThat(project.sluice("run").expect(ExitCode.INVALID).err())
        .contains(
            "absent.conf:1: unknown class",
            "does not implement",
            "undeclared.conf:1: unknown input \"staged.hits\"");
    assertThat(project.dataFiles()).isEmpty();
  }

  @Test
  void columnsThatDependOnRowsFailRatherThanVanish() {
    assertThat(
            job("out", Pivoting.class.getName(), "").run(ExitCode.FAILED).message("published.out"))
        .contains("must not depend on the rows");
  }

  private TestProject job(String name, String className, String settings) {
    return project.file(
        "published/" + name + ".conf",
        "class = \"" + className + "\"\ninputs = [staged.hits]\n" + settings);
  }

  private String jar(String name, String rows) throws IOException {
    project.file(
        name + "/Out.java",
        "package example; import dev.sluice.api.*; import org.apache.spark.sql.*; public class Out"
            + " implements JavaJob { public Dataset<Row> rows(JobInputs inputs) { return "
            + rows
            + "; } }");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", project.path(name + "/Out.java").toString()))
        .isZero();
    return project
        .zip(
            name + ".jar",
            "example/Out.class",
            Files.readAllBytes(project.path(name + "/Out.class")))
        .path(name + ".jar")
        .toString();
  }
}
