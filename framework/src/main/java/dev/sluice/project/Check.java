package dev.sluice.project;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One check of a gate.
 *
 * @param definition differs whenever the check is changed
 * @param variables those that its templates read, with their values
 */
public record Check(
    String name,
    Origin origin,
    String definition,
    String variables,
    Optional<Located> where,
    Allowance tolerate,
    OnFail onFail,
    Expectation expectation) {

  /** What a kind of check expects of a table. */
  public interface Expectation {
    /** What is checked, for the default name: {@code a, b} in {@code unique(a, b)}. */
    String subject();

    /** Whether one row alone decides if it offends. */
    default boolean rowWise() {
      return false;
    }

    /** The columns that identify a row if the check passes. */
    default List<String> key() {
      return List.of();
    }

    /** The other table that it reads. */
    default Optional<Located> table() {
      return Optional.empty();
    }

    /** The query that it runs. */
    default Optional<Sql> query() {
      return Optional.empty();
    }
  }

  /** What a failure does. */
  public enum OnFail {
    BLOCK,
    WARN,
    /** A staging job rejects the row. */
    REJECT
  }

  /** Reads {@code columns}, or its short form {@code column}; one of them is required. */
  public static List<Located> columns(Section section) {
    List<Located> columns =
        Stream.concat(section.list("columns").stream(), section.list("column").stream()).toList();
    if (columns.isEmpty()) {
      section.problem("columns", "the check needs \"column\" or \"columns\".");
    }
    return columns;
  }

  /** Like {@link #columns}, for a check that takes exactly one. */
  public static Optional<Located> column(Section section) {
    List<Located> columns = columns(section);
    if (columns.size() > 1) {
      section.problem("columns", "the check takes one column. Write a check for each.");
    }
    return columns.stream().findFirst();
  }
}
