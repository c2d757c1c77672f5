package dev.sluice.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.cli.ExitCode;
import dev.sluice.project.Section;
import dev.sluice.project.Vocabulary;
import dev.sluice.run.Workspace;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever a user may type is in the reference. The lists come from the code. */
class ReferenceTest {
  private static final String WORD = "([a-z][a-z0-9-]*)";

  /** These pages teach or explain, and are not where one looks a name up. */
  private static final String GUIDES =
      "(tutorial|concepts|recipes|dbt|architecture|development|performance)\\.md";

  /** The words that pages set as code. */
  private static Set<String> documented(Stream<Path> pages) {
    return pages
        .flatMap(page -> Manual.find("(?s)(```.*?```|`[^`\\n]+`)", Manual.read(page)))
        .flatMap(code -> Manual.find("([\\w-]+)", code))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Set<String> reference() {
    return documented(
        Manual.files("docs", ".md").stream()
            .filter(page -> !page.getFileName().toString().matches(GUIDES)));
  }

  private static Set<String> page(String name) {
    return documented(Stream.of(Manual.ROOT.resolve("docs").resolve(name)));
  }

  private static void assertDocumented(Collection<String> names, Set<String> documented) {
    assertThat(names).isNotEmpty();
    assertThat(names.stream().filter(name -> !documented.contains(name)))
        .as("missing from the reference")
        .isEmpty();
  }

  /**
   * A key is valid because a reader asks a Section for it: itself, by a constant or by a method.
   */
  @Test
  void hasEveryKey() {
    String getter =
        Arrays.stream(Section.class.getDeclaredMethods())
            .filter(method -> method.getParameterCount() > 0 && !method.isSynthetic())
            .filter(method -> method.getParameterTypes()[0].getSimpleName().startsWith("String"))
            .map(Method::getName)
            .collect(joining("|", "\\.(?:", ")\\(\\s*"));
    Set<String> keys = new TreeSet<>();
    for (Path file : Manual.files("framework/src/main/java", ".java")) {
      String code = Manual.read(file);
      if (code.matches("(?s).*\\bSection\\b.*")) {
        Manual.find(getter + "\"" + WORD + "\"", code).forEach(keys::add);
        Manual.find(getter + "([A-Z_]+)[,)]", code)
            .flatMap(constant -> Manual.find(constant + " = \"" + WORD + "\"", code))
            .forEach(keys::add);
        Manual.find("\\bSection (\\w+)", code)
            .flatMap(section -> Manual.find("\\(\\s*" + section + ",\\s*\"" + WORD + "\"", code))
            .forEach(keys::add);
      }
    }
    assertThat(keys).as("keys of all three kinds").contains("max-rejects", "exports", "retries");
    assertDocumented(keys, reference());
  }

  @Test
  void hasEveryFormatCheckMaterializationAndExport() {
    Vocabulary vocabulary = Workspace.VOCABULARY;
    assertDocumented(vocabulary.fileFormats(), page("sources.md"));
    assertDocumented(vocabulary.formats().keySet(), reference());
    assertDocumented(vocabulary.checks().keySet(), page("checks.md"));
    assertDocumented(vocabulary.materializations().keySet(), page("sql-jobs.md"));
    assertDocumented(vocabulary.exports().keySet(), page("exports.md"));
  }

  /** An option counts if the command's section has it, or a page or section that it refers to. */
  @Test
  void hasEveryCommandAndOption() {
    String help = Outcome.of("--help").expect(ExitCode.OK).out();
    Path index = Manual.ROOT.resolve("docs/command.md");
    List<String> sections = List.of(Manual.read(index).split("(?m)^## ", -1));
    List<String> commands = List.of(help.split("(?m)^Command: ", -1));
    String option = "(?m)^  (?:-\\w, )?(--[a-z-]+)";
    assertDocumented(Manual.find(option, commands.get(0)).toList(), page("command.md"));
    assertThat(commands).hasSizeGreaterThan(1);
    List<String> missing = new ArrayList<>();
    for (String command : commands.subList(1, commands.size())) {
      String name = Manual.find(WORD, command).findFirst().orElseThrow();
      String section =
          sections.stream()
              .filter(text -> text.matches("(?s)([a-z]+, )*" + name + "[, \\n].*"))
              .findFirst()
              .orElseThrow(() -> new AssertionError("command.md has no section on " + name));
      Set<String> documented =
          documented(Manual.find("]\\(([\\w-]+\\.md)", section).map(index::resolveSibling));
      Stream.concat(
              Stream.of(section),
              sections.stream()
                  .filter(text -> text.startsWith("run\n") && section.contains("options of `run`")))
          .flatMap(text -> Manual.find("(--[a-z-]+)", text))
          .forEach(documented::add);
      Manual.find(option, command)
          .filter(found -> !documented.contains(found))
          .forEach(found -> missing.add(name + " " + found));
    }
    assertThat(missing).as("missing from the reference").isEmpty();
  }
}
