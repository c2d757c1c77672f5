package dev.sluice.store;

import dev.sluice.project.Access;
import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.read.Locations;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Keeps the folders of zones and tables at the group and permissions that the project sets. */
public final class ZoneAccess {
  private final Settings settings;
  private final Warehouse warehouse;
  private final Configuration hadoop;

  public ZoneAccess(Settings settings, Warehouse warehouse, Configuration hadoop) {
    this.settings = settings;
    this.warehouse = warehouse;
    this.hadoop = hadoop;
  }

  /** Creates the zones' folders, so that what is written into them is never open to others. */
  public void prepare() {
    settings
        .zones()
        .forEach(
            (zone, access) ->
                prepare(
                    new Path(
                        Locations.qualified(settings.warehouse()) + "/" + settings.database(zone)),
                    access));
  }

  /** Covers a job's tables, wherever the catalog put them. */
  public void cover(TableName job, boolean written) {
    for (TableName name : List.of(job, job.rejects(), job.failures())) {
      Access access = settings.zones().get(name.zone());
      if (access != null) {
        warehouse.find(name).ifPresent(table -> cover(table, access, written));
      }
    }
  }

  private void prepare(Path folder, Access access) {
    try {
      FileSystem fileSystem = folder.getFileSystem(hadoop);
      Permissions permissions = new Permissions(fileSystem, access);
      fileSystem.mkdirs(folder);
      if (!permissions.hold(folder)) {
        permissions.applyBelow(folder, folder);
      }
    } catch (IOException e) {
      throw failure(folder, access, e);
    }
  }

  /** The newest metadata file comes last, so it tells whether an earlier run got through. */
  private void cover(StoredTable table, Access access, boolean written) {
    Path folder = new Path(table.metadata().location());
    Path newest = new Path(table.metadata().metadataFileLocation());
    try {
      Permissions permissions = new Permissions(folder.getFileSystem(hadoop), access);
      if (written || !permissions.hold(newest)) {
        permissions.applyBelow(folder, newest);
      }
    } catch (IOException e) {
      throw failure(folder, access, e);
    }
  }

  private static UncheckedIOException failure(Path folder, Access access, IOException cause) {
    return new UncheckedIOException(
        "cannot set the group and permissions of "
            + folder
            + ": "
            + (cause instanceof java.nio.file.attribute.UserPrincipalNotFoundException
                ? "there is no group \"" + access.group().orElse("") + "\"."
                : Failures.describe(cause)),
        cause);
  }
}
