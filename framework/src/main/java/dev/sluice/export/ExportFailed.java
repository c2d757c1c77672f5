package dev.sluice.export;

import dev.sluice.report.TextReport;

/** An export cannot be written. It has no cause, since a library's own words may hold a secret. */
final class ExportFailed extends RuntimeException {
  private static final long serialVersionUID = 1;

  ExportFailed(String message) {
    super(message, null, false, false);
  }

  static ExportFailed miscounted(String where, long exported, long stored) {
    return new ExportFailed(
        where
            + " came to "
            + TextReport.count(exported, "row")
            + ", where the table has "
            + TextReport.count(stored, "row")
            + ". The export stays as it was.");
  }
}
