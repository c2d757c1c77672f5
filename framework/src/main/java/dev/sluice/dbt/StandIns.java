package dev.sluice.dbt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.project.Brackets;
import dev.sluice.project.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Macros in Spark SQL that take the place of dbt's own and of dbt_utils'. */
final class StandIns {
  private final Map<String, Script> packages = new TreeMap<>();
  private final Map<String, Set<String>> parameters = new HashMap<>();
  private final Set<String> used = new TreeSet<>();

  StandIns() {
    for (String name : List.of("dbt", "dbt_utils")) {
      try (InputStream in =
          Objects.requireNonNull(StandIns.class.getResourceAsStream(name + ".sql"))) {
        Script script =
            new Script(new Origin(name + ".sql", 1), new String(in.readAllBytes(), UTF_8));
        packages.put(name, script);
        script
            .blocks("macro")
            .forEach(macro -> parameters.put(name + "." + macro.name(), parameters(macro)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The parameters of a macro such as {@code dbt.dateadd}, if there is a stand-in for it. */
  Optional<Set<String>> parametersOf(String macro) {
    return Optional.ofNullable(parameters.get(macro));
  }

  /** Notes that the new project calls a macro, and says whether there is one. */
  boolean use(String macro) {
    if (parameters.containsKey(macro)) {
      used.add(macro.substring(0, macro.indexOf('.')));
    }
    return parameters.containsKey(macro);
  }

  /** Writes the packages that are used, and gives their folders. */
  List<String> write(Output output) {
    used.forEach(name ->
        output.script(
            "packages/" + name + "/macros.sql", Objects.requireNonNull(packages.get(name))));
    return used.stream().map(name -> "packages/" + name).toList();
  }

  private static Set<String> parameters(Script.Block macro) {
    String header = macro.opening().code();
    return Brackets.arguments(header.substring(header.indexOf('(') + 1, header.lastIndexOf(')')))
        .stream()
        .map(parameter -> parameter.replaceFirst("=.*", "").strip())
        .collect(Collectors.toSet());
  }
}
