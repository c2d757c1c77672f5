package dev.sluice.export;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the steps at which a run reaches an export, and lets something happen at one of them. */
final class Faults {
  private static final AtomicInteger REMAINING = new AtomicInteger(-1);
  private static volatile Runnable event = () -> {};
  private static volatile boolean dead;

  private Faults() {}

  /** Does work that is cut off from the export at a step. Returns whether it got that far. */
  static boolean killedAt(int step, Runnable work) {
    return at(step, () -> dead = true, work);
  }

  /** Does work, and something else just before a step. Returns whether it got that far. */
  static boolean at(int step, Runnable happening, Runnable work) {
    event = happening;
    REMAINING.set(step);
    try {
      work.run();
      return REMAINING.get() < 0;
    } finally {
      REMAINING.set(-1);
      dead = false;
    }
  }

  /** A step that changes something. */
  static void step() throws IOException {
    if (REMAINING.getAndDecrement() == 0) {
      event.run();
    }
    look();
  }

  /** A step that changes nothing, which a killed run cannot take either. */
  static void look() throws IOException {
    if (dead) {
      throw new IOException("killed");
    }
  }
}
