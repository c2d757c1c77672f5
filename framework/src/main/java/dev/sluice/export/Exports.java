package dev.sluice.export;

import dev.sluice.project.Export;
import dev.sluice.project.Job;
import dev.sluice.project.Problems;
import dev.sluice.project.Project;
import dev.sluice.project.Settings;
import dev.sluice.project.Zone;
import dev.sluice.read.Locations;
import dev.sluice.report.ExportReport;
import dev.sluice.transform.Layout;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The types of export. A new one is one class and one line here. */
public final class Exports {
  public static final Map<String, Export.Reader> ALL =
      Map.of("files", FilesExport::new, "hive", HiveExport::new, "jdbc", JdbcExport::new);

  private Exports() {}

  /** Finds the mistakes in a job's exports, without reaching any of them. */
  public static void check(
      Project project, Job job, Layout layout, boolean onCluster, Problems problems) {
    for (Export export : job.exports()) {
      Target target = (Target) export;
      Consumer<String> mistake = message -> problems.add(export.origin(), message);
      target.check(layout, mistake);
      project.jobs().values().stream()
          .flatMap(other -> other.exports().stream())
          .map(Target.class::cast)
          .filter(other -> !other.equals(target) && overlap(target, other))
          .forEach(
              other ->
                  mistake.accept(
                      "the export at " + other.origin() + " writes to " + other.name() + " too."));
      target.folder().ifPresent(folder -> checkFolder(project, folder, onCluster, mistake));
    }
  }

  /**
   * Makes an export equal to its table. What goes wrong is part of the report.
   *
   * @param mayStart whether to write an export that does not exist yet; if not, it has no report
   * @throws InvalidProjectException if the project proves wrong before anything is written
   */
  public static Optional<ExportReport> update(Export export, Site site, boolean mayStart) {
    return new Reconciliation((Target) export, site).run(mayStart);
  }

  private static void checkFolder(
      Project project, String folder, boolean onCluster, Consumer<String> mistake) {
    Settings settings = project.settings();
    if (onCluster && Locations.isPlainPath(folder)) {
      mistake.accept(
          "the export's path is on a local disk, which a cluster's executors cannot reach. Put it"
              + " on HDFS or S3, or write it as file:///… if every machine mounts it there.");
    }
    if (Arrays.stream(Zone.values())
        .map(zone -> settings.warehouse() + "/" + settings.database(zone))
        .anyMatch(zone -> nested(folder, zone))) {
      mistake.accept(
          "the export's path overlaps the warehouse's zones. Give it a folder of its own.");
    } else {
      project.sources().values().stream()
          .filter(source -> nested(folder, source.path().text()))
          .forEach(
              source ->
                  mistake.accept(
                      "the export's path overlaps that of "
                          + source.name()
                          + ", which would read it back. Give it a folder of its own."));
    }
  }

  private static boolean overlap(Target one, Target other) {
    return one.place().equals(other.place())
        || one.folder().flatMap(own -> other.folder().filter(its -> nested(own, its))).isPresent();
  }

  private static boolean nested(String one, String other) {
    String first = new org.apache.hadoop.fs.Path(Locations.qualified(one)) + "/";
    String second = new org.apache.hadoop.fs.Path(Locations.qualified(other)) + "/";
    return first.startsWith(second) || second.startsWith(first);
  }
}
