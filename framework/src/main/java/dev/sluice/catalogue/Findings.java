package dev.sluice.catalogue;

import dev.sluice.project.Check;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.transform.ColumnLineage;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/**
 * What was found out about one source or job, beyond what its file says.
 *
 * @param monitors their verdicts at this moment
 * @param contents nothing if a source has no files, or a job has not been built
 */
public record Findings(
    TableName name,
    List<TableName> inputs,
    StructType columns,
    ColumnLineage lineage,
    List<Check> checks,
    List<CheckResult> monitors,
    Optional<Contents> contents) {
  Findings withChecks(List<Check> others) {
    return new Findings(name, inputs, columns, lineage, others, monitors, contents);
  }
}
