package dev.sluice.export;

import dev.sluice.plan.Fingerprint;
import dev.sluice.project.Settings;
import dev.sluice.read.Locations;
import java.util.List;

/**
 * The one export that may write a place.
 *
 * @param id a fingerprint of its warehouse, table and environment
 * @param name the same for people
 */
record Exporter(String id, String name) {

  /** The variant tells apart two exports of one table that could meet in one place. */
  static Exporter of(Site site, String variant) {
    Settings settings = site.settings();
    String table = settings.database(site.name().zone()) + "." + site.name().name();
    String warehouse =
        new org.apache.hadoop.fs.Path(Locations.qualified(settings.warehouse())).toString();
    return new Exporter(
        Fingerprint.of(List.of(warehouse, table, settings.environment().orElse(""), variant))
            .substring(0, 16),
        table
            + settings.environment().map(name -> " in the environment " + name).orElse("")
            + " of the warehouse "
            + warehouse.replaceFirst("//[^/]*@", "//"));
  }

  /** Refuses a place that this owner holds. */
  ExportFailed refusal(String place, String remedy) {
    return new ExportFailed(
        place
            + " holds the export of "
            + name
            + ". Give each export and environment a place of its own, or "
            + remedy
            + " if that export is no longer wanted.");
  }
}
