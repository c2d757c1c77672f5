package dev.sluice.export;

import dev.sluice.project.Export;
import dev.sluice.project.Job;
import dev.sluice.project.Problems;
import dev.sluice.project.Project;
import dev.sluice.project.Settings;
import dev.sluice.project.Zone;
import dev.sluice.read.Locations;
import dev.sluice.read.SourceFiles;
import dev.sluice.report.ExportReport;
import dev.sluice.transform.Layout;
import java.net.URI;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;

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
          .forEach(other ->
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
          .filter(source -> reaches(source.path().text(), folder, settings.home().address()))
          .forEach(source ->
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

  /** A glob may match whatever lies in the folder before its first wildcard. */
  private static boolean reaches(String source, String folder, String home) {
    String glob = uri(source).getPath();
    // The project's own folder is no pattern, even if its name holds brackets.
    int literal = source.startsWith(home + "/") ? uri(home).getPath().length() : 0;
    Matcher wildcard = SourceFiles.WILDCARD.matcher(glob);
    if (!wildcard.find(Math.min(literal, glob.length()))) {
      return nested(folder, source);
    }
    String fixed = glob.substring(0, glob.lastIndexOf('/', wildcard.start()) + 1);
    return mayShareFileSystem(uri(source), uri(folder))
        && eitherStartsTheOther(fixed, uri(folder).getPath() + "/");
  }

  private static boolean nested(String one, String other) {
    return mayShareFileSystem(uri(one), uri(other))
        && eitherStartsTheOther(uri(one).getPath() + "/", uri(other).getPath() + "/");
  }

  /** A host or a port that is left out is the default one, which may be any. */
  private static boolean mayShareFileSystem(URI one, URI other) {
    return Objects.equals(one.getScheme(), other.getScheme())
        && (one.getAuthority() == null
            || other.getAuthority() == null
            || eitherStartsTheOther(one.getAuthority() + ":", other.getAuthority() + ":"));
  }

  private static boolean eitherStartsTheOther(String first, String second) {
    return first.startsWith(second) || second.startsWith(first);
  }

  private static URI uri(String location) {
    return new org.apache.hadoop.fs.Path(Locations.qualified(location)).toUri();
  }
}
