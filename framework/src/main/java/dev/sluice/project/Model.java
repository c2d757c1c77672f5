package dev.sluice.project;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A job that computes its rows from other tables, in SQL or in Java. */
public record Model(Logic logic, Materialization materialization) implements Job.Body {
  /** What becomes of the rows. */
  public interface Materialization {
    /** The value of {@code materialized}. */
    String kind();

    /** A table that the first build starts from. */
    default Optional<Located> seed() {
      return Optional.empty();
    }

    /** Whether the job may read its own table. */
    default boolean incremental() {
      return false;
    }

    /** Whether it has no rows of its own, so that its readers compute them. */
    default boolean inlined() {
      return false;
    }
  }

  /** Where the rows come from. */
  public sealed interface Logic {}

  /**
   * A rendered SQL file.
   *
   * @param incremental the text when {@code is_incremental()} is true, if that is another
   * @param variables the variables that the template read, with their values
   * @param configured every text that it gave to {@code config()}
   * @param parameterised whether the whole build reads the run date or a variable
   * @param onDate renders it for another {@code run_date}, if the template reads that
   */
  public record Select(
      Sql whole,
      Optional<Sql> incremental,
      String variables,
      Set<String> configured,
      boolean parameterised,
      Optional<Renderer> onDate)
      implements Logic {}

  /** Renders a template again. */
  public interface Renderer {
    Sql render(LocalDate date, boolean incremental);
  }

  /** A class that implements {@code JavaJob}. */
  public record Code(Located className, List<Located> inputs) implements Logic {}
}
