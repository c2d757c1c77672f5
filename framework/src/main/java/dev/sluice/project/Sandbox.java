package dev.sluice.project;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigValueFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A folder that takes the place of a project's warehouse and sources, so that a test reaches
 * neither.
 */
public record Sandbox(Path folder) {
  /** Where the files of a source land. */
  public Path input(TableName source) {
    return folder.resolve("input").resolve(source.name());
  }

  /** The settings without all that leads out of the folder. Its secrets then need not be set. */
  Config confine(Config settings) {
    return Stream.of("catalog", "alerts", "metrics", "openlineage", "sample", "zones", "schedule")
        .reduce(settings, Config::withoutPath, (one, other) -> other)
        .withValue(
            "warehouse", ConfigValueFactory.fromAnyRef(folder.resolve("warehouse").toString()));
  }

  /**
   * A source that reads the folder. Files stand in for one that is no set of files, in the format
   * of their ending.
   */
  Config confine(TableName name, Config source, Config variables, Vocabulary vocabulary) {
    Config resolved =
        source
            .withFallback(variables.atKey("vars"))
            .resolve(ConfigResolveOptions.defaults().setAllowUnresolved(true));
    Config confined = source;
    if (!resolved.hasPath("format")
        || !vocabulary.fileFormats().contains(resolved.getString("format"))) {
      confined =
          ConfigFactory.parseMap(
              Map.of("format", format(name, vocabulary), "on-missing", "remove"));
      for (String key : List.of("description", "checks", "max-age", "retention")) {
        confined = confined.withFallback(source.withOnlyPath(key));
      }
    }
    return confined.withValue("path", ConfigValueFactory.fromAnyRef(input(name).toString()));
  }

  private String format(TableName source, Vocabulary vocabulary) {
    return ProjectFiles.below(input(source), "").stream()
        .flatMap(file -> Arrays.stream(file.getFileName().toString().split("\\.", -1)).skip(1))
        .map(ending -> ending.matches("jsonl|ndjson") ? "json" : ending)
        .filter(vocabulary.fileFormats()::contains)
        .findFirst()
        .orElse("csv");
  }
}
