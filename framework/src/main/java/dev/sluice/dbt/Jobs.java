package dev.sluice.dbt;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Writes the files of each resource, with what all kinds share: descriptions, tags and tests. */
record Jobs(Conversion conversion, Tests tests) {
  static List<String> tags(Keys config) {
    return config.all("tags").stream().flatMap(tags -> tags.texts().stream()).distinct().toList();
  }

  void convert(Resource resource) {
    String path = resource.path(conversion.tables().of(resource));
    String description =
        resource.properties().description() + "\n\n" + resource.config().description();
    Conf conf = new Conf(conversion.notes()).set("description", description.strip());
    Map<String, Value> descriptions = columns(resource, conf);
    resource
        .properties()
        .items("tests", "data_tests")
        .forEach(test -> tests.convert(test, Optional.empty(), resource, conf));
    switch (resource.kind()) {
      case SOURCE -> Sources.convert(resource, conf, conversion);
      case SEED -> new Seeds(resource, conversion).convert(conf, descriptions);
      case SNAPSHOT -> Snapshots.convert(resource, conf, conversion);
      case MODEL -> {
        new Materializations(resource, conf, conversion.notes()).convert();
        conversion.writeScript(path + ".sql", resource.script().orElseThrow());
      }
    }
    if (resource.kind() != Resource.Kind.SOURCE) {
      conf.set("tags", tags(resource.config()));
    }
    if (resource.script().isPresent()) {
      // dbt never looks whether a described column exists, so many do not.
      descriptions.forEach((name, text) ->
          conf.add(
              "columns", Conf.object("name", name, "optional", true, "description", text.text())));
    }
    resource.config().ignore("persist_docs");
    for (Keys keys : List.of(resource.config(), resource.properties())) {
      keys.unknowable().forEach(problem -> conf.hold(problem.origin(), problem.message()));
      keys.listRest();
    }
    conversion.output().text(path + ".conf", resource.origin(), conf.text());
  }

  /** Converts the tests of the columns, and gives their descriptions by name in lower case. */
  private Map<String, Value> columns(Resource resource, Conf conf) {
    Map<String, Value> descriptions = new LinkedHashMap<>();
    for (Value entry : resource.properties().items("columns")) {
      Keys column = conversion.project().keys().lay(entry.entries());
      Optional<String> name = column.text("name");
      if (name.isEmpty()) {
        conversion.notes().left(entry.origin(), "a column without a name.");
        continue;
      }
      String description = resource.kind() == Resource.Kind.SOURCE ? "" : column.description();
      if (!description.isEmpty()) {
        descriptions.put(
            name.get().toLowerCase(Locale.ROOT), new Value(entry.origin(), description));
      }
      boolean quoted = column.get("quote").filter(Value::isTrue).isPresent();
      Optional<String> inSql = name.map(text -> quoted ? "`" + text + "`" : text);
      column
          .items("tests", "data_tests")
          .forEach(test -> tests.convert(test, inSql, resource, conf));
      column.listRest();
    }
    return descriptions;
  }
}
