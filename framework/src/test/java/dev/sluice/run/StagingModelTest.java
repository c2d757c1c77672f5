package dev.sluice.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/**
 * Compares staging with a model that keeps every file in memory and starts from scratch each time.
 */
class StagingModelTest {
  enum Shape {
    KEY_FIXES_PARTITION("key = [id, day]\norder-by = [\"v desc\"]\npartition-by = [day]"),
    ROWS_MOVE("key = [id]\norder-by = [\"v desc\"]\npartition-by = [day]"),
    NO_PARTITIONS("key = [id]\norder-by = [\"v desc\"]"),
    NO_KEY("partition-by = [day]");

    final String settings;

    Shape(String settings) {
      this.settings = settings;
    }
  }

  record Item(Integer id, Integer day, Integer version) {}

  enum Action {
    DELIVER,
    DELIVER_WITHOUT_RUN,
    EXPIRE,
    FORGET,
    FULL_REFRESH
  }

  record Step(Action action, char file, List<Item> items) {}

  record Delivered(Item item, String place) {
    String csv() {
      return Stream.of(item.id, item.day, item.version, place)
          .map(value -> Objects.toString(value, ""))
          .collect(joining(","));
    }
  }

  @Provide
  Arbitrary<List<Step>> steps() {
    Arbitrary<Integer> small = Arbitraries.of(1, 2, 3).injectNull(0.15);
    Arbitrary<Action> action =
        Arbitraries.of(Action.values()).flatMap(any -> Arbitraries.of(any, Action.DELIVER));
    return Combinators.combine(
            action,
            Arbitraries.of('a', 'b', 'c'),
            Combinators.combine(small, small, small).as(Item::new).list().ofMaxSize(6))
        .as(Step::new)
        .list()
        .ofSize(7);
  }

  @Property(
      tries = 3,
      seed = "20240301",
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE)
  void incrementalEqualsRebuild(@ForAll("steps") List<Step> steps) throws IOException {
    Path folder = Files.createTempDirectory("sluice-model");
    try {
      TestProject project =
          new TestProject(folder)
              .file("raw/items.conf", "path = data\nformat = json\non-missing = keep");
      for (Shape shape : Shape.values()) {
        project.file(
            "staged/" + shape + ".conf",
            "from = raw.items\n"
                + "allow-empty = true\n"
                + "columns = [{ name = id, type = int }, { name = day, type = int }, { name = v,"
                + " type = int }, { name = place }]\n"
                + shape.settings);
      }
      SortedMap<Character, List<Delivered>> model = new TreeMap<>();
      deliver(project, new Step(Action.DELIVER, 'b', List.of(new Item(1, 1, 2))), model);
      project.run();
      for (Step step : steps) {
        take(step, project, model);
      }
    } finally {
      org.apache.commons.io.FileUtils.deleteDirectory(folder.toFile());
    }
  }

  private static void take(
      Step step, TestProject project, SortedMap<Character, List<Delivered>> model) {
    switch (step.action) {
      case DELIVER, DELIVER_WITHOUT_RUN -> deliver(project, step, model);
      case EXPIRE -> {
        project.run();
        project.path("data/" + step.file).toFile().delete();
      }
      case FORGET -> model.keySet().removeIf(file -> !Files.exists(project.path("data/" + file)));
      case FULL_REFRESH -> project.run("--full-refresh");
    }
    if (step.action != Action.DELIVER_WITHOUT_RUN) {
      project.run(step.action == Action.FORGET ? new String[] {"--forget-missing"} : new String[0]);
      assertThat(
              project.query(
                  Stream.of(Shape.values())
                      .map(shape -> "select '" + shape + "', * from staged." + shape)
                      .collect(joining(" union all "))))
          .containsExactlyInAnyOrderElementsOf(
              Stream.of(Shape.values())
                  .flatMap(shape -> expected(shape, model).map(row -> shape + "," + row.csv()))
                  .toList());
    }
  }

  private static void deliver(
      TestProject project, Step step, Map<Character, List<Delivered>> model) {
    List<Delivered> rows =
        IntStream.range(0, step.items.size())
            .mapToObj(i -> new Delivered(step.items.get(i), "" + step.file + i))
            .toList();
    model.put(step.file, rows);
    project.json(
        "data/" + step.file,
        rows.stream()
            .map(row ->
                "{'id':"
                    + row.item.id
                    + ",'day':"
                    + row.item.day
                    + ",'v':"
                    + row.item.version
                    + ",'place':'"
                    + row.place
                    + "'}")
            .toArray(String[]::new));
  }

  private static Stream<Delivered> expected(
      Shape shape, SortedMap<Character, List<Delivered>> model) {
    Map<Object, Delivered> winners = new HashMap<>();
    Comparator<Delivered> byVersion =
        Comparator.comparing(
            row -> row.item.version, Comparator.nullsFirst(Comparator.<Integer>naturalOrder()));
    model.values().stream()
        .flatMap(List::stream)
        .forEach(row ->
            winners.merge(
                switch (shape) {
                  case KEY_FIXES_PARTITION -> Arrays.asList(row.item.id, row.item.day);
                  case ROWS_MOVE, NO_PARTITIONS -> Arrays.asList(row.item.id);
                  case NO_KEY -> row.place;
                },
                row,
                (earlier, later) -> byVersion.compare(earlier, later) > 0 ? earlier : later));
    return winners.values().stream();
  }
}
