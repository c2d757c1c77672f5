package dev.sluice.read;

import dev.sluice.plan.RawFile;
import dev.sluice.project.Source;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Lists the data files of a source. */
public final class SourceFiles {
  private static final Pattern NOT_DATA =
      Pattern.compile("(?s)[_.][^=]*|\\..*|.*\\.(_COPYING_|tmp|part)");
  public static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private static final int THREADS = 16;

  private final FileSystem fileSystem;
  private final Folders folders;
  private final List<PathMatcher> excluded;
  private final Optional<String> readyMarker;
  private final SortedMap<String, RawFile> files = new TreeMap<>();
  private final Set<String> readyFolders = new HashSet<>();
  private final Deque<Folder> unlisted = new ArrayDeque<>();

  /** How many steps below the source a delivery lies. */
  private int depth = 1;

  private boolean globbed;

  private record Folder(Path path, String prefix) {}

  private SourceFiles(FileSystem fileSystem, List<String> exclude, Optional<String> readyMarker) {
    this.fileSystem = fileSystem;
    this.folders = new Folders(fileSystem);
    this.readyMarker = readyMarker;
    this.excluded =
        exclude.stream()
            .map(glob -> FileSystems.getDefault().getPathMatcher("glob:" + glob))
            .toList();
  }

  /** The files in path order; none if the path does not exist. */
  public static List<RawFile> list(Source source, Configuration hadoop) {
    try {
      return walk(source.path().text(), source.exclude(), source.readyMarker(), hadoop)
          .counted(source.latestOnly());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot list " + source.name() + ": " + e.getMessage(), e);
    }
  }

  /** The files that a source with just this path and these exclusions would have. */
  public static List<RawFile> list(String location, List<String> exclude, Configuration hadoop)
      throws IOException {
    return walk(location, exclude, Optional.empty(), hadoop).counted(false);
  }

  private static SourceFiles walk(
      String location, List<String> exclude, Optional<String> readyMarker, Configuration hadoop)
      throws IOException {
    Path path = new Path(Locations.qualified(location));
    SourceFiles listing = new SourceFiles(path.getFileSystem(hadoop), exclude, readyMarker);
    listing.start(path);
    listing.descend();
    return listing;
  }

  /** The data files at any depth in a folder, in path order; none if it does not exist. */
  static List<RawFile> under(Path folder, Configuration hadoop) throws IOException {
    SourceFiles listing =
        new SourceFiles(folder.getFileSystem(hadoop), List.of(), Optional.empty());
    listing.unlisted.add(new Folder(folder, ""));
    listing.descend();
    return listing.counted(false);
  }

  private void start(Path path) throws IOException {
    Optional<FileStatus> named = status(path);
    if (named.isPresent()) {
      FileStatus status = named.get();
      if (status.isDirectory()) {
        unlisted.add(new Folder(path, ""));
      } else {
        // A file that the source names outright is data, whatever it is called.
        keep(status, path.getName());
        lookForMarker(path.getParent(), "");
      }
      return;
    }
    // The folders that exist as written are no pattern, even if their names hold brackets.
    Path base = path;
    while (WILDCARD.matcher(base.toUri().getPath()).find() && !fileSystem.exists(base)) {
      base = base.getParent();
    }
    if (base.equals(path)) {
      return;
    }
    String folder = base.toUri().getPath().replaceFirst("/$", "");
    globbed = true;
    for (String pattern :
        org.apache.hadoop.fs.GlobExpander.expand(
            path.toUri().getPath().substring(folder.length()).replaceFirst("^/", ""))) {
      match(base, "", List.of(pattern.split("/+", -1)));
    }
  }

  private Optional<FileStatus> status(Path path) throws IOException {
    try {
      return Optional.of(fileSystem.getFileStatus(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  /** Follows a glob step by step. Hadoop's own search fails on a name with a colon. */
  private void match(Path folder, String prefix, List<String> steps) throws IOException {
    org.apache.hadoop.fs.GlobFilter step = new org.apache.hadoop.fs.GlobFilter(steps.get(0));
    List<FileStatus> children = folders.children(folder);
    if (children.stream()
        .anyMatch(child -> readyMarker.equals(Optional.of(child.getPath().getName())))) {
      readyFolders.add(prefix);
    }
    List<FileStatus> matches =
        children.stream()
            .filter(child -> step.accept(child.getPath()))
            .filter(child -> !NOT_DATA.matcher(child.getPath().getName()).matches())
            .toList();
    // A step without a wildcard may pick a small folder from among huge ones.
    if (2 * matches.stream().filter(FileStatus::isDirectory).count() > children.size()
        && steps.stream().allMatch(later -> WILDCARD.matcher(later).find())) {
      folders.expectWalk(folder);
    }
    for (FileStatus child : matches) {
      String name = child.getPath().getName();
      if (steps.size() == 1) {
        add(child, prefix + name);
        depth = prefix.split("/", -1).length;
      } else if (child.isDirectory()) {
        match(child.getPath(), prefix + name + "/", steps.subList(1, steps.size()));
      }
    }
  }

  private void lookForMarker(Path folder, String prefix) throws IOException {
    if (readyMarker.isPresent() && fileSystem.exists(new Path(folder, readyMarker.get()))) {
      readyFolders.add(prefix);
    }
  }

  /** Lists many folders at once, since each listing may be a slow request. */
  private void descend() throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      while (!unlisted.isEmpty()) {
        Map<Folder, Future<List<FileStatus>>> level = new LinkedHashMap<>();
        unlisted.forEach(folder ->
            level.put(
                folder,
                threads.submit(() -> {
                  folders.expectWalk(folder.path());
                  return folders.children(folder.path());
                })));
        unlisted.clear();
        for (Map.Entry<Folder, Future<List<FileStatus>>> folder : level.entrySet()) {
          for (FileStatus child : folder.getValue().get()) {
            add(child, folder.getKey().prefix() + child.getPath().getName());
          }
        }
      }
    } catch (ExecutionException e) {
      throw new IOException(e.getCause() == null ? null : e.getCause().getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      threads.shutdownNow();
    }
  }

  private List<RawFile> counted(boolean latestOnly) {
    boolean marked = readyMarker.isPresent();
    List<RawFile> ready =
        files.values().stream()
            .filter(file -> !marked || Deliveries.holder(file.path(), readyFolders).isPresent())
            .toList();
    return latestOnly
        ? Deliveries.latest(
            ready,
            file ->
                Deliveries.holder(file.path(), readyFolders)
                    .filter(folder -> !folder.isEmpty() || !globbed)
                    .orElseGet(() -> Deliveries.atDepth(file.path(), depth)))
        : ready;
  }

  private void add(FileStatus status, String below) {
    String name = status.getPath().getName();
    if (readyMarker.filter(name::equals).isPresent()) {
      readyFolders.add(below.substring(0, below.length() - name.length()));
      return;
    }
    if (NOT_DATA.matcher(name).matches()
        || (status.isFile() && name.startsWith("_"))
        || excluded.stream()
            .anyMatch(glob -> glob.matches(Paths.get(below)) || glob.matches(Paths.get(name)))) {
      return;
    }
    if (status.isDirectory()) {
      unlisted.add(new Folder(status.getPath(), below + "/"));
    } else {
      keep(status, below);
    }
  }

  private void keep(FileStatus status, String below) {
    files.put(
        below,
        new RawFile(
            below, status.getPath().toString(), status.getLen(), status.getModificationTime()));
  }
}
