package dev.sluice.notify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.sluice.project.Check;
import dev.sluice.project.Job;
import dev.sluice.project.Model;
import dev.sluice.project.Origin;
import dev.sluice.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Keeps {@linkplain SecretValues secrets} out of what describes a project to others. */
public final class Mask {
  private static final String HIDDEN = "***";
  private static final Pattern EXPRESSION = Pattern.compile("\\(|^CASE ");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_.\\[\\]]+");
  private static final Pattern ORDERED_NAME =
      Pattern.compile("(?i)" + PLAIN_NAME + "( asc| desc)?( nulls (first|last))?");

  /**
   * A shorter value is also a part of harmless words, so it is hidden only where it stands alone.
   */
  private static final int DISTINCTIVE = 6;

  /** The keys whose values Sluice makes up itself, and whose readers depend on them. */
  private static final Set<String> OWN_WORDS =
      Set.of(
          "id", "table", "inputs", "run", "command", "status", "state", "kind", "way", "time",
          "file");

  private final Path folder;
  private final Pattern secrets;

  /** Its first group is a name that stays whole. */
  private final Pattern sparedOrSecret;

  /** The SQL whose templates read a secret, and the text of its files. */
  private final Map<Model.Select, String> reshaping = new HashMap<>();

  private final Map<String, String> expressions = new HashMap<>();

  public Mask(Project project) {
    this.folder = project.settings().folder();
    this.secrets =
        Pattern.compile(
            anyOf(
                SecretValues.of(project).stream()
                    .filter(value -> !value.isBlank())
                    .flatMap(
                        value -> Stream.of(value, value.replace("\\", "\\\\").replace("'", "\\'")))
                    .sorted(Comparator.comparingInt(String::length).reversed())
                    .map(value ->
                        value.length() < DISTINCTIVE
                            ? "(?<!\\p{Alnum})" + Pattern.quote(value) + "(?!\\p{Alnum})"
                            : Pattern.quote(value))),
            Pattern.CASE_INSENSITIVE);
    Stream<String> spared =
        SecretValues.checks(project)
            .filter(check -> hides(check.name()) && isNamedByColumns(check))
            .map(check -> Pattern.quote(check.name()));
    this.sparedOrSecret = Pattern.compile("(" + anyOf(spared) + ")|" + secrets, secrets.flags());
    project.jobs().values().stream()
        .flatMap(job -> secretSql(job).stream())
        .forEach(select -> reshaping.put(select, written(select.whole().file())));
  }

  public boolean hides(String text) {
    return secrets.matcher(text).find();
  }

  public String apply(String text) {
    return sparedOrSecret.matcher(text).replaceAll(found -> found.group(1) == null ? HIDDEN : "$1");
  }

  /** Hides the secrets in one of a job's settings, in whatever shape its template gave them. */
  public String apply(Job job, String setting) {
    return withholds(job, setting) ? HIDDEN : apply(setting);
  }

  /** Whether a template that reads a secret has computed this setting of its job. */
  public boolean withholds(Job job, String setting) {
    return secretSql(job)
        .filter(select -> select.configured().contains(setting))
        .filter(select -> !written(select.whole().file()).contains(setting))
        .isPresent();
  }

  /** A path that its file spells out in full was taken from no secret. */
  public String path(Origin file, String path) {
    return Pattern.compile(
                "(?m)\\bpath\\s*[=:]\\s*\"?(\\./)?" + Pattern.quote(path) + "/?\"?\\s*([,}#]|//|$)")
            .matcher(written(file))
            .find()
        ? path
        : apply(path);
  }

  /** An entry of {@code key} or {@code order-by}, which may be more than a column's name. */
  public String sortKey(String entry) {
    return ORDERED_NAME.matcher(entry).matches() ? entry : apply(entry);
  }

  /** Hides the secrets in every text of a tree, in place. */
  public JsonNode apply(JsonNode tree) {
    if (tree instanceof ObjectNode object) {
      object.properties().stream()
          .filter(field -> !OWN_WORDS.contains(field.getKey()))
          .forEach(field -> field.setValue(apply(object, field.getKey(), field.getValue())));
    } else if (tree instanceof ArrayNode array) {
      replaceItems(array, this::apply);
    }
    return tree.isTextual() ? TextNode.valueOf(apply(tree.asText())) : tree;
  }

  /** The text of a file of the project. */
  public String written(Origin file) {
    try {
      return StringUtils.removeStart(Files.readString(folder.resolve(file.file())), "\uFEFF");
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file.file(), e);
    }
  }

  /**
   * A column keeps its name, unless that is the text of an expression. Such a name is handed on by
   * {@code select *}, so none is shown once any template of the project may have reshaped a secret.
   */
  synchronized String column(String name) {
    if (!reshaping.isEmpty() && (EXPRESSION.matcher(name).find() || isComputedLiteral(name))) {
      return expressions.computeIfAbsent(name, absent -> "column #" + (expressions.size() + 1));
    }
    return PLAIN_NAME.matcher(name).matches() ? name : apply(name);
  }

  /** Spark names a literal's column after its value. */
  private boolean isComputedLiteral(String name) {
    String value = Pattern.quote(name);
    Pattern literal = Pattern.compile(name.matches("[\\d.]+") ? value : "['\"]" + value + "['\"]");
    return reshaping.entrySet().stream()
        .filter(sql -> !sql.getValue().contains(name))
        .map(sql -> sql.getKey().whole().text().replaceAll("\\\\(.)", "$1"))
        .anyMatch(literal.asPredicate());
  }

  /** Whether a check has a default name, such as {@code unique(a, b)}, that quotes only columns. */
  static boolean isNamedByColumns(Check check) {
    Config definition = ConfigFactory.parseString(check.definition());
    return !definition.hasPath("name")
        && (definition.hasPath("column") || definition.hasPath("columns"))
        && Arrays.stream(check.expectation().subject().split(", "))
            .allMatch(PLAIN_NAME.asMatchPredicate());
  }

  private JsonNode apply(ObjectNode object, String key, JsonNode value) {
    if (key.matches("columns?") || (key.equals("name") && object.has("type"))) {
      if (value instanceof ArrayNode array) {
        return replaceItems(array, item -> apply(object, key, item));
      } else if (value.isTextual()) {
        return TextNode.valueOf(column(value.asText()));
      }
    }
    return apply(value);
  }

  private Optional<Model.Select> secretSql(Job job) {
    return SecretValues.select(job).filter(select -> hides(select.variables()));
  }

  private static ArrayNode replaceItems(ArrayNode array, UnaryOperator<JsonNode> replacement) {
    for (int i = 0; i < array.size(); i++) {
      array.set(i, replacement.apply(array.get(i)));
    }
    return array;
  }

  /** Of no patterns, one that never matches. */
  private static String anyOf(Stream<String> patterns) {
    return patterns.reduce((one, other) -> one + "|" + other).orElse("(?!)");
  }
}
