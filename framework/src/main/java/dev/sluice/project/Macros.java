package dev.sluice.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.lib.fn.MacroFunction;
import com.hubspot.jinjava.tree.Node;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The macros that templates may call: Sluice's, then the packages', then the project's own. */
final class Macros {
  private final Context scope = Jinja.newScope();
  private final IdentityHashMap<Node, Origin> places = new IdentityHashMap<>();
  private final ConfigFiles files;
  private final Problems problems;

  Macros(Settings settings, Problems problems) {
    this.files = new ConfigFiles(settings.folder());
    this.problems = problems;
    try (InputStream builtIn = requireNonNull(Macros.class.getResourceAsStream("macros.sql"))) {
      define(
          "sluice",
          List.of(
              new Sql(
                  new String(builtIn.readAllBytes(), UTF_8), new Origin("Sluice's macros", 0))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    settings
        .macroPaths()
        .forEach(path ->
            definePackage(settings.folder().resolve(path.text()).normalize(), path.origin()));
    define("project", read(settings.folder().resolve("macros"), files::origin));
  }

  /** A renderer for a file, to which all these macros are known. */
  Jinja rendererFor(Origin file) {
    return new Jinja(file, scope, node -> Optional.ofNullable(places.get(node)));
  }

  private void definePackage(Path path, Origin origin) {
    String name =
        String.valueOf(path.getFileName())
            .replaceFirst("(-\\d.*)?\\.jar$", "")
            .replaceAll("\\W", "_");
    if (Files.isDirectory(path)) {
      define(name, read(path, files::origin));
      return;
    }
    try (FileSystem jar = FileSystems.newFileSystem(path)) {
      define(
          name, read(jar.getPath("/"), entry -> new Origin(path.getFileName() + "!" + entry, 0)));
    } catch (IOException | ProviderNotFoundException e) {
      problems.add(origin, path + " is neither a folder nor a jar.");
    }
  }

  private List<Sql> read(Path folder, Function<Path, Origin> origins) {
    return ProjectFiles.below(folder, ".sql").stream()
        .flatMap(file ->
            ConfigFiles.text(file, origins.apply(file), problems)
                .map(text -> new Sql(text, origins.apply(file)))
                .stream())
        .toList();
  }

  /** Each macro is known by its name, and as {@code package.name} in case a later one hides it. */
  private void define(String packageName, List<Sql> sources) {
    Map<String, MacroFunction> macros = new HashMap<>();
    Map<String, Origin> homes = new HashMap<>();
    for (Sql source : sources) {
      Jinja jinja = rendererFor(source.file());
      try {
        jinja.toSql(source.text());
      } catch (Mistake e) {
        problems.addAll(List.of(e.problem()));
      }
      places.putAll(jinja.places());
      macros.putAll(jinja.getContext().getGlobalMacros());
      for (String name : jinja.getContext().getGlobalMacros().keySet()) {
        Origin other = homes.put(name, source.file());
        if (other != null) {
          problems.add(
              source.file(), "the macro " + name + " is already defined in " + other + ".");
        }
      }
    }
    macros.values().forEach(scope::addGlobalMacro);
    scope.put(packageName, macros);
  }
}
