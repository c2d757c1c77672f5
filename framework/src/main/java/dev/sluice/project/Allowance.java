package dev.sluice.project;

import java.math.BigDecimal;

/** How many bad rows are acceptable: a count, or a percentage of all rows. */
public record Allowance(BigDecimal amount, boolean percentage) {
  public static final Allowance NONE = new Allowance(BigDecimal.ZERO, false);

  public static Allowance parse(String text) {
    if (text.matches("\\d+")) {
      return new Allowance(new BigDecimal(text), false);
    }
    if (text.matches("\\d+(\\.\\d+)? ?%")) {
      return new Allowance(new BigDecimal(text.replace("%", "").strip()), true);
    }
    throw new IllegalArgumentException(
        "expected a count or a percentage such as \"1%\", found \"" + text + "\"");
  }

  /** Like a count or a percentage, but the count may have decimals. */
  public static Allowance parseAmount(String text) {
    return text.matches("\\d+\\.\\d+") ? new Allowance(new BigDecimal(text), false) : parse(text);
  }

  /** How much that is of a whole. */
  public double of(double whole) {
    return percentage ? amount.doubleValue() * whole / 100 : amount.doubleValue();
  }

  public boolean allows(long bad, long total) {
    return allows(BigDecimal.valueOf(bad), BigDecimal.valueOf(total));
  }

  public boolean allows(BigDecimal bad, BigDecimal total) {
    return bad.compareTo(percentage ? amount.multiply(total).movePointLeft(2) : amount) <= 0;
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (percentage ? "%" : "");
  }
}
