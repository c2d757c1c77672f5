package dev.sluice.project;

import com.typesafe.config.ConfigValueFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads the checks of jobs and sources, and those that have a file of their own. */
record CheckReader(Vocabulary vocabulary, Templates templates) {
  /** The {@code checks} of a job or source. Only a staging job can reject rows. */
  List<Check> readAll(TableName owner, Section settings, boolean canReject) {
    return readAll(owner, settings, canReject, Map.of());
  }

  /** Likewise, given the variables of the template that has configured the checks. */
  List<Check> readAll(
      TableName owner, Section settings, boolean canReject, Map<String, Object> inherited) {
    List<Check> checks = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Section section : settings.sections("checks")) {
      Map<String, Object> variables = new TreeMap<>(inherited);
      for (String key : List.of("sql", "to-sql", "where")) {
        section.render(
            key,
            sql -> {
              Optional<Template> template = templates.render(Optional.of(owner), sql);
              template.map(Template::variables).ifPresent(variables::putAll);
              return template.map(Template::sql).orElse(sql);
            });
      }
      read(section, names, canReject, variables).ifPresent(checks::add);
    }
    return List.copyOf(checks);
  }

  /** The files under {@code checks/}, each a query for bad rows. */
  List<Check> readFiles(Settings settings, Problems problems) {
    ConfigFiles files = new ConfigFiles(settings.folder());
    List<Check> checks = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Path file : ProjectFiles.below(settings.folder().resolve("checks"), ".sql")) {
      try {
        files
            .text(file, problems)
            .map(text -> new Sql(text, files.origin(file)))
            .ifPresent(sql -> {
              Optional<Template> template = templates.render(Optional.empty(), sql);
              Map<String, Object> keys =
                  new HashMap<>(template.map(Template::configured).orElse(Map.of()));
              keys.putIfAbsent("name", file.getFileName().toString().replaceFirst("\\.sql$", ""));
              keys.putAll(Map.of("check", "query", "sql", ""));
              Section section =
                  new Section(
                      ConfigValueFactory.fromMap(keys), sql.file(), settings.folder(), problems);
              section.render("sql", absent -> template.map(Template::sql).orElse(sql));
              read(section, names, false, template.map(Template::variables).orElse(Map.of()))
                  .ifPresent(checks::add);
            });
      } catch (Mistake e) {
        problems.addAll(List.of(e.problem()));
      }
    }
    return List.copyOf(checks);
  }

  private Optional<Check> read(
      Section section, Set<String> names, boolean canReject, Map<String, Object> variables) {
    section.require("check");
    return section
        .choice("check", vocabulary.checks())
        .map(reader -> {
          Check.Expectation expectation = reader.apply(section);
          String name =
              section
                  .text("name")
                  .orElse(
                      section.text("check").orElseThrow()
                          + (expectation.subject().isEmpty()
                              ? ""
                              : "(" + expectation.subject() + ")"));
          if (section.has("name") && names.contains(name)) {
            section.problem("name", "two checks are named \"" + name + "\".");
          }
          String unique = name;
          for (int copy = 2; !names.add(unique); copy++) {
            unique = name + " #" + copy;
          }
          section.text("description");
          Check check =
              new Check(
                  unique,
                  section.origin(),
                  section.canonical(),
                  variables.toString(),
                  section.located("where"),
                  section.parsed("tolerate", Allowance::parse).orElse(Allowance.NONE),
                  section.choice("on-fail", Check.OnFail.class).orElse(Check.OnFail.BLOCK),
                  expectation);
          if (check.onFail() == Check.OnFail.REJECT && !(canReject && expectation.rowWise())) {
            section.problem(
                "on-fail",
                "on-fail = reject needs a staging job, and a check that judges each row by"
                    + " itself.");
          } else if (check.onFail() == Check.OnFail.REJECT && section.has("tolerate")) {
            section.problem(
                "tolerate",
                "every offending row is rejected, so there is nothing to tolerate. The job's"
                    + " max-rejects limits them.");
          }
          section.rejectUnknownKeys();
          return check;
        });
  }
}
