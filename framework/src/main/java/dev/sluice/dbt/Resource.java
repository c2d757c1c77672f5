package dev.sluice.dbt;

import dev.sluice.project.Origin;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A model, a seed, a snapshot or a table of a source.
 *
 * @param name the name in dbt; for a source, the group's and the table's joined by a dot
 * @param folders the sub-folders in which it is defined
 * @param config its settings, from dbt_project.yml, then YAML, then {@code config()}
 * @param properties the other keys of its YAML entry
 * @param propertyFolders the sub-folders in which that entry lies
 */
record Resource(
    Kind kind,
    String name,
    Origin origin,
    List<String> folders,
    Optional<Script> script,
    Optional<Path> data,
    Keys config,
    Keys properties,
    List<String> propertyFolders) {

  enum Kind {
    SOURCE,
    SEED,
    SNAPSHOT,
    MODEL;

    @Override
    public String toString() {
      return Spelling.of(this);
    }
  }

  /** The path of one of its files in the new project, without the ending. */
  String path(TableName table) {
    return Stream.of(List.of(table.zone().toString()), folders, List.of(table.name()))
        .flatMap(List::stream)
        .collect(Collectors.joining("/"));
  }
}
