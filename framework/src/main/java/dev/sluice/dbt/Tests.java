package dev.sluice.dbt;

import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import dev.sluice.project.Spelling;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns tests into checks: in the gate of their table where that can be, else under checks/. */
final class Tests {
  private final Conversion conversion;
  private final Set<String> names = new HashSet<>();
  private int converted;

  Tests(Conversion conversion) {
    this.conversion = conversion;
  }

  int converted() {
    return converted;
  }

  /** Converts the tests that are files of SQL. */
  void convertSingular() {
    DbtProject project = conversion.project();
    for (DbtProject.Entry file : project.files("test", ".sql")) {
      if (file.folders().indexOf("fixtures") == 0) {
        conversion.notes().left(file.origin(), "a fixture of a unit test.");
      } else if (!ProjectMacros.holdsGenericTests(file)) {
        attempt(
            file.name(),
            () -> {
              Configured test = Configured.of(project.sql(file));
              Keys config = project.defaults("test", file.folders(), file.name()).lay(test);
              List<Severity> levels = levels(config, file.origin());
              reads(test.script());
              levels.forEach(level -> writeFile(file.name(), level, test.script().trimmed()));
              config.listRest();
            });
      }
    }
  }

  /** Converts a generic test of a resource, or of one of its columns. */
  void convert(Value entry, Optional<String> column, Resource owner, Conf conf) {
    String name = entry.entries().size() == 1 ? entry.entries().keySet().iterator().next() : "";
    attempt(
        (entry.isMap() ? name : entry.text()) + " of " + owner.name(),
        () -> convert(GenericTest.read(entry, column), owner, conf));
  }

  private void attempt(String label, Runnable step) {
    try {
      step.run();
      converted++;
    } catch (Mistake e) {
      conversion
          .notes()
          .left(e.problem().origin(), "the test " + label.strip() + ": " + e.problem().message());
    }
  }

  private void convert(GenericTest test, Resource owner, Conf conf) {
    String own = "test_" + test.name().replace(conversion.project().name() + ".", "");
    boolean custom = conversion.macros().has(own);
    Keys config = conversion.project().defaults("test", owner.propertyFolders());
    conversion.macros().defaultsOf(own).forEach(config::lay);
    config.lay(test.settings());
    List<Severity> levels = levels(config, test.origin());
    Optional<Value> where = config.last("where").map(Tests::filter);
    Script query =
        conversion
            .project()
            .variables()
            .inline(query(test, custom ? own : standIn(test), owner, where));
    boolean inGate = conversion.tables().admitCheck(owner, reads(query));
    Optional<String> name = config.text("name");
    String description = config.description();
    for (Severity level : levels) {
      if (!inGate) {
        writeFile(name.orElse(owner.name() + "_" + test.label()), level, query);
        continue;
      }
      Optional<Map<String, Object>> known =
          custom
              ? Optional.empty()
              : new NativeChecks(test, conversion).find(level.tolerated() > 0);
      Map<String, Object> check = new LinkedHashMap<>();
      name.or(() -> Optional.of(test.label()).filter(label -> known.isEmpty()))
          .ifPresent(label -> check.put("name", unique(owner.name() + "/", label)));
      if (known.isPresent()) {
        check.putAll(known.get());
        where.ifPresent(sql -> check.put("where", conversion.template(sql.origin(), sql.text())));
      } else {
        check.putAll(
            Conf.object(
                "check", "query", "sql", conversion.template(query.origin(), query.text())));
      }
      level.applyTo(check);
      if (!description.isEmpty()) {
        check.put("description", description);
      }
      conf.add("checks", check);
    }
    config.listRest();
  }

  /** A filter from a test's own {@code config()} is an expression, and one from YAML a template. */
  private static Value filter(Value where) {
    return where.content() instanceof Value.Computed computed
        ? new Value(where.origin(), computed.statements() + "{{ " + computed.expression() + " }}")
        : where;
  }

  private static List<Severity> levels(Keys config, Origin test) {
    if (!config.isEnabled()) {
      throw new Mistake(test, "it is disabled.");
    }
    return Severity.of(config);
  }

  private String standIn(GenericTest test) {
    String macro =
        test.name().contains(".") ? test.name().replace(".", ".test_") : "dbt.test_" + test.name();
    Set<String> known =
        conversion
            .standIns()
            .parametersOf(macro)
            .orElseThrow(() ->
                new Mistake(
                    test.origin(), "Sluice has no such check, nor the project such a macro."));
    for (String argument : test.arguments().keySet()) {
      if (!known.contains(argument)) {
        throw new Mistake(test.origin(), Spelling.unknown("argument", argument, known));
      }
    }
    return macro;
  }

  /** A call of the test's macro, which gives the SELECT of its failures. */
  private static Script query(
      GenericTest test, String macro, Resource owner, Optional<Value> where) {
    String table =
        owner.kind() == Resource.Kind.SOURCE
            ? Arrays.stream(owner.name().split("\\.", 2))
                .map(Code::quoted)
                .collect(Collectors.joining(", ", "source(", ")"))
            : "ref(" + Code.quoted(owner.name()) + ")";
    String model =
        where
            .map(sql ->
                new Value(
                    sql.origin(),
                    "(select * from {{ " + table + " }} where " + sql.text().strip() + ")"))
            .map(Code::expression)
            .orElse(table);
    StringBuilder call = new StringBuilder("{{ " + macro + "(model=" + model);
    test.arguments()
        .forEach((key, value) -> call.append(", " + key + "=" + Code.expression(value)));
    return new Script(test.origin(), call + ") }}");
  }

  private Tables.Reads reads(Script query) {
    Tables.Reads reads = conversion.tables().reads(query);
    for (String name : reads.names()) {
      if (conversion.tables().find(name).isEmpty()) {
        throw new Mistake(query.origin(), "it reads " + name + ", which the new project lacks.");
      }
    }
    return reads;
  }

  private void writeFile(String name, Severity level, Script query) {
    Map<String, Object> keys = new LinkedHashMap<>();
    level.applyTo(keys);
    String config =
        keys.entrySet().stream()
            .map(key ->
                Keys.spelling(key.getKey())
                    + "="
                    + Code.expression(new Value(query.origin(), key.getValue())))
            .collect(Collectors.joining(", ", "{{ config(", ") }} "));
    conversion.writeScript(
        "checks/" + unique("", Tables.identifier(name.replace(")", ""))) + ".sql",
        keys.isEmpty() ? query : query.replace(0, 0, config));
  }

  private String unique(String scope, String wanted) {
    String name = wanted;
    for (int copy = 2; !names.add(scope + name); copy++) {
      name = wanted + "_" + copy;
    }
    return name;
  }
}
