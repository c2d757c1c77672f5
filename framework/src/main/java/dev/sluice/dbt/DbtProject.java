package dev.sluice.dbt;

import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import dev.sluice.project.ProjectFiles;
import java.io.File;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files of a dbt project, and what its dbt_project.yml says. It never opens profiles.yml. */
final class DbtProject {
  private static final Map<String, String> FOLDERS =
      Map.of(
          "model",
          "models",
          "seed",
          "seeds",
          "snapshot",
          "snapshots",
          "test",
          "tests",
          "macro",
          "macros",
          "analysis",
          "analyses");
  private static final Map<String, String> OTHER_FILES =
      Map.of(
          "profiles.yml", "it is never read. Set the warehouse and the catalog in sluice.conf.",
          "functions", "user-defined functions.",
          "selectors.yml", "named selectors. Use --select.",
          ".dbtignore", "it is not applied, so the files that it names are imported too.");

  private final Path folder;
  private final Notes notes;
  private final String name;
  private final Variables variables;
  private final Map<String, List<String>> paths = new TreeMap<>();
  private final Map<String, FolderDefaults> defaults = new HashMap<>();
  private final DocBlocks docs;
  private final Evaluator evaluator;

  /**
   * A file below one of the project's folders.
   *
   * @param folders the sub-folders in which it lies
   * @param name its name without the ending
   */
  record Entry(Path path, Origin origin, List<String> folders, String name) {}

  /**
   * Reads dbt_project.yml.
   *
   * @throws Mistake if that or another file cannot be read
   */
  DbtProject(Path folder, Notes notes) {
    this.folder = folder;
    this.notes = notes;
    Value root = YamlFile.parse(script(folder.resolve("dbt_project.yml")), notes);
    name =
        root.get("name")
            .orElseThrow(() -> new Mistake(root.origin(), "\"name\" is required."))
            .text();
    variables = new Variables(root.get("vars"), name);
    Keys keys = new Keys(new Evaluator(variables, new DocBlocks(List.of()), notes), notes);
    keys.lay(root.entries());
    FOLDERS.forEach((kind, usual) -> paths.put(kind, folders(keys, kind, usual)));
    paths.put("docs", keys.get("docs_paths").map(Value::texts).orElse(List.of()));
    for (String kind : List.of("model", "seed", "snapshot", "source")) {
      defaults.put(kind, new FolderDefaults(keys.items(kind + "s")));
    }
    defaults.put("test", new FolderDefaults(keys.items("tests", "data_tests")));
    keys.ignore("name", "vars", "version", "config_version", "profile", "require_dbt_version");
    keys.ignore("target_path", "log_path", "clean_targets", "packages_install_path");
    keys.unknowable().forEach(problem -> notes.left(problem.origin(), problem.message()));
    keys.listRest();
    docs = new DocBlocks(everywhere(".md").stream().map(this::script).toList());
    evaluator = new Evaluator(variables, docs, notes);
  }

  String name() {
    return name;
  }

  Variables variables() {
    return variables;
  }

  Keys keys() {
    return new Keys(evaluator, notes);
  }

  /** The settings that dbt_project.yml gives to something of that kind. */
  Keys defaults(String kind, List<String> folders, String... names) {
    return Objects.requireNonNull(defaults.get(kind))
        .lay(
            keys(),
            Stream.of(List.of(name), folders, List.of(names)).flatMap(List::stream).toList());
  }

  List<Entry> files(String kind, String ending) {
    List<Entry> entries = new ArrayList<>();
    for (String path : paths.getOrDefault(kind, List.of())) {
      Path root = folder.resolve(path).normalize();
      for (Path file : ProjectFiles.below(root, "")) {
        if (!file.toString().toLowerCase(Locale.ROOT).endsWith(ending)) {
          continue;
        }
        List<String> parts = new ArrayList<>();
        root.relativize(file).forEach(part -> parts.add(part.toString()));
        String last = parts.remove(parts.size() - 1);
        entries.add(
            new Entry(
                file, origin(file), parts, last.substring(0, last.length() - ending.length())));
      }
    }
    return entries;
  }

  /** The files with an ending in all of the project's folders, each once. */
  List<Entry> everywhere(String... endings) {
    Set<Path> seen = new HashSet<>();
    return paths.keySet().stream()
        .flatMap(kind -> Arrays.stream(endings).flatMap(ending -> files(kind, ending).stream()))
        .filter(file -> !file.origin().file().equals("profiles.yml") && seen.add(file.path()))
        .toList();
  }

  Script script(Entry file) {
    return script(file.path());
  }

  /** A file of SQL, with the variables written out that only dbt could render. */
  Script sql(Entry file) {
    return variables.inline(script(file));
  }

  /** Lists what no conversion has touched. Call it last. */
  void listRest() {
    defaults.values().forEach(tree -> tree.listUnreached(notes));
    docs.listUnused(notes);
    files("model", ".py")
        .forEach(
            file -> notes.left(file.origin(), "a Python model. Write it as an SQL or Java job."));
    files("analysis", ".sql").forEach(file -> notes.left(file.origin(), "an analysis."));
    OTHER_FILES.forEach((file, message) -> {
      if (Files.exists(folder.resolve(file))) {
        notes.left(new Origin(file, 1), message);
      }
    });
    Stream.of("packages.yml", "dependencies.yml")
        .map(folder::resolve)
        .filter(Files::exists)
        .flatMap(file -> YamlFile.parse(script(file), notes).entries().values().stream())
        .flatMap(list -> list.items().stream())
        .forEach(this::listPackage);
  }

  /** The address of a package in Git may hold a token, so only its last part is shown. */
  private void listPackage(Value entry) {
    String known =
        Stream.of("package", "local", "name", "git")
            .flatMap(key -> entry.get(key).stream())
            .map(value -> " " + value.text().replaceAll("\\?.*|.*[/@]", ""))
            .findFirst()
            .orElse("");
    notes.left(
        entry.origin(),
        "the package" + known + ". Each use of it that Sluice has no stand-in for is listed.");
  }

  private static List<String> folders(Keys keys, String kind, String usual) {
    String before = Map.of("model", "source", "seed", "data").getOrDefault(kind, kind);
    return keys.get(kind + "_paths")
        .or(() -> keys.get(before + "_paths"))
        .map(Value::texts)
        .orElse(List.of(usual));
  }

  private Origin origin(Path file) {
    return new Origin(folder.relativize(file).toString().replace(File.separatorChar, '/'), 1);
  }

  private Script script(Path file) {
    try {
      String text = Files.readString(file);
      return new Script(origin(file), text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n"));
    } catch (CharacterCodingException e) {
      throw new Mistake(origin(file), "the file is not UTF-8, which dbt needs too.");
    } catch (IOException e) {
      throw new Mistake(origin(file), "the file cannot be read: " + e);
    }
  }
}
