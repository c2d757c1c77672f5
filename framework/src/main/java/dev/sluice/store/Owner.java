package dev.sluice.store;

import dev.sluice.project.Settings;
import dev.sluice.project.TableName;
import java.util.Map;
import java.util.Optional;

/**
 * Whose a table is.
 *
 * @param project the project's name, or else that of its folder
 * @param home whether the warehouse lies within the project, which is then known by any name
 * @param environment empty if there is none
 */
public record Owner(String project, boolean home, String environment) {
  static final String PROPERTY = "sluice.owner";

  public static Owner of(Settings settings) {
    String address = settings.home().address();
    return new Owner(
        settings.name().orElse(address.replaceFirst("(?s).*/", "")),
        settings.warehouse().startsWith(address + "/"),
        settings.environment().orElse(""));
  }

  static Optional<Owner> in(Map<String, String> properties, TableName table) {
    return Optional.ofNullable(properties.get(PROPERTY))
        .map(json -> StoredJson.parse(json, Owner.class, table));
  }

  public boolean isSameAs(Owner other) {
    return (project.equals(other.project) || (home && other.home))
        && environment.equals(other.environment);
  }

  @Override
  public String toString() {
    return "the project "
        + project
        + (environment.isEmpty() ? " with no environment" : " in the environment " + environment);
  }
}
