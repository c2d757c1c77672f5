package dev.sluice.run;

import dev.sluice.store.ConflictException;
import java.util.function.Supplier;

/** Starts work again when what it was planned against has changed. */
final class Replanning {
  /**
   * Each conflict means that another writer has finished, so waiting one's turn comes to an end.
   */
  private static final int CONFLICTS = 100;

  private static final int READINGS = 4;

  private Replanning() {}

  static <T> T untilDone(Supplier<T> attempt) {
    int conflicts = 0;
    int readings = 0;
    while (true) {
      try {
        return attempt.get();
      } catch (ConflictException e) {
        if (++conflicts == CONFLICTS) {
          throw new IllegalStateException(e.getMessage() + ", " + CONFLICTS + " times in a row.");
        }
      } catch (Listings.Unsteady e) {
        if (++readings == READINGS) {
          throw new Blocked(
              "nothing was written: "
                  + e.getMessage()
                  + ", "
                  + READINGS
                  + " times in a row. Have files written under a name that ends in .tmp, and then"
                  + " renamed.");
        }
      }
    }
  }
}
