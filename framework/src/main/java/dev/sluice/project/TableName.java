package dev.sluice.project;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A source or table as jobs name it, such as {@code staged.calls}. Always in lower case. */
public record TableName(Zone zone, String name) implements Comparable<TableName>, Serializable {
  public TableName {
    name = name.toLowerCase(Locale.ROOT);
  }

  public static Optional<TableName> parse(String text) {
    int dot = text.indexOf('.');
    return dot < 0
        ? Optional.empty()
        : Zone.named(text.substring(0, dot))
            .map(zone -> new TableName(zone, text.substring(dot + 1)));
  }

  /**
   * The one of some names that a user means. The zone may be left out where that is unambiguous.
   *
   * @throws InvalidProjectException if there is not exactly one
   */
  public static TableName among(Collection<TableName> names, String text, String kind) {
    List<TableName> named =
        names.stream()
            .filter(name ->
                text.equalsIgnoreCase(name.toString()) || text.equalsIgnoreCase(name.name()))
            .toList();
    if (named.size() != 1) {
      throw new InvalidProjectException(
          named.isEmpty()
              ? Spelling.unknown(kind, text, names.stream().map(TableName::toString).toList())
              : "Name the zone too: "
                  + named.stream().map(TableName::toString).collect(joining(" or "))
                  + ".");
    }
    return named.get(0);
  }

  /** The table that holds this job's rejected rows. */
  public TableName rejects() {
    return new TableName(Zone.REJECTS, zone + "_" + name);
  }

  /** The table that holds the rows which offend this job's or source's checks. */
  public TableName failures() {
    return new TableName(Zone.SLUICE, "failures_" + zone + "_" + name);
  }

  @Override
  public int compareTo(TableName other) {
    return zone == other.zone ? name.compareTo(other.name) : zone.compareTo(other.zone);
  }

  @Override
  public String toString() {
    return zone + "." + name;
  }
}
