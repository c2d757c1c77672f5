package dev.sluice.export;

import dev.sluice.project.Access;
import dev.sluice.project.Origin;
import dev.sluice.project.Section;
import dev.sluice.project.Settings;
import dev.sluice.read.Locations;
import dev.sluice.transform.Layout;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** {@code type = files}: Parquet, ORC, CSV or JSON in a folder for each partition. */
final class FilesExport implements Target {
  private final Origin origin;
  private final String path;
  private final Encoding encoding;
  private final Optional<Access> access;

  FilesExport(Section section, Settings settings) {
    section.require("path");
    this.origin = section.origin();
    this.path = path(section, settings).orElse("/");
    this.encoding = section.choice("format", Encoding.class).orElse(Encoding.PARQUET);
    this.access = Access.read(section, path);
  }

  static Optional<String> path(Section section, Settings settings) {
    return section.parsed(
        "path",
        text -> {
          String path = settings.home().locate(text);
          String user =
              new org.apache.hadoop.fs.Path(Locations.qualified(path)).toUri().getUserInfo();
          if (user != null && user.contains(":")) {
            throw new IllegalArgumentException(
                "a path is shown in reports, so it cannot hold a password. Use Spark's settings.");
          }
          return path;
        });
  }

  /** The partition columns are in the folders' names, and a file needs at least one. */
  static void requireOtherColumns(Layout layout, Consumer<String> mistake) {
    if (layout.visible().size() == layout.partitionBy().size()) {
      mistake.accept("to be exported as files, a table needs a column that does not partition it.");
    }
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public String name() {
    return path;
  }

  @Override
  public Optional<String> folder() {
    return Optional.of(path);
  }

  @Override
  public void check(Layout layout, Consumer<String> mistake) {
    requireOtherColumns(layout, mistake);
  }

  @Override
  public Replica open(Site site) throws IOException {
    return new FolderReplica(
        site,
        Exporter.of(site, "files"),
        path,
        new FileSettings(
            encoding, Map.of("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"), false),
        access);
  }
}
