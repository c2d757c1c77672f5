package dev.sluice.project;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the files that define a project's sources and jobs. */
public final class ProjectFiles {
  private ProjectFiles() {}

  /** The files below a folder with the given ending, in path order, without hidden ones. */
  public static List<Path> below(Path folder, String ending) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return paths
          .filter(path -> path.toString().endsWith(ending) && Files.isRegularFile(path))
          .filter(path -> !("/" + folder.relativize(path)).contains("/."))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A zone's files with the given ending, by the table that each defines. */
  static SortedMap<TableName, Path> of(Path project, Zone zone, String ending, Problems problems) {
    ConfigFiles places = new ConfigFiles(project);
    SortedMap<TableName, Path> files = new TreeMap<>();
    for (Path file : below(project.resolve(zone.toString()), ending)) {
      String fileName = file.getFileName().toString();
      try {
        TableName name =
            new TableName(
                zone,
                ProjectReader.identifier(
                    fileName.substring(0, fileName.length() - ending.length())));
        Path other = files.putIfAbsent(name, file);
        if (other != null) {
          problems.add(
              places.origin(file), name + " is already defined by " + places.origin(other) + ".");
        }
      } catch (IllegalArgumentException e) {
        problems.add(places.origin(file), "the file's name becomes the table's: " + e.getMessage());
      }
    }
    return files;
  }
}
