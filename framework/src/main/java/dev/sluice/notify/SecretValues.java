package dev.sluice.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.ConfigValue;
import dev.sluice.project.Check;
import dev.sluice.project.Job;
import dev.sluice.project.Model;
import dev.sluice.project.Oversight;
import dev.sluice.project.Project;
import dev.sluice.project.ProjectFiles;
import dev.sluice.project.Settings;
import dev.sluice.project.Zone;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a project's secrets: whatever its files take from the environment, and any variable that is
 * named like one.
 */
final class SecretValues {
  private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\{\\??\\s*\"?(\\w+)\"?\\s*}");
  private static final Pattern INCLUDE =
      Pattern.compile("include\\s*(?:(?:required|file|url)\\s*\\(\\s*)*\"+(?:file:)?([^\"\\n]+)\"");
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)password|passwd|passphrase|pwd|secret|token|credential|salt|pepper|(api|access|private|hash|hmac|encryption|signing).?key|^key$");

  /** How a template's variables name one that {@code env_var()} has read. */
  private static final Pattern TEMPLATE_READ = Pattern.compile("\\$([^\\s=$]+)=");

  private SecretValues() {}

  static Set<String> of(Project project) {
    Settings settings = project.settings();
    Set<String> values = new HashSet<>();
    Stream.concat(
            checks(project).map(Check::variables),
            project.jobs().values().stream()
                .flatMap(job -> select(job).stream())
                .map(Model.Select::variables))
        .forEach(read -> fromEnvironment(TEMPLATE_READ, read, values));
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
    return values;
  }

  static Stream<Check> checks(Project project) {
    return Stream.of(
            project.jobs().values().stream().map(Job::checks),
            project.oversight().values().stream().map(Oversight::checks),
            Stream.of(project.checkFiles()))
        .flatMap(lists -> lists)
        .flatMap(List::stream);
  }

  static Optional<Model.Select> select(Job job) {
    return job.body() instanceof Model model && model.logic() instanceof Model.Select select
        ? Optional.of(select)
        : Optional.empty();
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
    fromEnvironment(SUBSTITUTION, text, values);
    // HOCON looks beside the file or in the working directory, and may add the ending.
    INCLUDE
        .matcher(text)
        .results()
        .flatMap(include -> Stream.of(include.group(1), include.group(1) + ".conf"))
        .flatMap(name -> Stream.of(new File(file.toFile().getParentFile(), name), new File(name)))
        .filter(included -> included.isFile() && included.canRead())
        .forEach(included -> scan(included.toPath(), seen, values));
  }

  private static void fromEnvironment(Pattern names, String text, Set<String> values) {
    names
        .matcher(text)
        .results()
        .flatMap(name -> Stream.ofNullable(System.getenv(name.group(1))))
        .forEach(values::add);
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
