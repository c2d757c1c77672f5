package dev.sluice.scaffold;

import dev.sluice.project.DecimalMark;
import dev.sluice.read.Cell;
import dev.sluice.transform.CastTrial;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataTypes;

/** Gathers what the values of a field that are no object or array say about its type. */
final class PlainValues {
  /** Digits under such a name may have a leading zero or a letter in the next file. */
  private static final Pattern CODE =
      named("zip|zipcode|postal|postcode|plz|fips|phone|tel|mobile|fax|ssn|sku|isbn|ean|version");

  private static final Pattern DAY = named("date|day|dt");
  private static final Pattern MEASURE = named("amount|price|cost|total|rate|value|weight|balance");

  private final String name;
  private final Numbers numbers;
  private final Dates dates = new Dates();
  private final CastTrial text = new CastTrial(DataTypes.StringType, List.of(), Optional.empty());
  private long count;
  private boolean booleans = true;
  private boolean onlyDigits = true;
  private boolean chosenAsText;
  private String obstacle = "";

  PlainValues(String field, Optional<DecimalMark> mark) {
    this.name = SafeNames.words(field);
    this.numbers = new Numbers(mark);
  }

  private static Pattern named(String words) {
    return Pattern.compile("(.*_)?(" + words + ")(_(code|number|no))?");
  }

  /**
   * Takes a value that is not blank.
   *
   * @param typed whether its writer could have stored a number as a number
   */
  void add(Cell cell, boolean typed, boolean commasLikely) {
    boolean promising = count > 0 && (numbers.possible() || dates.possible());
    numbers.add(cell, commasLikely);
    dates.add(cell);
    if (cell.kind() == Cell.Kind.BYTES) {
      text.add(cell, false);
    }
    if (promising && !numbers.possible() && !dates.possible()) {
      obstacle = cell.quoted();
    }
    booleans =
        booleans
            && !(typed && cell.kind() == Cell.Kind.TEXT)
            && cell.toString().strip().matches("(?i)true|false");
    onlyDigits = onlyDigits && StringUtils.isNumeric(cell.toString().strip());
    chosenAsText |= typed && cell.kind() != Cell.Kind.NUMBER;
    count++;
  }

  boolean mayBeDates() {
    return dates.possible();
  }

  boolean mayBeNumbersOrBooleans() {
    return numbers.possible() || booleans;
  }

  long count() {
    return count;
  }

  /**
   * The type that reads all values without changing one.
   *
   * @param partial whether there are more values than were seen
   */
  Typing typing(boolean partial) {
    if (count == 0) {
      return Typing.TEXT;
    } else if (!text.holds()) {
      return Typing.of("binary");
    } else if (booleans) {
      return Typing.of("boolean");
    } else if (onlyDigits && dates.possible() && DAY.matcher(name).matches()) {
      return dates.typing().orElseThrow();
    } else if (CODE.matcher(name).matches() || (onlyDigits && chosenAsText)) {
      return Typing.TEXT;
    }
    return numbers
        .typing(partial && MEASURE.matcher(name).matches())
        .or(dates::typing)
        .orElse(
            obstacle.isEmpty()
                ? Typing.TEXT
                : Typing.text(obstacle + " is unlike the values before it"));
  }
}
