package dev.sluice.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.read.Locations;
import dev.sluice.read.WholeFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.slf4j.LoggerFactory;

/** An export's folder on any Hadoop file system. Paths are those below it. */
record Folder(Path root, FileSystem fileSystem, Configuration hadoop) {

  /** The sizes of all files, and the folders that hold nothing. An object store has no folders. */
  record Listing(SortedMap<String, Long> files, Set<String> emptyFolders) {}

  static Folder at(String location, Configuration hadoop) throws IOException {
    Path path = new Path(Locations.qualified(location));
    FileSystem fileSystem = path.getFileSystem(hadoop);
    return new Folder(fileSystem.makeQualified(path), fileSystem, hadoop);
  }

  Optional<Folder> parent() {
    return Optional.ofNullable(root.getParent()).map(path -> new Folder(path, fileSystem, hadoop));
  }

  Path resolve(String path) {
    return path.isEmpty() ? root : new Path(root + (root.isRoot() ? "" : "/") + path);
  }

  boolean renames() {
    return WholeFile.renames(root);
  }

  /** Everything at and below a folder. */
  Listing list(String folder) throws IOException {
    Listing listing = new Listing(new TreeMap<>(), new HashSet<>());
    list(resolve(folder), listing);
    return listing;
  }

  Optional<String> read(String path) throws IOException {
    try (InputStream in = fileSystem.open(resolve(path))) {
      return Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  void replace(String path, String text) throws IOException {
    WholeFile.replace(resolve(path).getParent().toString(), resolve(path).getName(), text, hadoop);
  }

  void delete(String path) throws IOException {
    if (!fileSystem.delete(resolve(path), false) && fileSystem.exists(resolve(path))) {
      throw new IOException("cannot delete " + resolve(path));
    }
  }

  /** Moves a file, unless a racing run has just moved or deleted it. */
  void move(String from, String to) throws IOException {
    fileSystem.mkdirs(resolve(to).getParent());
    try {
      if (!fileSystem.rename(resolve(from), resolve(to)) && fileSystem.exists(resolve(from))) {
        throw new IOException("cannot rename " + resolve(from) + " to " + resolve(to));
      }
    } catch (FileNotFoundException e) {
      throw new Overtaken();
    }
  }

  /** Removes a folder and those above it, as far as they are empty. */
  void prune(String folder) throws IOException {
    for (String path = folder; !path.isEmpty(); path = FileNames.folderOf(path)) {
      if (children(resolve(path)).length > 0) {
        return;
      }
      fileSystem.delete(resolve(path), false);
    }
  }

  private void list(Path folder, Listing listing) throws IOException {
    try {
      if (renames()) {
        FileStatus[] children = fileSystem.listStatus(folder);
        if (children.length == 0) {
          listing.emptyFolders().add(below(folder));
        }
        for (FileStatus child : children) {
          if (child.isDirectory()) {
            list(child.getPath(), listing);
          } else {
            listing.files().put(below(child.getPath()), child.getLen());
          }
        }
      } else {
        // One request for each thousand files.
        for (RemoteIterator<LocatedFileStatus> all = fileSystem.listFiles(folder, true);
            all.hasNext(); ) {
          FileStatus file = all.next();
          listing.files().put(below(file.getPath()), file.getLen());
        }
      }
    } catch (FileNotFoundException e) {
      LoggerFactory.getLogger(Folder.class).debug("There is no {}", folder, e);
    }
  }

  private FileStatus[] children(Path folder) throws IOException {
    try {
      return fileSystem.listStatus(folder);
    } catch (FileNotFoundException e) {
      return new FileStatus[0];
    }
  }

  private String below(Path path) {
    return path.toUri().getPath().substring(root.toUri().getPath().length()).replaceFirst("^/", "");
  }
}
