package dev.sluice.transform;

import dev.sluice.project.DecimalMark;
import dev.sluice.read.Cell;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Tries a staging job's cast on one value after another, until one would be rejected. */
public final class CastTrial {
  private final NumberSpelling numbers;
  private @Nullable Cast cast;

  /** A column of this type with these settings. A type that no column can have fails at once. */
  public CastTrial(DataType type, List<String> formats, Optional<DecimalMark> mark) {
    this.numbers = new NumberSpelling(mark, "");
    try {
      this.cast = new Casts(formats, ZoneOffset.UTC, false, numbers).to(type);
    } catch (IllegalArgumentException e) {
      this.cast = null;
    }
  }

  /**
   * Tries the next value.
   *
   * @param commasLikely whether its file has the layout that goes with decimal commas
   */
  public void add(Cell cell, boolean commasLikely) {
    if (cast != null) {
      try {
        numbers.start(Optional.empty(), commasLikely);
        cast.read(cell);
      } catch (BadValue e) {
        cast = null;
      }
    }
  }

  /** Whether every value so far was read. */
  public boolean holds() {
    return cast != null;
  }
}
