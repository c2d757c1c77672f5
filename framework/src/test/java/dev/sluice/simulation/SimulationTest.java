package dev.sluice.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.TestProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dsimulation.steps} and {@code -Dsimulation.seed} make it longer, or another. */
class SimulationTest {
  private static final int STEPS_PER_PROJECT = 100;

  private final ExecutorService threads = Executors.newFixedThreadPool(2);

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  @Test
  void theTablesFollowTheModel(@TempDir Path folder) {
    int steps = Integer.getInteger("simulation.steps", 44);
    long seed = Long.getLong("simulation.seed", 1);
    Map<String, Long> counts =
        IntStream.range(0, (steps + STEPS_PER_PROJECT - 1) / STEPS_PER_PROJECT)
            .mapToObj(i ->
                CompletableFuture.supplyAsync(
                    () ->
                        simulate(
                            folder,
                            seed + i,
                            Math.min(STEPS_PER_PROJECT, steps - i * STEPS_PER_PROJECT)),
                    threads))
            .toList()
            .stream()
            .flatMap(project -> project.join().stream())
            .collect(Collectors.groupingBy(step -> step, Collectors.counting()));
    System.out.println("The simulation took these steps: " + new TreeMap<>(counts));
    assertThat(counts)
        .containsKeys(
            "arrive", "correct", "expire", "redefine", "crash", "race", "roll back", "maintain");
  }

  private static List<String> simulate(Path folder, long seed, int steps) {
    List<String> taken = new ArrayList<>();
    try {
      Simulation simulation =
          new Simulation(new TestProject(folder.resolve("seed" + seed)), new Random(seed));
      while (taken.size() < steps) {
        taken.add(simulation.step());
      }
      simulation.run();
      return taken;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "With the seed " + seed + ", after " + taken + ": " + e.getMessage(), e);
    }
  }
}
