package dev.sluice.quality;

import dev.sluice.project.Check;
import dev.sluice.project.Located;
import dev.sluice.project.Section;
import dev.sluice.transform.Fragments;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** A regular expression is found in every value of the column. */
record Matches(Optional<Located> column, Optional<String> regex)
    implements Kind.OfColumn, Kind.RowWise {
  static Matches read(Section section) {
    return new Matches(Check.column(section), readRegex(section));
  }

  static Optional<String> readRegex(Section section) {
    section.require("regex");
    return section.parsed(
        "regex",
        text -> {
          try {
            return Pattern.compile(text).pattern();
          } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(e.getDescription() + " in " + text, e);
          }
        });
  }

  @Override
  public Optional<Probe> bind(Fragments table) {
    return column
        .flatMap(table::column)
        .flatMap(found ->
            regex.map(pattern ->
                new Probe.PerRow(
                    "a match of " + pattern,
                    List.of(found.name()),
                    functions.not(
                        Fragments.named(found.name()).cast(DataTypes.StringType).rlike(pattern)))));
  }
}
