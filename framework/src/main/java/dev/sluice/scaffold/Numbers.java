package dev.sluice.scaffold;

import dev.sluice.project.DecimalMark;
import dev.sluice.read.Cell;
import dev.sluice.transform.CastTrial;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Whether the values of a field are numbers, and of what size. */
final class Numbers {
  /** Longer runs of digits in text are card or account numbers rather than amounts. */
  private static final int LONGEST_IN_TEXT = 15;

  private static final int LONG_DIGITS = 18;

  /** A double keeps any number of this many digits, and some of up to two more. */
  private static final int DOUBLE_DIGITS = 15;

  /** More decimals than this are the noise of floating-point arithmetic. */
  private static final int MOST_DECIMALS = 9;

  /** A sign or a zero that a number would lose, or hexadecimal digits that look like a power. */
  private static final Pattern LABEL = Pattern.compile("(?s)\\+.*|-?0\\d.*|\\d+[eE]\\d+");

  private final Optional<DecimalMark> stated;
  private final CastTrial unstated = trial(Optional.empty());
  private final Reading point = new Reading(DecimalMark.POINT);
  private final Reading comma = new Reading(DecimalMark.COMMA);
  private String label = "";
  private boolean commasLikely = true;
  private boolean hasComma;
  private boolean hasDigits;
  private boolean floating;

  /** The values under one decimal mark. */
  private static final class Reading {
    private final char mark;
    private final CastTrial trial;
    private int whole;
    private int decimals;
    private boolean fitsDouble = true;

    Reading(DecimalMark mark) {
      this.mark = mark == DecimalMark.POINT ? '.' : ',';
      this.trial = trial(Optional.of(mark));
    }

    void add(Cell cell, String numeral) {
      trial.add(cell, false);
      int place = numeral.indexOf(cell.kind() == Cell.Kind.NUMBER ? '.' : mark);
      int before = digits(place < 0 ? numeral : numeral.substring(0, place));
      whole = Math.max(whole, before);
      decimals = Math.max(decimals, digits(numeral) - before);
      int significant = digits(StringUtils.strip(numeral, "-0.,"));
      fitsDouble &=
          significant <= DOUBLE_DIGITS
              || (significant <= DOUBLE_DIGITS + 2 && survivesDouble(cell, significant));
    }

    private boolean survivesDouble(Cell cell, int significant) {
      try {
        BigDecimal exact = new BigDecimal(cell.toString().strip().replace(mark, '.'));
        BigDecimal kept = new BigDecimal(exact.doubleValue(), new MathContext(significant));
        return kept.compareTo(exact) == 0;
      } catch (NumberFormatException e) {
        // Grouped digits are not how a program prints a double.
        return false;
      }
    }
  }

  /** Starts with the decimal mark that the source states, if it does. */
  Numbers(Optional<DecimalMark> stated) {
    this.stated = stated;
  }

  private static CastTrial trial(Optional<DecimalMark> mark) {
    return new CastTrial(DataTypes.DoubleType, List.of(), mark);
  }

  private static int digits(String text) {
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      count += Character.isDigit(text.charAt(i)) ? 1 : 0;
    }
    return count;
  }

  void add(Cell cell, boolean inFileWithCommas) {
    if (!possible()) {
      return;
    }
    String text = cell.toString().strip();
    int power = Math.max(text.indexOf('e'), text.indexOf('E'));
    String numeral = power < 0 ? text : text.substring(0, power);
    unstated.add(cell, inFileWithCommas);
    point.add(cell, numeral);
    comma.add(cell, numeral);
    boolean inText = cell.kind() != Cell.Kind.NUMBER;
    int digits = digits(text);
    if (label.isEmpty()
        && ((inText && LABEL.matcher(text).matches())
            || (digits == text.length() && digits > (inText ? LONGEST_IN_TEXT : LONG_DIGITS)))) {
      label = cell.quoted();
    }
    commasLikely &= inFileWithCommas;
    hasComma |= text.indexOf(',') >= 0;
    hasDigits |= digits > 0;
    floating |= power >= 0 || digits == 0;
  }

  /** Whether every value so far can be read as a number. */
  boolean possible() {
    return point.trial.holds() || comma.trial.holds();
  }

  /**
   * The type, or text and the reason; nothing if the values are no numbers.
   *
   * @param fractionsLikely whether whole numbers are so only by chance
   */
  Optional<Typing> typing(boolean fractionsLikely) {
    boolean byPoint = point.trial.holds() && !stated.equals(Optional.of(DecimalMark.COMMA));
    boolean byComma = comma.trial.holds() && !stated.equals(Optional.of(DecimalMark.POINT));
    if (!hasDigits || !(byPoint || byComma)) {
      return Optional.empty();
    } else if (!label.isEmpty()) {
      return Optional.of(Typing.text(label + " looks like a code, not an amount"));
    } else if (stated.isEmpty() && byComma && (byPoint ? !unstated.holds() : !commasLikely)) {
      return Optional.of(
          Typing.text("for numbers, give it a type and decimal-mark = \".\" or \",\""));
    }
    Reading reading = byPoint ? point : comma;
    boolean marked = stated.isEmpty() && byPoint != byComma && (hasComma || commasLikely);
    String[] settings =
        marked ? new String[] {"decimal-mark = \"" + reading.mark + "\""} : new String[0];
    return Optional.of(
        type(reading, fractionsLikely)
            .map(type -> Typing.of(type, settings))
            .orElse(Typing.text("no numeric type keeps all its digits")));
  }

  private Optional<String> type(Reading reading, boolean fractionsLikely) {
    if (floating || reading.decimals > MOST_DECIMALS) {
      if (reading.fitsDouble) {
        return Optional.of("double");
      }
    } else if (reading.decimals == 0 && !fractionsLikely && reading.whole <= LONG_DIGITS) {
      return Optional.of("bigint");
    }
    int scale = Math.max(4, reading.decimals + Math.min(reading.decimals, 6));
    int precision = scale + Math.max(14, reading.whole + 4);
    return floating || precision > DecimalType.MAX_PRECISION()
        ? Optional.empty()
        : Optional.of("decimal(" + precision + "," + scale + ")");
  }
}
