package dev.sluice.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.project.ProjectHome;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;

/**
 * A project's folder on another file system. Its data and its warehouse may lie in it, so only the
 * files that are asked for are copied, into a mirror of that file system's tree.
 */
final class RemoteProject implements ProjectHome {
  private static final Pattern INCLUDE =
      Pattern.compile("\\binclude\\s+(?:required\\s*\\(\\s*)?\"([^\"]+)\"");

  private final FileSystem fileSystem;
  private final org.apache.hadoop.fs.Path place;
  private final Path mirror;
  private final Set<Path> fetched = ConcurrentHashMap.newKeySet();

  RemoteProject(FileSystem fileSystem, org.apache.hadoop.fs.Path place, Path mirror) {
    this.fileSystem = fileSystem;
    this.place = place;
    this.mirror = mirror;
  }

  @Override
  public Path folder() {
    return mirrored(place);
  }

  @Override
  public String address() {
    return place.toString();
  }

  @Override
  public String locate(String path) {
    return ProjectHomes.locate(place, path);
  }

  @Override
  public void fetch(Path path, List<String> endings) {
    Path wanted = path.normalize();
    if (wanted.startsWith(mirror) && fetched.add(wanted)) {
      list(new org.apache.hadoop.fs.Path(place, "/" + mirror.relativize(wanted))).parallelStream()
          .map(FileStatus::getPath)
          .filter(file ->
              mirrored(file).equals(wanted) || endings.stream().anyMatch(file.getName()::endsWith))
          .flatMap(this::copy)
          .toList()
          .forEach(included -> fetch(included, List.of()));
    }
  }

  private List<FileStatus> list(org.apache.hadoop.fs.Path path) {
    List<FileStatus> files = new ArrayList<>();
    try {
      for (RemoteIterator<LocatedFileStatus> all = fileSystem.listFiles(path, true);
          all.hasNext(); ) {
        files.add(all.next());
      }
    } catch (IOException e) {
      if (!(e instanceof FileNotFoundException && files.isEmpty())) {
        throw ProjectHomes.unreadable(path, e);
      }
    }
    return files;
  }

  /** Returns what the file may include. HOCON would pass over a missing include in silence. */
  private Stream<Path> copy(org.apache.hadoop.fs.Path file) {
    Path copy = mirrored(file);
    try (InputStream in = fileSystem.open(file)) {
      Files.createDirectories(requireNonNull(copy.getParent()));
      Files.copy(in, copy, StandardCopyOption.REPLACE_EXISTING);
      return file.getName().endsWith(".conf")
          ? INCLUDE
              .matcher(new String(Files.readAllBytes(copy), UTF_8))
              .results()
              .flatMap(include ->
                  Stream.of("", ".conf", ".json", ".properties")
                      .map(ending -> copy.resolveSibling(include.group(1) + ending)))
          : Stream.empty();
    } catch (IOException e) {
      throw ProjectHomes.unreadable(file, e);
    }
  }

  private Path mirrored(org.apache.hadoop.fs.Path path) {
    return mirror.resolve(path.toUri().getPath().substring(1));
  }
}
