package dev.sluice.project;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What builds one table of the staged or published zone. */
public record Job(
    TableName name,
    Origin origin,
    String description,
    String owner,
    Map<Located, String> columnDescriptions,
    Set<Located> optionalColumns,
    List<String> tags,
    List<Located> partitionBy,
    List<Check> checks,
    List<Located> metrics,
    Watch watch,
    List<Export> exports,
    boolean allowEmpty,
    Map<String, String> spark,
    Body body) {

  /** Where the rows come from. */
  public sealed interface Body permits Staging, Model {}

  /** Whether the job has no rows of its own, so that its readers compute them. */
  public boolean inlined() {
    return body instanceof Model model && model.materialization().inlined();
  }

  /** Whether no catalog has the job, not even as a view. */
  public boolean isEphemeral() {
    return kind().equals("ephemeral");
  }

  /** "staging", or the value of {@code materialized}. */
  public String kind() {
    return body instanceof Model model ? model.materialization().kind() : "staging";
  }
}
