package dev.sluice.project;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads a project's folder. */
public final class ProjectReader {
  private static final List<String> MARKS = List.of("sluice.conf", "raw", "staged", "published");

  private final Settings settings;
  private final Vocabulary vocabulary;
  private final ConfigFiles files;

  private ProjectReader(Settings settings, Vocabulary vocabulary) {
    this.settings = settings;
    this.vocabulary = vocabulary;
    this.files = new ConfigFiles(settings.folder());
  }

  /**
   * Reads every file. Mistakes are part of the result.
   *
   * @throws InvalidProjectException if there is no project, or its settings cannot be read at all
   */
  public static Project read(ProjectOptions options, Vocabulary vocabulary) {
    ProjectHome home = options.home();
    Path folder = home.folder();
    Stream.concat(MARKS.stream(), Stream.of("checks", "macros"))
        .forEach(name -> home.fetch(folder.resolve(name), List.of(".conf", ".sql")));
    if (!isProject(folder)) {
      throw new InvalidProjectException(
          home.address()
              + " is not a Sluice project: "
              + (home.isCopy() ? "it has no sluice.conf." : Misplaced.project(folder)));
    }
    Problems general = new Problems();
    Settings settings = SettingsReader.read(folder, options, general);
    settings.macroPaths().forEach(path -> home.fetch(folder.resolve(path.text()), List.of(".sql")));
    if (options.sandbox().isPresent()) {
      home.fetch(settings.fixtures(), List.of(""));
    }
    return new ProjectReader(settings, vocabulary).read(options, general);
  }

  public static boolean isProject(Path folder) {
    return MARKS.stream().anyMatch(name -> Files.exists(folder.resolve(name)));
  }

  static String identifier(String text) {
    if (!text.matches("[A-Za-z0-9_]+")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" may hold only letters, digits and underscores.");
    }
    return text.toLowerCase(Locale.ROOT);
  }

  private Project read(ProjectOptions options, Problems general) {
    SortedMap<TableName, Source> sources = new TreeMap<>();
    SortedMap<TableName, Job> jobs = new TreeMap<>();
    SortedMap<TableName, List<Problem>> found = new TreeMap<>();
    SortedMap<TableName, Oversight> oversight = new TreeMap<>();
    SortedMap<TableName, Path> raw = ProjectFiles.of(settings.folder(), Zone.RAW, ".conf", general);
    SortedMap<TableName, Path> confs = new TreeMap<>();
    SortedMap<TableName, Path> queries = new TreeMap<>();
    for (Zone zone : List.of(Zone.STAGED, Zone.PUBLISHED)) {
      confs.putAll(ProjectFiles.of(settings.folder(), zone, ".conf", general));
      queries.putAll(ProjectFiles.of(settings.folder(), zone, ".sql", general));
    }
    SortedSet<TableName> names = new TreeSet<>(raw.keySet());
    names.addAll(confs.keySet());
    names.addAll(queries.keySet());
    Templates templates =
        new Templates(settings, names, options.runDate().apply(settings.timeZone()), general);
    CheckReader checks = new CheckReader(vocabulary, templates);
    raw.forEach((name, file) -> {
      Problems problems = new Problems();
      try {
        sourceSettings(name, file, options.sandbox(), problems)
            .ifPresent(section -> {
              Oversight watched =
                  new Oversight(
                      checks.readAll(name, section, false),
                      Watch.ofSource(section),
                      section.has("retention") && sharesRetention(file));
              Source.read(name, section, settings, vocabulary)
                  .ifPresent(source -> {
                    sources.put(name, source);
                    oversight.put(name, watched);
                  });
            });
      } catch (Mistake e) {
        problems.addAll(List.of(e.problem()));
      }
      found.put(name, problems.toList());
    });
    List<Check> checkFiles = checks.readFiles(settings, general);
    JobReader reader = new JobReader(settings, vocabulary, templates);
    names.stream()
        .filter(name -> name.zone() != Zone.RAW)
        .forEach(name -> {
          Problems problems = new Problems();
          reader
              .read(
                  name,
                  Optional.ofNullable(confs.get(name)),
                  Optional.ofNullable(queries.get(name)),
                  problems)
              .ifPresent(job -> jobs.put(name, job));
          found.put(name, problems.toList());
        });
    return new Project(
        settings,
        Collections.unmodifiableSortedMap(sources),
        Collections.unmodifiableSortedMap(oversight),
        Collections.unmodifiableSortedMap(jobs),
        checkFiles,
        Collections.unmodifiableSortedMap(found),
        general.toList());
  }

  /**
   * A source with its own {@code environments} block laid over it, in which null takes a key away.
   */
  private Config inEnvironment(Config source, Path file, Problems problems) {
    ConfigObject environments = SettingsReader.environments(source);
    environments.keySet().stream()
        .filter(name -> !settings.environments().contains(name))
        .forEach(name ->
            problems.unknown(
                "environment", new Located(name, files.origin(file)), settings.environments()));
    return laid(source, settings.environment());
  }

  private static Config laid(Config source, Optional<String> environment) {
    Config common = source.withoutPath("environments");
    return environment.map(SettingsReader.environments(source)::get).orElse(null)
            instanceof ConfigObject chosen
        ? chosen.toConfig().withFallback(common)
        : common;
  }

  /**
   * Paths are compared as they are written, since another environment's secrets are not at hand.
   */
  private boolean sharesRetention(Path file) {
    Config source = files.parse(file, new Problems()).orElseThrow();
    ConfigValue path = laid(source, settings.environment()).root().get("path");
    return path != null
        && Stream.concat(
                Stream.of(Optional.<String>empty()),
                settings.environments().stream().map(Optional::of))
            .filter(other -> !other.equals(settings.environment()))
            .map(other -> laid(source, other).root())
            .anyMatch(other ->
                path.equals(other.get("path"))
                    && other.containsKey("retention")
                    && !ConfigValueFactory.fromAnyRef(null).equals(other.get("retention")));
  }

  private Optional<Section> sourceSettings(
      TableName name, Path file, Optional<Sandbox> sandbox, Problems problems) {
    return files
        .parse(file, problems)
        .map(config -> inEnvironment(config, file, problems))
        .flatMap(config ->
            files.attempt(
                file,
                problems,
                () ->
                    sandbox
                        .map(box -> box.confine(name, config, settings.vars(), vocabulary))
                        .orElse(config)))
        .flatMap(config -> files.resolve(config, settings.vars(), file, problems));
  }
}
