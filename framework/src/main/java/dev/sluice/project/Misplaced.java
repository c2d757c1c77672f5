package dev.sluice.project;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds what lies near the place where Sluice looks for it, or a project near the one named. */
public final class Misplaced {
  private static final Map<String, String> FOLDERS =
      Map.of(
          "raw", "raw|sources?",
          "staged", "stag(e|ed|ing)",
          "published", "publish(ed)?|models",
          "checks", "checks?",
          "macros", "macros?");
  private static final int MOST_NAMED = 5;

  private Misplaced() {}

  /** The files that look like a part of the project, and are not read. They stop nothing. */
  public static List<Problem> files(Settings settings) {
    Path project = settings.folder();
    ConfigFiles places = new ConfigFiles(project);
    List<Path> packages =
        settings.macroPaths().stream()
            .map(path -> project.resolve(path.text()).normalize())
            .toList();
    List<Problem> found = new ArrayList<>();
    for (Path entry : entries(project)) {
      String name = entry.getFileName().toString();
      FOLDERS.forEach((folder, alike) -> {
        if (name.matches("(?i)" + alike)
            && !name.equals(folder)
            && packages.stream().noneMatch(path -> path.startsWith(entry))
            && entries(entry).stream().anyMatch(file -> endsIn(file, "sql|conf"))) {
          found.add(unread(places.origin(entry), "Did you mean " + folder + "/?"));
        }
      });
      if (endsIn(entry, "sql")) {
        found.add(unread(places.origin(entry), "A job lies in staged/ or published/."));
      }
    }
    // Data may lie below raw/, so only its top is looked at.
    entries(project.resolve("raw")).stream()
        .filter(file -> endsIn(file, "sql") || isMisnamed(file))
        .forEach(file -> found.add(unread(places.origin(file), "A source is a NAME.conf.")));
    Stream.of("staged", "published")
        .flatMap(zone -> ProjectFiles.below(project.resolve(zone), "").stream())
        .filter(Misplaced::isMisnamed)
        .forEach(file ->
            found.add(unread(places.origin(file), "A job is a NAME.sql, a NAME.conf or both.")));
    return found;
  }

  /** Why a folder of this machine is no project, and what its user may have meant. */
  static String project(Path folder) {
    if (!Files.isDirectory(folder)) {
      return "there is no such folder.";
    }
    Stream<Path> above = Stream.iterate(folder.getParent(), Objects::nonNull, Path::getParent);
    List<String> near =
        Stream.concat(above, entries(folder).stream())
            .filter(other -> Files.exists(other.resolve("sluice.conf")))
            .limit(MOST_NAMED)
            .map(Path::toString)
            .toList();
    String remedy = "Name the project's folder with --project";
    if (Files.exists(folder.resolve("dbt_project.yml"))) {
      remedy = "It is a dbt project, which sluice import dbt converts.";
    } else if (near.isEmpty()) {
      remedy += ", or start one with sluice init.";
    } else {
      remedy += ", such as " + String.join(" or ", near);
    }
    return "it has no sluice.conf. " + remedy;
  }

  private static Problem unread(Origin origin, String remedy) {
    return new Problem(origin, "this is not read. " + remedy);
  }

  private static boolean isMisnamed(Path file) {
    return !endsIn(file, "sql|conf") && endsIn(file, "(?i:(sql|conf)(\\.txt)?|ya?ml|hocon)");
  }

  private static boolean endsIn(Path file, String endings) {
    return file.getFileName().toString().matches("(?s)[^.].*\\.(" + endings + ")");
  }

  private static List<Path> entries(Path folder) {
    return Stream.ofNullable(folder.toFile().listFiles())
        .flatMap(Arrays::stream)
        .map(File::toPath)
        .sorted()
        .toList();
  }
}
