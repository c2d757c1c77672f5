package dev.sluice.store;

import dev.sluice.project.Access;
import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.read.Locations;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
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

  /**
   * Creates the zones' folders, so that what is written into them is never open to others.
   *
   * @param warning is told of each folder that is left as it is, because it is shared
   */
  public void prepare(Consumer<String> warning) {
    settings.zones().forEach((zone, access) -> prepare(zone, access, warning));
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

  private void prepare(Zone zone, Access access, Consumer<String> warning) {
    Path folder =
        new Path(Locations.qualified(settings.warehouse()) + "/" + settings.database(zone));
    try {
      FileSystem fileSystem = folder.getFileSystem(hadoop);
      Permissions permissions = new Permissions(fileSystem, access);
      boolean existed = fileSystem.exists(folder);
      fileSystem.mkdirs(folder);
      if (permissions.hold(folder)) {
        return;
      }
      if (existed && isShared(zone)) {
        warning.accept(
            "the group and permissions of "
                + folder
                + " are left as they are, because it is shared with another owner's tables. Set a"
                + " namespace to get folders of your own.");
      } else {
        permissions.applyBelow(folder, folder);
      }
    } catch (IOException e) {
      throw failure(folder, access, e);
    }
  }

  /** Only jobs' tables name their owner. The other zones hold what belongs to those. */
  private boolean isShared(Zone zone) {
    List<Zone> ofJobs = List.of(Zone.STAGED, Zone.PUBLISHED);
    return ofJobs.stream()
        .filter(other -> other == zone || !ofJobs.contains(zone))
        .flatMap(other -> warehouse.list(other).stream())
        .anyMatch(name -> !warehouse.owns(warehouse.entry(name)));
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
