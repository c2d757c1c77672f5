package dev.sluice.export;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * The manifest in an export's folder, which also says whose the folder is. Each owner's manifest
 * has a name of its own. A newcomer writes one, then looks for others and steps back if it finds
 * any, so two owners never both go on, although an object store has no atomic way to create a file.
 */
final class FolderClaim {
  private static final Pattern MANIFEST =
      Pattern.compile("(.*/)?" + FileNames.HOME + "/export-\\p{XDigit}+\\.json");

  private final Folder folder;
  private final Exporter owner;
  private final String path;

  FolderClaim(Folder folder, Exporter owner) {
    this.folder = folder;
    this.owner = owner;
    this.path = FileNames.HOME + "/export-" + owner.id() + ".json";
  }

  /**
   * This owner's manifest.
   *
   * @throws ExportFailed if this owner has exported nothing yet, and the folder, one below it or
   *     one above it is another's
   */
  Optional<Manifest> read() throws IOException {
    Optional<Manifest> own = read(folder, path);
    if (own.filter(manifest -> !manifest.unwritten()).isPresent()) {
      return own;
    }
    try {
      refuseOthers(folder, "", Set.of(path));
      for (Optional<Folder> above = folder.parent();
          above.isPresent();
          above = above.get().parent()) {
        refuseAbove(above.get());
      }
    } catch (ExportFailed e) {
      folder.delete(path);
      folder.prune(FileNames.HOME);
      throw e;
    }
    return own;
  }

  void write(Manifest manifest) throws IOException {
    folder.replace(path, manifest.toJson());
  }

  /** Removes the manifests that killed runs did not finish, or that were just overtaken. */
  void removeDrafts(Folder.Listing listing) throws IOException {
    for (String file : listing.files().keySet()) {
      if (file.matches(FileNames.HOME + "/\\.[-\\p{XDigit}]{36}\\.tmp")) {
        folder.delete(file);
      }
    }
  }

  void claim() throws IOException {
    try {
      write(Manifest.blank(owner));
    } catch (IOException e) {
      // A racing run may have been first, which is as good.
      if (read(folder, path).isEmpty()) {
        throw e;
      }
    }
  }

  /** Least privilege may hide the folders above. An export there still keeps to its own files. */
  private static void refuseAbove(Folder above) throws IOException {
    try {
      refuseOthers(above, FileNames.HOME, Set.of());
    } catch (AccessDeniedException | org.apache.hadoop.security.AccessControlException e) {
      LoggerFactory.getLogger(FolderClaim.class).debug("Cannot look into {}", above.root(), e);
    }
  }

  private static void refuseOthers(Folder folder, String below, Set<String> own)
      throws IOException {
    for (String file : folder.list(below).files().keySet()) {
      if (MANIFEST.matcher(file).matches() && !own.contains(file)) {
        Optional<Manifest> other = read(folder, file);
        if (other.isPresent()) {
          String place = folder.resolve(file).getParent().getParent().toString();
          throw other.get().owner().refusal(place, "delete that folder");
        }
      }
    }
  }

  private static Optional<Manifest> read(Folder folder, String path) throws IOException {
    return folder.read(path).map(json -> Manifest.parse(json, folder.resolve(path).toString()));
  }
}
