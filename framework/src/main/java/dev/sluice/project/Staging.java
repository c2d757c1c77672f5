package dev.sluice.project;

import java.util.List;
import java.util.Optional;

/** A job that parses, casts and deduplicates the files of one source. */
public record Staging(
    Located from,
    List<StagedColumn> columns,
    Optional<Located> where,
    List<Located> key,
    Optional<Located> surrogateKey,
    List<Located> orderBy,
    Allowance maxRejects,
    Optional<Span> rejectsRetention)
    implements Job.Body {

  static Staging read(Section section) {
    section.require("from", "columns");
    Staging staging =
        new Staging(
            section.located("from").orElse(new Located("", section.origin())),
            section.sections("columns").stream()
                .flatMap(column -> StagedColumn.read(column).stream())
                .toList(),
            section.located("where"),
            section.list("key"),
            section.located("surrogate-key"),
            section.list("order-by"),
            section.parsed("max-rejects", Allowance::parse).orElse(Allowance.NONE),
            section.parsed("rejects-retention", Span::parse));
    if (section.has("columns") && staging.columns.isEmpty()) {
      section.problem("columns", "a staging job needs at least one column.");
    }
    for (String key : List.of("surrogate-key", "order-by")) {
      if (staging.key.isEmpty() && section.has(key)) {
        section.problem(key, "\"" + key + "\" needs a \"key\".");
      }
    }
    return staging;
  }
}
