package dev.sluice.notify;

import dev.sluice.project.Check;
import dev.sluice.project.Job;
import dev.sluice.project.LineageTargets;
import dev.sluice.project.Project;
import dev.sluice.project.Settings;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.report.JobReport;
import dev.sluice.transform.ColumnLineage;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent.EventType;
import io.openlineage.client.utils.UUIDUtils;
import java.net.URI;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.sql.types.StructType;

/** Tells OpenLineage what the jobs of one run do. No event holds a secret or the values of rows. */
public final class LineageEvents implements AutoCloseable {
  private final OpenLineage lineage =
      new OpenLineage(URI.create("pkg:maven/dev.sluice/sluice-framework"));
  private final LineageClients clients;
  private final LineageDatasets datasets;
  private final Mask mask;
  private final String namespace;

  /**
   * What is known of a job's table once the job has ended.
   *
   * @param rows in all of the table, if it is stored
   */
  public record Table(StructType columns, ColumnLineage lineage, Optional<Long> rows) {}

  /** Failures of delivery are passed on as warnings. */
  public LineageEvents(Project project, LineageTargets targets, Consumer<String> warnings) {
    Settings settings = project.settings();
    this.namespace =
        targets
            .namespace()
            .or(settings::name)
            .orElse(String.valueOf(settings.folder().getFileName()));
    this.mask = new Mask(project);
    this.datasets = new LineageDatasets(lineage, namespace, settings, mask);
    this.clients = new LineageClients(targets, warnings);
  }

  /** Announces a job, and returns the id of this run of it. */
  public UUID started(Job job, Collection<TableName> inputs) {
    UUID id = UUIDUtils.generateNewUUID();
    clients.send(
        event(EventType.START, id, job, inputs, "")
            .outputs(List.of(datasets.output(job.name()).build()))
            .build());
    return id;
  }

  /** Ends a job's run. Blocked data is a failure, and a job that was skipped is aborted. */
  public void ended(
      UUID id,
      Job job,
      Collection<TableName> inputs,
      List<Check> gate,
      JobReport whole,
      Optional<Table> table) {
    JobReport report = Redaction.of(whole);
    EventType type =
        switch (report.status()) {
          case WRITTEN, UNCHANGED -> EventType.COMPLETE;
          case BLOCKED, FAILED -> EventType.FAIL;
          case SKIPPED -> EventType.ABORT;
        };
    OpenLineage.OutputDatasetBuilder output = datasets.output(job.name());
    table.ifPresent(found ->
        output
            .facets(datasets.facets(job, found))
            .outputFacets(
                lineage
                    .newOutputDatasetOutputFacetsBuilder()
                    .outputStatistics(
                        lineage
                            .newOutputStatisticsOutputDatasetFacetBuilder()
                            .rowCount(report.rows().written())
                            .build())
                    .build()));
    String error = report.succeeded() ? "" : Spelling.of(report.status()) + ": " + report.message();
    clients.send(event(type, id, job, inputs, error).outputs(List.of(output.build())).build());
    if (!report.checks().isEmpty()) {
      judged(job, report.checks().stream().map(new PublicChecks(mask, gate)::fresh).toList());
    }
  }

  @Override
  public void close() {
    clients.close();
  }

  /** Assertions are a facet of inputs, so a gate is a job of its own that reads the table. */
  private void judged(Job job, List<CheckResult> checks) {
    OpenLineage.Run run = lineage.newRunBuilder().runId(UUIDUtils.generateNewUUID()).build();
    OpenLineage.Job gate = job(datasets.name(job.name()) + ".checks", "TEST", "");
    clients.send(
        event(EventType.START)
            .run(run)
            .job(gate)
            .inputs(List.of(datasets.input(job.name()).build()))
            .build());
    clients.send(
        event(checks.stream().anyMatch(CheckResult::blocks) ? EventType.FAIL : EventType.COMPLETE)
            .run(run)
            .job(gate)
            .inputs(
                List.of(
                    datasets.input(job.name()).inputFacets(datasets.assertions(checks)).build()))
            .build());
  }

  private OpenLineage.RunEventBuilder event(
      EventType type, UUID id, Job job, Collection<TableName> inputs, String error) {
    OpenLineage.RunFacetsBuilder facets = lineage.newRunFacetsBuilder();
    if (!error.isEmpty()) {
      facets.errorMessage(
          lineage
              .newErrorMessageRunFacetBuilder()
              .message(mask.apply(error))
              .programmingLanguage("JAVA")
              .build());
    }
    return event(type)
        .run(lineage.newRunBuilder().runId(id).facets(facets.build()).build())
        .job(job(datasets.name(job.name()), "MODEL", mask.apply(job, job.description())))
        .inputs(inputs.stream().map(input -> datasets.input(input).build()).toList());
  }

  private OpenLineage.RunEventBuilder event(EventType type) {
    return lineage
        .newRunEventBuilder()
        .eventType(type)
        .eventTime(ZonedDateTime.now(ZoneOffset.UTC));
  }

  private OpenLineage.Job job(String name, String type, String description) {
    OpenLineage.JobFacetsBuilder facets =
        lineage
            .newJobFacetsBuilder()
            .jobType(
                lineage
                    .newJobTypeJobFacetBuilder()
                    .processingType("BATCH")
                    .integration("SLUICE")
                    .jobType(type)
                    .build());
    if (!description.isEmpty()) {
      facets.documentation(
          lineage.newDocumentationJobFacetBuilder().description(description).build());
    }
    return lineage.newJobBuilder().namespace(namespace).name(name).facets(facets.build()).build();
  }
}
