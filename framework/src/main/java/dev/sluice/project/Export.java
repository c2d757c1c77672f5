package dev.sluice.project;

/** A copy of a job's table for those who cannot read Iceberg. A later package implements it. */
public interface Export {
  Origin origin();

  /** Reads the keys of one type of export. */
  interface Reader {
    Export read(Section section, Settings settings);
  }
}
