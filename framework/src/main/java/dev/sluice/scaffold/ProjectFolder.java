package dev.sluice.scaffold;

import dev.sluice.project.InvalidProjectException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The folder that a project is written to. Nothing in it is ever overwritten. */
public record ProjectFolder(Path path) {
  /**
   * Writes the files, and those of the {@link Starter#settings} that the folder lacks.
   *
   * @return the paths written
   * @throws InvalidProjectException before any is written, if one of the files is in the way
   */
  public List<Path> add(Map<String, String> files) throws IOException {
    Map<String, String> all = Starter.settings();
    all.keySet().removeIf(name -> exists(path.resolve(name)));
    all.putAll(files);
    for (String name : all.keySet()) {
      refuseIfInTheWay(name);
    }
    List<Path> written = new ArrayList<>();
    for (Map.Entry<String, String> file : all.entrySet()) {
      Path target = path.resolve(file.getKey());
      Path folder = target.toAbsolutePath().getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      written.add(Files.writeString(target, file.getValue(), StandardOpenOption.CREATE_NEW));
    }
    return written;
  }

  private void refuseIfInTheWay(String name) throws IOException {
    Path target = path.resolve(name);
    Optional<Path> obstacle =
        Stream.iterate(target, Objects::nonNull, Path::getParent)
            .filter(step -> exists(step) && (step.equals(target) || !Files.isDirectory(step)))
            .findFirst();
    Path zone = path.resolve(name.replaceFirst("/.*", ""));
    if (obstacle.isEmpty() && name.matches("\\w+/\\w+\\.(conf|sql)") && Files.isDirectory(zone)) {
      // A job of that name may lie in a sub-folder, or in a file of the other kind.
      String job = name.replaceAll(".*/|\\..*", "");
      try (Stream<Path> others = Files.walk(zone)) {
        obstacle =
            others
                .filter(other -> other.toString().matches("(?is).*/" + job + "\\.(conf|sql)"))
                .findFirst();
      }
    }
    if (obstacle.isPresent()) {
      throw new InvalidProjectException(
          obstacle.get()
              + " exists, and init overwrites nothing. Move it, or name another folder.");
    }
  }

  private static boolean exists(Path file) {
    return Files.exists(file, LinkOption.NOFOLLOW_LINKS);
  }
}
