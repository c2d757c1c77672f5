package dev.sluice.export;

import dev.sluice.plan.Fingerprint;
import dev.sluice.project.Spelling;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of an export's files, below its folder. A name holds a fingerprint of its owner and its
 * folder, which is how the export knows its own files even if no manifest lists them.
 *
 * @param drafts whether files are first written out of readers' sight, and then renamed
 */
record FileNames(String owner, boolean drafts) implements Serializable {
  /** Readers pass over names that start with an underscore. */
  static final String HOME = "_sluice";

  private static final String DRAFTS = HOME + "/drafts/";
  private static final Pattern NAME =
      Pattern.compile("part-(\\p{XDigit}{16})-\\p{XDigit}{12}-\\d+-\\d+\\.(parquet|orc|csv|json)");

  static String folderOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Whether the readers of the export would take it for data. */
  static boolean isVisible(String path) {
    return Arrays.stream(path.split("/", -1))
        .noneMatch(name -> name.startsWith(".") || (name.startsWith("_") && !name.contains("=")));
  }

  /** A name for one write of an export. */
  static String newAttempt() {
    return UUID.randomUUID().toString().substring(24);
  }

  String file(String folder, String attempt, long task, int number, Encoding encoding) {
    String name = String.join("-", "part", seal(folder), attempt, task + "-" + number);
    return (folder.isEmpty() ? "" : folder + "/") + name + "." + Spelling.of(encoding);
  }

  /** Where a file is written. */
  String draft(String path) {
    return drafts ? DRAFTS + nameOf(path) : path;
  }

  boolean isOwn(String path) {
    Matcher name = NAME.matcher(nameOf(path));
    return name.matches()
        && (path.startsWith(DRAFTS) || name.group(1).equals(seal(folderOf(path))));
  }

  private String seal(String folder) {
    return Fingerprint.of(List.of(owner, folder)).substring(0, 16);
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
