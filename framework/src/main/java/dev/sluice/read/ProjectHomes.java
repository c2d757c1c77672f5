package dev.sluice.read;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.ProjectHome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Opens what {@code --project} names: a folder or a zip, on any Hadoop file system. */
public final class ProjectHomes {
  private ProjectHomes() {}

  /** A temporary copy, if one is needed, lasts as long as the process. */
  public static ProjectHome open(String address) {
    Path place =
        ProjectHome.isUri(address)
            ? new Path(address)
            : new Path("file", null, Paths.get(address).toAbsolutePath().normalize().toString());
    boolean local = "file".equals(place.toUri().getScheme());
    if (local && !Files.isRegularFile(Paths.get(place.toUri().getPath()))) {
      return ProjectHome.of(Paths.get(place.toUri().getPath()));
    }
    if (local && !isZip(place)) {
      throw new InvalidProjectException(
          "--project takes a folder or a zip, and " + address + " is neither.");
    }
    try {
      FileSystem fileSystem = place.getFileSystem(HadoopSettings.of(Map.of()));
      Path qualified = fileSystem.makeQualified(place);
      return isZip(place)
          ? new ZippedProject(fileSystem, qualified, scratch())
          : new RemoteProject(fileSystem, qualified, scratch());
    } catch (IOException e) {
      throw unreadable(place, e);
    }
  }

  /** A relative path starts at the folder. Any other means the same wherever the project lies. */
  static String locate(Path folder, String path) {
    if (ProjectHome.isUri(path) || Locations.isPlainPath(path)) {
      return path;
    }
    Path found = path.isEmpty() ? folder : new Path(folder, new Path(null, null, path));
    return "file".equals(found.toUri().getScheme()) ? found.toUri().getPath() : found.toString();
  }

  static UncheckedIOException unreadable(Path place, IOException cause) {
    return new UncheckedIOException(
        "cannot read the project at " + place + ": " + cause.getMessage(), cause);
  }

  private static boolean isZip(Path place) {
    return place.getName().toLowerCase(Locale.ROOT).endsWith(".zip");
  }

  private static java.nio.file.Path scratch() throws IOException {
    java.nio.file.Path folder =
        Files.createTempDirectory("sluice-project-").toAbsolutePath().normalize();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> org.apache.commons.io.FileUtils.deleteQuietly(folder.toFile())));
    return folder;
  }
}
