package dev.sluice.project;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the files of a project's jobs. */
final class JobReader {
  private final Settings settings;
  private final Vocabulary vocabulary;
  private final Templates templates;
  private final ConfigFiles files;
  private final ExportReader exports;

  JobReader(Settings settings, Vocabulary vocabulary, Templates templates) {
    this.settings = settings;
    this.vocabulary = vocabulary;
    this.templates = templates;
    this.files = new ConfigFiles(settings.folder());
    this.exports = new ExportReader(settings, vocabulary);
  }

  /** The job, as far as it can be read. It has a {@code .conf}, a {@code .sql}, or both. */
  Optional<Job> read(TableName name, Optional<Path> conf, Optional<Path> query, Problems problems) {
    Path file = conf.or(() -> query).orElseThrow();
    Optional<Sql> sql =
        query.flatMap(
            path -> files.text(path, problems).map(text -> new Sql(text, files.origin(path))));
    Optional<Config> written =
        conf.isPresent() ? files.parse(file, problems) : Optional.of(ConfigFactory.empty());
    if (sql.isPresent() != query.isPresent()) {
      return Optional.empty();
    }
    try {
      Optional<Template> template =
          sql.flatMap(found -> templates.render(Optional.of(name), found));
      return written
          .map(config -> template.map(found -> configure(config, found, problems)).orElse(config))
          .map(exports::applicable)
          .flatMap(config -> files.resolve(config, settings.vars(), file, problems))
          .flatMap(section ->
              body(name, section, sql, template).map(body -> job(name, section, body, template)));
    } catch (Mistake e) {
      problems.addAll(List.of(e.problem()));
      return Optional.empty();
    }
  }

  private Config configure(Config written, Template template, Problems problems) {
    ConfigObject all = written.root();
    for (Map.Entry<String, ConfigValue> entry : template.configured().entrySet()) {
      if (all.containsKey(entry.getKey())) {
        problems.add(
            ConfigFiles.origin(settings.folder(), entry.getValue().origin()).orElseThrow(),
            "\"" + entry.getKey() + "\" is set both in config() and in the .conf file.");
      }
      all = all.withValue(entry.getKey(), entry.getValue());
    }
    return all.toConfig();
  }

  private Optional<Job.Body> body(
      TableName name, Section section, Optional<Sql> sql, Optional<Template> template) {
    if (sql.isEmpty() && !section.has("class")) {
      if (!section.has("from") && (name.zone() == Zone.PUBLISHED || !section.has("columns"))) {
        section.problem(
            "from",
            "there is no "
                + name.name()
                + ".sql for these settings. A job without one needs \"from\" and \"columns\", or"
                + " \"class\".");
        return Optional.empty();
      }
      return Optional.of(Staging.read(section));
    }
    return (section.has("materialized")
            ? section.choice("materialized", vocabulary.materializations())
            : Optional.ofNullable(vocabulary.materializations().get("table")))
        .map(reader -> reader.apply(section))
        .flatMap(materialization ->
            sql.<Model.Logic>map(file -> select(name, file, template, materialization))
                .or(() -> code(section, materialization))
                .map(logic -> new Model(logic, materialization)));
  }

  private Model.Select select(
      TableName name,
      Sql file,
      Optional<Template> template,
      Model.Materialization materialization) {
    Optional<Template> incremental =
        template
            .filter(whole -> whole.askedIncremental() && materialization.incremental())
            .map(whole -> templates.renderIncremental(name, file));
    List<Template> renderings = Stream.concat(template.stream(), incremental.stream()).toList();
    Map<String, Object> variables = new TreeMap<>();
    renderings.forEach(rendering -> variables.putAll(rendering.variables()));
    return new Model.Select(
        template.map(Template::sql).orElse(file),
        incremental.map(Template::sql),
        variables.toString(),
        template.stream()
            .flatMap(whole -> whole.configured().values().stream())
            .flatMap(JobReader::texts)
            .collect(Collectors.toSet()),
        template.filter(whole -> whole.readDate() || !whole.variables().isEmpty()).isPresent(),
        renderings.stream().anyMatch(Template::readDate)
            ? Optional.of(
                (day, adding) -> templates.render(Optional.of(name), file, day, adding).sql())
            : Optional.empty());
  }

  private static Stream<String> texts(ConfigValue value) {
    return switch (value.valueType()) {
      case LIST -> ((ConfigList) value).stream().flatMap(JobReader::texts);
      case OBJECT -> ((ConfigObject) value).values().stream().flatMap(JobReader::texts);
      case NULL -> Stream.empty();
      case STRING, NUMBER, BOOLEAN -> Stream.of(value.atKey("value").getString("value"));
    };
  }

  private static Optional<Model.Code> code(Section section, Model.Materialization materialization) {
    if (materialization.kind().equals("view")) {
      section.problem(
          "materialized",
          "a catalog stores a view as SQL. To inline a Java job, make it ephemeral.");
    }
    List<Located> inputs = section.list("inputs");
    return section.located("class").map(className -> new Model.Code(className, inputs));
  }

  private Job job(TableName name, Section section, Job.Body body, Optional<Template> template) {
    Map<String, Object> variables =
        template
            .filter(found -> found.configured().containsKey("checks"))
            .map(Template::variables)
            .orElse(Map.of());
    Map<Located, String> columns = new LinkedHashMap<>();
    Set<Located> optional = new HashSet<>();
    if (body instanceof Staging staging) {
      staging
          .columns()
          .forEach(column ->
              columns.put(new Located(column.name(), column.origin()), column.description()));
    } else {
      for (Section column : section.sections("columns")) {
        column.require("name");
        String description = column.text("description").orElse("");
        column.located("name").ifPresent(found -> columns.put(found, description));
        if (column.flag("optional")) {
          column.located("name").ifPresent(optional::add);
        }
        column.rejectUnknownKeys();
      }
    }
    Job job =
        new Job(
            name,
            section.origin(),
            section.text("description").orElse(""),
            section.text("owner").orElse(""),
            columns,
            optional,
            Located.texts(section.list("tags")),
            section.list("partition-by"),
            new CheckReader(vocabulary, templates)
                .readAll(name, section, body instanceof Staging, variables),
            section.list("metrics"),
            Watch.ofJob(section),
            exports.readAll(section, body),
            section.flag("allow-empty"),
            SettingsReader.sparkSettings(section),
            body);
    section.rejectUnknownKeys();
    return job;
  }
}
