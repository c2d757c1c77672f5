package dev.sluice.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dsimulation.steps} and {@code -Dsimulation.seed} make it longer, or another. */
class SimulationTest {
  private static final int STEPS_PER_PROJECT = 100;

  @Test
  void theTablesFollowTheModel(@TempDir Path folder) throws IOException {
    int steps = Integer.getInteger("simulation.steps", 60);
    long seed = Long.getLong("simulation.seed", 1);
    Map<String, Integer> counts = new TreeMap<>();
    for (int done = 0; done < steps; done += STEPS_PER_PROJECT, seed++) {
      Simulation simulation =
          new Simulation(
              new TestProject(Files.createDirectory(folder.resolve("seed" + seed))),
              new Random(seed));
      List<String> taken = new ArrayList<>();
      try {
        while (taken.size() < Math.min(STEPS_PER_PROJECT, steps - done)) {
          taken.add(simulation.step());
        }
        simulation.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "With the seed " + seed + ", after " + taken + ": " + e.getMessage(), e);
      }
      taken.forEach(step -> counts.merge(step, 1, Integer::sum));
    }
    System.out.println("The simulation took these steps: " + counts);
    assertThat(counts).containsKeys("arrive", "correct", "crash", "race", "roll back", "maintain");
  }
}
