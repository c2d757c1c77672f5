package dev.sluice.dbt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The project's own macros. A generic test among them becomes a macro whose name starts with test_.
 */
final class ProjectMacros {
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern CALLED_BY_DBT =
      Pattern.compile(
          "generate_(schema|alias|database)_name|ref|source|get_where_subquery|is_incremental"
              + "|(default|spark)__test_(unique|not_null|accepted_values|relationships)");

  private final Map<String, Script> files = new TreeMap<>();
  private final Map<String, Script> bodies = new HashMap<>();
  private final Map<String, Configured> tests = new HashMap<>();
  private final Notes notes;

  ProjectMacros(DbtProject project, Notes notes) {
    this.notes = notes;
    Stream.concat(
            project.files("macro", ".sql").stream(),
            project.files("test", ".sql").stream().filter(ProjectMacros::holdsGenericTests))
        .forEach(file -> read(file, project.sql(file)));
  }

  static boolean holdsGenericTests(DbtProject.Entry testFile) {
    return testFile.folders().indexOf("generic") == 0;
  }

  /** The files by their path in the new project. */
  Map<String, Script> files() {
    return files;
  }

  boolean has(String name) {
    return bodies.containsKey(name);
  }

  /** What {@code config()} says in a generic test, and in the macro to which it dispatches. */
  List<Configured> defaultsOf(String macro) {
    return Stream.concat(Stream.of(macro), dispatch(macro).stream())
        .map(tests::get)
        .filter(Objects::nonNull)
        .toList();
  }

  /** The macro that {@code adapter.dispatch} would choose on Spark. */
  Optional<String> dispatch(String name) {
    return Stream.of("spark__" + name, "default__" + name).filter(this::has).findFirst();
  }

  /** A script and every macro that it may come to call. */
  List<Script> withThoseCalled(Script script) {
    List<Script> all = new ArrayList<>(List.of(script));
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < all.size(); i++) {
      all.get(i).tags().stream()
          .flatMap(tag -> WORD.matcher(tag.code()).results().map(MatchResult::group))
          .flatMap(word -> Stream.concat(Stream.of(word), dispatch(word).stream()))
          .filter(name -> has(name) && seen.add(name))
          .map(bodies::get)
          .forEachOrdered(all::add);
    }
    return all;
  }

  private void read(DbtProject.Entry file, Script written) {
    Script script = written;
    for (Script.Block block : lastFirst(script.blocks("materialization"))) {
      notes.left(block.body().origin(), "the materialization " + block.name() + ".");
      script = script.without(block);
    }

    script =
        script.mapCode(tag ->
            switch (tag.keyword()) {
              case "test" -> tag.code().replaceFirst("test\\s+", "macro test_");
              case "endtest" -> tag.code().replace("endtest", "endmacro");
              default -> tag.code();
            });
    for (Script.Block block : lastFirst(script.blocks("macro"))) {
      if (CALLED_BY_DBT.matcher(block.name()).matches()) {
        notes.left(block.body().origin(), block.name() + ", which replaces a macro of dbt's own.");
        script = script.without(block);
      } else {
        bodies.put(block.name(), block.body());
        if (block.name().matches("(\\w+__)?test_\\w+")) {
          Configured test = Configured.of(block.body());
          tests.put(block.name(), test);
          script = script.withBody(block, test.script());
        }
      }
    }
    if (!script.blocks("macro").isEmpty() || script.equals(written)) {
      String path = String.join("/", file.folders()) + "/" + file.name();
      while (files.putIfAbsent(("macros/" + path + ".sql").replace("//", "/"), script) != null) {
        path += "_";
      }
    }
  }

  /** In this order an edit moves none of the blocks still to come. */
  private static List<Script.Block> lastFirst(List<Script.Block> blocks) {
    List<Script.Block> reversed = new ArrayList<>(blocks);
    Collections.reverse(reversed);
    return reversed;
  }
}
