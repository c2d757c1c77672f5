package dev.sluice.project;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Reads {@code sluice.conf}. */
final class SettingsReader {
  private SettingsReader() {}

  static Settings read(Path folder, ProjectOptions options, Problems problems) {
    ConfigFiles files = new ConfigFiles(folder);
    Path file = folder.resolve("sluice.conf");
    Config written =
        Files.exists(file)
            ? files.parse(file, problems).orElse(ConfigFactory.empty())
            : ConfigFactory.empty();
    // Nothing else can be judged without the settings, so these mistakes end the reading.
    problems.throwIfAny();
    Section section =
        files
            .attempt(file, problems, () -> overlay(written, options))
            .flatMap(config -> files.resolve(config, ConfigFactory.empty(), file, problems))
            .orElseThrow(() -> new InvalidProjectException(problems.toList()));
    section.has("environments");
    String warehouse = options.home().locate(section.text("warehouse").orElse("warehouse"));
    Settings settings =
        new Settings(
            options.home(),
            section.text("name"),
            options.environment(),
            environments(written).keySet(),
            folder.resolve(section.text("fixtures").orElse("fixtures")).normalize(),
            warehouse,
            section.parsed("namespace", ProjectReader::identifier),
            section.settings("catalog"),
            section.parsed("time-zone", SettingsReader::timeZone).orElse(ZoneId.of("UTC")),
            section
                .section("vars")
                .map(vars -> vars.object().toConfig())
                .orElse(ConfigFactory.empty()),
            section.list("macro-paths"),
            section.section("sample").map(Sample::read),
            Monitoring.read(section, options.home()),
            Access.ofZones(section, warehouse),
            Schedule.read(section, options.home()),
            options.sandbox().isPresent(),
            sparkSettings(section));
    section.rejectUnknownKeys();
    return settings;
  }

  /** The keys of a {@code spark} block, where the leading {@code spark.} may be left out. */
  static Map<String, String> sparkSettings(Section section) {
    Map<String, String> settings = new TreeMap<>();
    section
        .settings("spark")
        .forEach(
            (key, value) -> settings.put(key.startsWith("spark.") ? key : "spark." + key, value));
    if (settings.containsKey("spark.sql.session.timeZone")) {
      section.problem(
          "spark", "set the time zone with \"time-zone\" in sluice.conf, not as a Spark setting.");
    }
    return Collections.unmodifiableMap(settings);
  }

  static ZoneId timeZone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          Spelling.unknown("time zone", name, ZoneId.getAvailableZoneIds()), e);
    }
  }

  /** Drops the other environments before anything is resolved, so their secrets need not be set. */
  private static Config overlay(Config written, ProjectOptions options) {
    Config config = written.withoutPath("environments");
    if (options.environment().isPresent()) {
      String name = options.environment().get();
      ConfigObject all = environments(written);
      if (!(all.get(name) instanceof ConfigObject chosen)) {
        throw new InvalidProjectException(
            "sluice.conf: " + Spelling.unknown("environment", name, all.keySet()));
      }
      config = chosen.toConfig().withFallback(config);
    }
    Config all = options.variables().atKey("vars").withFallback(config);
    return options.sandbox().map(sandbox -> sandbox.confine(all)).orElse(all);
  }

  static ConfigObject environments(Config config) {
    return config.root().get("environments") instanceof ConfigObject found
        ? found
        : ConfigFactory.empty().root();
  }
}
