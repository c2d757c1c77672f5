package dev.sluice.export;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An export in a folder, and the metastore's table over it, which follows once the files are in.
 */
final class HiveReplica implements Replica {
  private final HiveTable table;
  private final Optional<String> path;
  private final Folders folders;
  private @Nullable FolderReplica files;

  /** Opens the export's files at a location. */
  interface Folders {
    FolderReplica at(String location) throws IOException;
  }

  HiveReplica(HiveTable table, Optional<String> path, Folders folders) {
    this.table = table;
    this.path = path;
    this.folders = folders;
  }

  @Override
  public String encoding() {
    return requireNonNull(files).encoding();
  }

  @Override
  public Optional<Manifest> manifest() throws IOException {
    table.requireOwn();
    Optional<FolderReplica> found = files();
    return found.isPresent() ? found.get().manifest() : Optional.empty();
  }

  @Override
  public void claim() throws IOException {
    table.createDatabase();
    FolderReplica folder = files().orElseThrow();
    // The database's folder was not known before, so it has not been looked at.
    if (folder.manifest().isEmpty()) {
      folder.claim();
    }
  }

  @Override
  public java.util.function.Predicate<Manifest.Part> intact(Manifest manifest) throws IOException {
    return requireNonNull(files).intact(manifest);
  }

  @Override
  public boolean advance(Change change) throws IOException {
    FolderReplica folder = requireNonNull(files);
    Optional<String> foreign = folder.foreignFiles();
    if (foreign.isPresent()) {
      throw new ExportFailed(foreign.get() + " Hive would count them as rows, so move them away.");
    }
    return folder.advance(change)
        || table.register(change.before(), change.table().layout(), folder.folder());
  }

  @Override
  public void close() {
    table.close();
  }

  private Optional<FolderReplica> files() throws IOException {
    if (files == null) {
      Optional<String> location = path.or(table::defaultLocation);
      files = location.isPresent() ? folders.at(location.get()) : null;
    }
    return Optional.ofNullable(files);
  }
}
