package dev.sluice.project;

import java.nio.file.Path;
import java.util.List;

/** Where a project lies, and where its relative paths lead. */
public interface ProjectHome {
  /** A project in a folder of this machine. */
  static ProjectHome of(Path folder) {
    return new Local(folder.toAbsolutePath().normalize());
  }

  static boolean isUri(String path) {
    return path.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]+:/.*");
  }

  /** The folder from which the project's files are read. It may be a temporary copy. */
  Path folder();

  /** The absolute path or URI of the project itself, which is the same for every command. */
  String address();

  /** A path of the project as an absolute path or a URI. It never leads into a copy. */
  String locate(String path);

  /** Like {@link #locate}, for what is only read and so may lie within a zip. */
  default String locateInput(String path) {
    return locate(path);
  }

  /** Makes a file readable at this path, or else the files with these endings below it. */
  default void fetch(Path path, List<String> endings) {}

  default boolean isCopy() {
    return !address().equals(folder().toString());
  }

  /** A folder of this machine. */
  record Local(Path folder) implements ProjectHome {
    @Override
    public String address() {
      return folder.toString();
    }

    @Override
    public String locate(String path) {
      return isUri(path) ? path : folder.resolve(path).normalize().toString();
    }
  }
}
