package dev.sluice.read;

import com.fasterxml.jackson.core.io.NumberOutput;

/**
 * The shortest text that gives a floating-point number back. Java 17's own is longer for some, such
 * as 1.9999999999999998E23 for 2.0E23, and a table must not depend on the Java that wrote it.
 */
public final class FloatText {
  private FloatText() {}

  public static String of(double number) {
    return NumberOutput.toString(number, true);
  }

  public static String of(float number) {
    return NumberOutput.toString(number, true);
  }
}
