package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.ProjectHome;
import dev.sluice.project.ProjectReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.hadoop.fs.FileSystem;

/**
 * A project in a zip. Nothing can be written there, so relative paths start at the folder that
 * holds the zip, except for a source whose files are in it.
 */
final class ZippedProject implements ProjectHome {
  private final org.apache.hadoop.fs.Path zip;
  private final Path folder;

  ZippedProject(FileSystem fileSystem, org.apache.hadoop.fs.Path zip, Path scratch)
      throws IOException {
    this.zip = zip;
    Path archive = scratch.resolve("archive");
    Path content = scratch.resolve("content").resolve(zip.getName().replaceFirst("\\.\\w+$", ""));
    try (InputStream in = fileSystem.open(zip)) {
      Files.copy(in, archive);
      unpack(archive, Files.createDirectories(content));
    } catch (FileNotFoundException e) {
      throw new InvalidProjectException("--project: " + address() + " does not exist.");
    } catch (ZipException e) {
      throw new InvalidProjectException(
          "--project: " + address() + " cannot be unpacked: " + e.getMessage() + ".");
    }
    this.folder = root(content);
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public String address() {
    return locate(zip.getName());
  }

  @Override
  public String locate(String path) {
    return ProjectHomes.locate(zip.getParent(), path);
  }

  @Override
  public String locateInput(String path) {
    Path within = folder.resolve(path).normalize();
    // The steps before the first wildcard must exist as they are written.
    Path fixed = folder.resolve(path.replaceFirst("(?s)[^/]*[*?\\[{].*", "")).normalize();
    return !ProjectHome.isUri(path)
            && within.startsWith(folder)
            && !fixed.equals(folder)
            && Files.exists(fixed)
        ? within.toString()
        : locate(path);
  }

  private static void unpack(Path archive, Path content) throws IOException {
    try (ZipFile entries = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : entries.stream().filter(one -> !one.isDirectory()).toList()) {
        Path file = content.resolve(entry.getName()).normalize();
        if (!file.startsWith(content)) {
          throw new ZipException("the entry " + entry.getName() + " leads out of it");
        }
        Files.createDirectories(requireNonNull(file.getParent()));
        try (InputStream in = entries.getInputStream(entry)) {
          Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
        // A raw file is known by its time, so each unpacking must give it the same one.
        Files.setLastModifiedTime(file, entry.getLastModifiedTime());
      }
    }
  }

  /** Zipping a folder puts the project one step down. */
  private static Path root(Path content) throws IOException {
    try (Stream<Path> children = Files.list(content)) {
      List<Path> projects = children.filter(ProjectReader::isProject).toList();
      return projects.size() == 1 && !ProjectReader.isProject(content) ? projects.get(0) : content;
    }
  }
}
