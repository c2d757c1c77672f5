package dev.sluice.scaffold;

import dev.sluice.plan.RawFile;
import dev.sluice.read.Peek;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Where a new source's files lie.
 *
 * @param text an absolute path or a URI, which may be a glob
 * @param project the absolute folder of the project
 */
record SourcePath(String text, Path project) {
  /** As the source states it: relative within the project, so that both can move together. */
  String written() {
    return StringUtils.removeStart(text, project + "/");
  }

  /** The name of the file or folder, or of the last part of a glob that has a fixed start. */
  String name(List<RawFile> files) {
    List<String> steps = new ArrayList<>(List.of(StringUtils.split(text, '/')));
    Collections.reverse(steps);
    if (files.size() == 1 && files.get(0).path().equals(steps.get(0))) {
      return SafeNames.of(StringUtils.substringBeforeLast(Peek.name(files.get(0)), "."), "data");
    }
    return SafeNames.of(
        steps.stream()
            .filter(step -> !step.contains("="))
            .map(step -> step.replaceFirst("(?s)[*?\\[{].*", ""))
            .filter(step -> step.chars().anyMatch(Character::isLetter))
            .findFirst()
            .orElse(""),
        "data");
  }

  /** Whether the project's own tables would be taken for data. */
  boolean holdsProject() {
    String local = text.replaceFirst("^file:/+", "/").replaceFirst("(?<=.)/+$", "");
    return Stream.iterate(project.resolve("warehouse"), Objects::nonNull, Path::getParent)
        .anyMatch(own -> own.toString().equals(local) || matches(local, own));
  }

  private static boolean matches(String glob, Path path) {
    try {
      return path.getFileSystem().getPathMatcher("glob:" + glob).matches(path);
    } catch (IllegalArgumentException e) {
      // A name with a lone bracket is no glob.
      return false;
    }
  }
}
