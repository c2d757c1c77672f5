package dev.sluice.project;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the fixtures of a project. */
public final class ScenarioReader {
  private static final List<String> PARTS = List.of("input", "expected", "step.conf");
  private static final String LAYOUT =
      "a table's rows lie in a file named ZONE.NAME.csv, and a source's files in input/SOURCE/.";

  private final Project project;
  private final Collection<TableName> readable;
  private final ConfigFiles files;
  private final Problems problems = new Problems();

  private ScenarioReader(Project project, Collection<TableName> readable) {
    this.project = project;
    this.readable = readable;
    this.files = new ConfigFiles(project.settings().folder());
  }

  /**
   * The scenarios whose names are wanted, in name order.
   *
   * @param readable the tables whose rows can be expected
   * @param updating whether a scenario may have no expectation yet
   * @throws InvalidProjectException if any of them is wrong
   */
  public static List<Scenario> read(
      Project project,
      java.util.function.Predicate<String> wanted,
      Collection<TableName> readable,
      boolean updating) {
    ScenarioReader reader = new ScenarioReader(project, readable);
    List<Scenario> scenarios =
        folders(project.settings().fixtures())
            .filter(folder -> wanted.test(name(folder)))
            .map(folder -> reader.scenario(folder, updating))
            .toList();
    reader.problems.throwIfAny();
    return scenarios;
  }

  public static List<String> names(Project project) {
    return folders(project.settings().fixtures()).map(ScenarioReader::name).toList();
  }

  private Scenario scenario(Path folder, boolean updating) {
    boolean oneStep = PARTS.stream().map(folder::resolve).anyMatch(Files::exists);
    Scenario scenario =
        new Scenario(
            name(folder),
            oneStep
                ? List.of(step("", folder))
                : folders(folder).map(step -> step(name(step), step)).toList());
    if (scenario.steps().isEmpty()
        || (!updating && scenario.steps().stream().noneMatch(Scenario.Step::expectsAnything))) {
      problems.add(
          files.origin(folder),
          "the scenario expects nothing, so it cannot fail. Add a file such as"
              + " expected/staged.NAME.csv, or let --update write them.");
    }
    return scenario;
  }

  private Scenario.Step step(String name, Path folder) {
    entries(folder)
        .filter(entry -> !PARTS.contains(name(entry)) && !name(entry).endsWith(".md"))
        .forEach(entry ->
            problems.unknown(
                "part of a step", new Located(name(entry), files.origin(entry)), PARTS));
    Map<TableName, Path> landing = new TreeMap<>();
    Map<TableName, Path> given = new TreeMap<>();
    entries(folder.resolve("input"))
        .forEach(entry -> {
          if (Files.isDirectory(entry)) {
            source(new Located(name(entry), files.origin(entry)))
                .ifPresent(source -> landing.put(source, entry));
          } else if (TableName.parse(name(entry).replaceFirst("\\.csv$", "")).isEmpty()) {
            problems.add(files.origin(entry), LAYOUT);
          } else {
            table(
                    entry,
                    project.jobs().values().stream()
                        .filter(job -> !job.inlined())
                        .map(Job::name)
                        .toList())
                .ifPresent(table -> given.put(table, entry));
          }
        });
    SortedMap<TableName, Path> expected = new TreeMap<>();
    entries(folder.resolve("expected"))
        .forEach(entry -> table(entry, readable).ifPresent(table -> expected.put(table, entry)));
    Path file = folder.resolve("step.conf");
    Section section =
        (Files.exists(file) ? files.parse(file, problems) : Optional.<Config>empty())
            .flatMap(config -> files.resolve(config, ConfigFactory.empty(), file, problems))
            .orElseGet(() ->
                new Section(
                    ConfigFactory.empty().root(),
                    files.origin(file),
                    project.settings().folder(),
                    problems));
    Scenario.Step step =
        new Scenario.Step(
            name,
            folder,
            landing,
            deleted(section),
            given,
            expected,
            invocation(section),
            section.choice("expect", Map.of("ok", false, "blocked", true)).orElse(false),
            Located.texts(section.list("failing")),
            section.count("rejects"));
    section.rejectUnknownKeys();
    return step;
  }

  private Scenario.Invocation invocation(Section section) {
    Scenario.Invocation invocation =
        new Scenario.Invocation(
            section.parsed("now", text -> Moments.parse(text, project.settings().timeZone())),
            section.parsed("date", LocalDate::parse),
            section.parsed("from", LocalDate::parse),
            section.parsed("to", LocalDate::parse),
            section
                .section("vars")
                .map(vars -> vars.object().toConfig())
                .orElse(ConfigFactory.empty()),
            Located.texts(section.list("select")));
    if (section.has("from") != section.has("to")
        || invocation.from().flatMap(first -> invocation.to().filter(first::isAfter)).isPresent()) {
      section.problem(
          "from", "\"from\" and \"to\" go together, and \"from\" is not the later one.");
    }
    return invocation;
  }

  private Map<TableName, List<Located>> deleted(Section section) {
    Map<TableName, List<Located>> deleted = new TreeMap<>();
    for (Located path : section.list("delete")) {
      String[] parts = path.text().split("/", 2);
      if (parts.length < 2 || ("/" + parts[1] + "/").matches(".*/(\\.\\.)?/.*")) {
        problems.add(
            path.origin(),
            "a file to delete is named as it lay below input/, such as calls/1.jsonl.");
      } else {
        source(new Located(parts[0], path.origin()))
            .ifPresent(source ->
                deleted
                    .computeIfAbsent(source, absent -> new ArrayList<>())
                    .add(new Located(parts[1], path.origin())));
      }
    }
    return deleted;
  }

  private Optional<TableName> source(Located name) {
    Optional<TableName> source =
        Optional.of(new TableName(Zone.RAW, name.text().replaceFirst("^raw\\.", "")))
            .filter(project.names()::contains);
    if (source.isEmpty()) {
      problems.unknown(
          "source", name, project.sources().keySet().stream().map(TableName::name).toList());
    }
    return source;
  }

  private Optional<TableName> table(Path file, Collection<TableName> valid) {
    if (!name(file).endsWith(".csv")) {
      problems.add(files.origin(file), LAYOUT);
      return Optional.empty();
    }
    String name = name(file).replaceFirst("\\.csv$", "");
    Optional<TableName> table = TableName.parse(name).filter(valid::contains);
    if (table.isEmpty()) {
      problems.unknown(
          "table",
          new Located(name, files.origin(file)),
          valid.stream().map(TableName::toString).toList());
    }
    return table;
  }

  private static Stream<Path> folders(Path folder) {
    return entries(folder).filter(Files::isDirectory);
  }

  private static Stream<Path> entries(Path folder) {
    return Stream.ofNullable(folder.toFile().listFiles())
        .flatMap(Arrays::stream)
        .filter(entry -> !entry.getName().startsWith("."))
        .map(File::toPath)
        .sorted(Comparator.comparing(ScenarioReader::name, Names.ORDER));
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
