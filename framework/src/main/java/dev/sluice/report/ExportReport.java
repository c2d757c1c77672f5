package dev.sluice.report;

import java.util.List;

/**
 * What a run did to one export of a job.
 *
 * @param target where it goes, in words that hold no secret
 * @param status written, unchanged or failed
 * @param rows those that this run wrote to it
 * @param partitions those that this run replaced or removed in it
 */
public record ExportReport(
    String target,
    JobReport.Status status,
    String message,
    long rows,
    List<String> partitions,
    List<String> warnings) {}
