package dev.sluice.project;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.util.ArrayList;
import java.util.List;

/** Reads a job's {@code exports}. */
final class ExportReader {
  private static final String KEY = "exports";
  private static final String ENVIRONMENTS = "environments";

  private final Settings settings;
  private final Vocabulary vocabulary;

  ExportReader(Settings settings, Vocabulary vocabulary) {
    this.settings = settings;
    this.vocabulary = vocabulary;
  }

  /**
   * A job without the exports that this command does not write. They go before anything is
   * resolved, so their secrets need not be set.
   */
  Config applicable(Config job) {
    if (settings.sandboxed()) {
      return job.root().withoutKey(KEY).toConfig();
    }
    if (!(job.root().get(KEY) instanceof ConfigList exports)) {
      return job;
    }
    List<ConfigValue> kept = exports.stream().filter(export -> !isForOthers(export)).toList();
    return job.root()
        .withValue(KEY, ConfigValueFactory.fromIterable(kept).withOrigin(exports.origin()))
        .toConfig();
  }

  List<Export> readAll(Section job, Job.Body body) {
    List<Export> exports = new ArrayList<>();
    for (Section section : job.sections(KEY)) {
      section.require("type");
      List<Located> environments = section.list(ENVIRONMENTS);
      environments.stream()
          .filter(name -> !settings.environments().contains(name.text()))
          .forEach(name ->
              section.problem(
                  ENVIRONMENTS,
                  Spelling.unknown("environment", name.text(), settings.environments())));
      if (!section.has(ENVIRONMENTS) || includesThis(Located.texts(environments))) {
        section
            .choice("type", vocabulary.exports())
            .ifPresent(reader -> {
              exports.add(reader.read(section, settings));
              section.rejectUnknownKeys();
            });
      }
    }
    if (!exports.isEmpty() && body instanceof Model model && model.materialization().inlined()) {
      job.problem(KEY, "only a job that stores its rows can export them. Make it a table.");
    }
    return List.copyOf(exports);
  }

  /** An export whose environments are misspelt or not yet resolved stays, to be read in full. */
  private boolean isForOthers(ConfigValue export) {
    if (!(export instanceof ConfigObject object) || !object.containsKey(ENVIRONMENTS)) {
      return false;
    }
    try {
      Object written = object.toConfig().getAnyRef(ENVIRONMENTS);
      List<?> names = written instanceof List<?> list ? list : List.of(written);
      List<String> environments = names.stream().map(String::valueOf).toList();
      return settings.environments().containsAll(environments) && !includesThis(environments);
    } catch (ConfigException e) {
      return false;
    }
  }

  private boolean includesThis(List<String> environments) {
    return settings.environment().filter(environments::contains).isPresent();
  }
}
