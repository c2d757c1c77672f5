package dev.sluice.project;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the command line says about reading a project.
 *
 * @param variables those that override the project's own
 * @param runDate the run's date, given the project's time zone
 */
public record ProjectOptions(
    ProjectHome home,
    Optional<String> environment,
    Config variables,
    Function<ZoneId, LocalDate> runDate,
    Optional<Sandbox> sandbox) {

  public Path folder() {
    return home.folder();
  }

  /** The project as it is written, for today. */
  public static ProjectOptions of(Path folder) {
    return new ProjectOptions(
        ProjectHome.of(folder),
        Optional.empty(),
        ConfigFactory.empty(),
        LocalDate::now,
        Optional.empty());
  }

  /** The same project within a sandbox, with variables laid over these. */
  public ProjectOptions within(Sandbox confinement, Config more, Function<ZoneId, LocalDate> date) {
    return new ProjectOptions(
        home, environment, more.withFallback(variables), date, Optional.of(confinement));
  }

  /**
   * Variables as they were typed. Lists, objects, booleans and plain numbers keep their type; all
   * else is text.
   */
  public static Config typed(Map<String, String> variables) {
    Config all = ConfigFactory.empty();
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String text = variable.getValue();
      try {
        all =
            (text.matches("(?s)\\[.*]|\\{.*}|true|false|-?(0|[1-9]\\d{0,17})(\\.\\d{0,5}[1-9])?")
                    ? requireNonNull(
                        ConfigFactory.parseString("value = " + text).root().get("value"))
                    : ConfigValueFactory.fromAnyRef(text))
                .atPath(variable.getKey())
                .withFallback(all);
      } catch (ConfigException e) {
        throw new InvalidProjectException(
            "--var " + variable.getKey() + " starts like a list or an object, but is none.");
      }
    }
    return all;
  }
}
