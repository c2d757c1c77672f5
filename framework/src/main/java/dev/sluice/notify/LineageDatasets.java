package dev.sluice.notify;

import dev.sluice.project.Job;
import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.quality.CheckResult;
import dev.sluice.transform.ColumnLineage;
import io.openlineage.client.OpenLineage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructType;

/** Describes sources and tables as OpenLineage datasets. */
record LineageDatasets(OpenLineage lineage, String namespace, Settings settings, Mask mask) {
  /** The name in the catalog, which tells environments apart. */
  String name(TableName table) {
    return settings.database(table.zone()) + "." + table.name();
  }

  OpenLineage.InputDatasetBuilder input(TableName table) {
    return lineage.newInputDatasetBuilder().namespace(namespace).name(name(table));
  }

  OpenLineage.OutputDatasetBuilder output(TableName table) {
    return lineage.newOutputDatasetBuilder().namespace(namespace).name(name(table));
  }

  OpenLineage.DatasetFacets facets(Job job, LineageEvents.Table table) {
    OpenLineage.DatasetFacetsBuilder facets =
        lineage.newDatasetFacetsBuilder().schema(schema(job, table.columns()));
    if (!table.lineage().equals(ColumnLineage.UNKNOWN)) {
      facets.columnLineage(columnLineage(table.lineage()));
    }
    table
        .rows()
        .ifPresent(rows ->
            facets.dataQualityMetrics(
                lineage
                    .newDataQualityMetricsDatasetFacetBuilder()
                    .rowCount(rows)
                    .columnMetrics(
                        lineage.newDataQualityMetricsDatasetFacetColumnMetricsBuilder().build())
                    .build()));
    if (!job.description().isEmpty()) {
      facets.documentation(
          lineage
              .newDocumentationDatasetFacetBuilder()
              .description(mask.apply(job, job.description()))
              .build());
    }
    if (!job.owner().isEmpty()) {
      facets.ownership(
          lineage.newOwnershipDatasetFacet(
              List.of(
                  lineage
                      .newOwnershipDatasetFacetOwnersBuilder()
                      .name(mask.apply(job, job.owner()))
                      .build())));
    }
    return facets.build();
  }

  OpenLineage.InputDatasetInputFacets assertions(List<CheckResult> checks) {
    return lineage
        .newInputDatasetInputFacetsBuilder()
        .dataQualityAssertions(
            lineage.newDataQualityAssertionsDatasetFacet(
                checks.stream()
                    .map(check ->
                        lineage
                            .newDataQualityAssertionsDatasetFacetAssertionsBuilder()
                            .assertion(mask.apply(check.name()))
                            .success(check.status() == CheckResult.Status.PASS)
                            .severity(
                                check.status() == CheckResult.Status.PASS
                                    ? null
                                    : check.blocks() ? "error" : "warn")
                            .description(mask.apply(check.message()))
                            .build())
                    .toList()))
        .build();
  }

  private OpenLineage.SchemaDatasetFacet schema(Job job, StructType columns) {
    Map<String, String> descriptions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    job.columnDescriptions()
        .forEach((column, text) -> descriptions.put(column.text(), mask.apply(job, text)));
    return lineage.newSchemaDatasetFacet(
        Arrays.stream(columns.fields())
            .map(field ->
                lineage
                    .newSchemaDatasetFacetFieldsBuilder()
                    .name(mask.column(field.name()))
                    .type(field.dataType().catalogString())
                    .description(StringUtils.defaultIfEmpty(descriptions.get(field.name()), null))
                    .build())
            .toList());
  }

  private OpenLineage.ColumnLineageDatasetFacet columnLineage(ColumnLineage traced) {
    OpenLineage.ColumnLineageDatasetFacetFieldsBuilder fields =
        lineage.newColumnLineageDatasetFacetFieldsBuilder();
    new TreeMap<>(traced.columns())
        .forEach((column, inputs) ->
            fields.put(
                mask.column(column),
                lineage
                    .newColumnLineageDatasetFacetFieldsAdditionalBuilder()
                    .inputFields(inputs.stream().map(this::inputField).toList())
                    .build()));
    return lineage.newColumnLineageDatasetFacetBuilder().fields(fields.build()).build();
  }

  private OpenLineage.InputField inputField(ColumnLineage.Input input) {
    String subtype =
        switch (input.way()) {
          case COPIED -> "IDENTITY";
          case COMPUTED, OPAQUE -> "TRANSFORMATION";
          case AGGREGATED -> "AGGREGATION";
        };
    return lineage
        .newInputFieldBuilder()
        .namespace(namespace)
        .name(name(input.table()))
        .field(mask.column(input.column()))
        .transformations(
            List.of(
                lineage
                    .newInputFieldTransformationsBuilder()
                    .type("DIRECT")
                    .subtype(subtype)
                    .build()))
        .build();
  }
}
