package dev.sluice.read;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/**
 * Lists folders. An object store has none, and gives a thousand files at any depth for the price of
 * one request, so a tree that will be walked there is listed in bulk.
 */
final class Folders {

  private final FileSystem fileSystem;
  private final Map<Path, List<FileStatus>> known = new ConcurrentHashMap<>();

  Folders(FileSystem fileSystem) {
    this.fileSystem = fileSystem;
  }

  /** Says that much of what lies below a folder will be asked for. */
  void expectWalk(Path folder) throws IOException {
    Path top = fileSystem.makeQualified(folder);
    if (!Locations.isObjectStore(top) || known.containsKey(top)) {
      return;
    }
    Map<Path, List<FileStatus>> tree = new HashMap<>();
    tree.put(top, new ArrayList<>());
    RemoteIterator<LocatedFileStatus> files;
    try {
      files = fileSystem.listFiles(top, true);
    } catch (FileNotFoundException e) {
      known.putAll(tree);
      return;
    }
    while (files.hasNext()) {
      add(files.next(), tree);
    }
    known.putAll(tree);
  }

  /** A folder may go while it is being listed, as the working folder of a writer does. */
  List<FileStatus> children(Path folder) throws IOException {
    List<FileStatus> listed = known.get(fileSystem.makeQualified(folder));
    try {
      return listed != null ? listed : List.of(fileSystem.listStatus(folder));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  private static void add(FileStatus child, Map<Path, List<FileStatus>> tree) {
    Path parent = child.getPath().getParent();
    if (parent != null) {
      if (!tree.containsKey(parent)) {
        add(new FileStatus(0, true, 0, 0, 0, parent), tree);
      }
      tree.computeIfAbsent(parent, absent -> new ArrayList<>()).add(child);
    }
  }
}
