package dev.sluice.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.typesafe.config.ConfigValue;
import dev.sluice.project.ProjectFiles;
import dev.sluice.project.Settings;
import dev.sluice.project.Zone;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps secrets out of what describes a project to others. A secret is whatever the project's files
 * take from the environment, and any variable that is named like one.
 */
public final class Mask {
  private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\{\\??\\s*\"?(\\w+)\"?\\s*}");
  private static final Pattern INCLUDE =
      Pattern.compile("include\\s*(?:(?:required|file|url)\\s*\\(\\s*)*\"+(?:file:)?([^\"\\n]+)\"");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_.\\[\\]]+");
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)password|passwd|passphrase|pwd|secret|token|credential|salt|pepper|(api|access|private|hash|hmac|encryption|signing).?key|^key$");

  /**
   * A shorter value is also a part of harmless words, so it is hidden only where it stands alone.
   */
  private static final int DISTINCTIVE = 6;

  /** The keys whose values Sluice makes up itself, and whose readers depend on them. */
  private static final Set<String> OWN_WORDS =
      Set.of(
          "id", "table", "inputs", "run", "command", "status", "state", "kind", "way", "time",
          "file");

  private final Optional<Pattern> secrets;

  private Mask(Set<String> values) {
    this.secrets =
        values.stream()
            .filter(value -> !value.isBlank())
            .flatMap(value -> Stream.of(value, value.replace("\\", "\\\\").replace("'", "\\'")))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(
                value ->
                    value.length() < DISTINCTIVE
                        ? "(?<!\\p{Alnum})" + Pattern.quote(value) + "(?!\\p{Alnum})"
                        : Pattern.quote(value))
            .reduce((one, other) -> one + "|" + other)
            .map(all -> Pattern.compile(all, Pattern.CASE_INSENSITIVE));
  }

  public static Mask of(Settings settings) {
    Set<String> values = new HashSet<>();
    Set<Path> seen = new HashSet<>();
    files(settings.folder()).forEach(file -> scan(file, seen, values));
    for (Map.Entry<String, ConfigValue> variable : settings.vars().entrySet()) {
      // The origin gives away what a file that is included from elsewhere took from the
      // environment.
      if (SECRET_NAME.matcher(variable.getKey()).find()
          || variable.getValue().origin().description().contains("env variables")) {
        Object value = variable.getValue().unwrapped();
        (value instanceof List<?> list ? list : List.of(value))
            .forEach(one -> values.add(String.valueOf(one)));
      }
    }
    return new Mask(values);
  }

  public boolean hides(String text) {
    return secrets.filter(pattern -> pattern.matcher(text).find()).isPresent();
  }

  public String apply(String text) {
    return secrets.map(pattern -> pattern.matcher(text).replaceAll("***")).orElse(text);
  }

  /** A column keeps its name, unless that is the text of an expression. */
  String column(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : apply(name);
  }

  /** Hides the secrets in every text of a tree, in place. */
  public JsonNode apply(JsonNode tree) {
    if (tree instanceof ObjectNode object) {
      object.properties().stream()
          .filter(field -> !OWN_WORDS.contains(field.getKey()))
          .forEach(
              field ->
                  field.setValue(
                      namesColumn(object, field.getKey())
                          ? TextNode.valueOf(column(field.getValue().asText()))
                          : apply(field.getValue())));
    } else if (tree instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, apply(array.get(i)));
      }
    }
    return tree.isTextual() ? TextNode.valueOf(apply(tree.asText())) : tree;
  }

  private static boolean namesColumn(ObjectNode object, String key) {
    return object.path(key).isTextual()
        && (key.equals("column") || (key.equals("name") && object.has("type")));
  }

  /** Adds what a file takes from the environment, and what the files that it includes do. */
  private static void scan(Path file, Set<Path> seen, Set<String> values) {
    String text;
    try {
      if (!seen.add(file.toRealPath())) {
        return;
      }
      text = new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    }
    SUBSTITUTION
        .matcher(text)
        .results()
        .flatMap(name -> Stream.ofNullable(System.getenv(name.group(1))))
        .forEach(values::add);
    // HOCON looks beside the file or in the working directory, and may add the ending.
    INCLUDE
        .matcher(text)
        .results()
        .flatMap(include -> Stream.of(include.group(1), include.group(1) + ".conf"))
        .flatMap(name -> Stream.of(new File(file.toFile().getParentFile(), name), new File(name)))
        .filter(included -> included.isFile() && included.canRead())
        .forEach(included -> scan(included.toPath(), seen, values));
  }

  private static List<Path> files(Path folder) {
    return Stream.concat(
            Stream.of(folder.resolve("sluice.conf")).filter(Files::exists),
            Stream.of(Zone.RAW, Zone.STAGED, Zone.PUBLISHED)
                .flatMap(
                    zone -> ProjectFiles.below(folder.resolve(zone.toString()), ".conf").stream()))
        .toList();
  }
}
