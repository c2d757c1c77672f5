package dev.sluice.read;

import static java.util.stream.Collectors.joining;

import dev.sluice.plan.RawFile;
import dev.sluice.project.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Narrows a source's files to the deliveries that count. Paths are those below the source. */
final class Deliveries {
  /** Folders such as 2024/03/01, also as year=2024/month=3, are one name in several steps. */
  private static final Pattern DATE_FOLDERS =
      Pattern.compile("(\\w+=)?\\d{4}/((\\w+=)?\\d{1,2}/)+");

  private Deliveries() {}

  /** The innermost of the given folders, each with a closing slash, that holds a file. */
  static Optional<String> holder(String path, Set<String> folders) {
    for (int end = path.lastIndexOf('/'); end >= 0; end = path.lastIndexOf('/', end - 1)) {
      if (folders.contains(path.substring(0, end + 1))) {
        return Optional.of(path.substring(0, end + 1));
      }
    }
    return Optional.of("").filter(folders::contains);
  }

  /** The file or folder that lies so many steps below the source and holds a file. */
  static String atDepth(String path, int steps) {
    Matcher date = DATE_FOLDERS.matcher(path);
    if (steps == 1 && date.lookingAt()) {
      return date.group();
    }
    return Arrays.stream(path.split("/", -1)).limit(steps).collect(joining("/"));
  }

  /** The files of the delivery whose name comes last, with numbers compared by their value. */
  static List<RawFile> latest(List<RawFile> files, Function<RawFile, String> delivery) {
    Map<String, List<RawFile>> deliveries = files.stream().collect(Collectors.groupingBy(delivery));
    return deliveries.entrySet().stream()
        .max(Map.Entry.comparingByKey(Names.ORDER))
        .map(Map.Entry::getValue)
        .orElse(List.of());
  }
}
