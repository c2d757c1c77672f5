package dev.sluice.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.FaultyDisk;
import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Takes a project and its model through the same random steps, and compares them after each. */
final class Simulation {
  private static final LocalDate DAY_ZERO = LocalDate.of(2090, 1, 1);
  private static final int RUNS_KEPT = 2;
  private static final String ANY_CHANGE = "(create|closed|delete) .*";

  private final TestProject project;
  private final Random random;
  private final Oracle model = new Oracle();
  private final List<String> writers = new ArrayList<>();
  private final List<Map.Entry<String, Runnable>> steps = new ArrayList<>();
  private int deliveries;
  private int today = 2;
  private boolean upToDate;

  Simulation(TestProject project, Random random) {
    this.project = project;
    this.random = random;
    define(false);
    deliver("first");
    run();
  }

  /**
   * Takes one step, and returns its name. They are dealt from a deck, so a short run has each kind.
   */
  String step() {
    if (steps.isEmpty()) {
      shuffle();
    }
    Map.Entry<String, Runnable> step = steps.remove(steps.size() - 1);
    step.getValue().run();
    return step.getKey();
  }

  private void shuffle() {
    steps.addAll(
        Collections.nCopies(
            7, Map.entry("arrive", () -> deliver(random.nextInt(100) + "-" + deliveries))));
    steps.addAll(
        Collections.nCopies(4, Map.entry("correct", () -> someFile().ifPresent(this::deliver))));
    steps.addAll(Collections.nCopies(2, Map.entry("expire", this::expire)));
    steps.addAll(Collections.nCopies(2, Map.entry("redefine", this::redefine)));
    steps.addAll(Collections.nCopies(2, Map.entry("run", this::run)));
    steps.addAll(Collections.nCopies(2, Map.entry("crash", this::crash)));
    steps.add(Map.entry("race", this::race));
    steps.add(Map.entry("roll back", this::rollBack));
    steps.add(Map.entry("maintain", this::maintain));
    Collections.shuffle(steps, random);
  }

  /** One clean run must end where the model does, whatever came before. */
  void run() {
    long records = model.recordsToRead();
    Outcome outcome = project.sluice("run", "--json", "--keep-missing");
    settle(outcome);
    if (outcome.code() == ExitCode.OK) {
      assertThat(outcome.job("staged.events").at("/rows/read").asLong()).isEqualTo(records);
    }
  }

  private void crash() {
    if (canRun()) {
      FaultyDisk.during(
          project,
          FaultyDisk.deadFrom(ANY_CHANGE, 1 + random.nextInt(60)),
          () -> project.sluice("run", "--keep-missing"));
      follow();
      upToDate = false;
      compare();
    }
  }

  /** Another run, or maintenance that takes every unused file for an orphan, gets in between. */
  private void race() {
    String[] rival =
        random.nextBoolean()
            ? new String[] {"run", "--keep-missing"}
            : new String[] {"maintain", "--orphans-after", "0s", "--select", "staged.events"};
    String moment =
        List.of(".*ledger.*", ".*events.*metadata.json", ".*daily.*metadata.json")
            .get(random.nextInt(3));
    List<Outcome> rivals = new CopyOnWriteArrayList<>();
    settle(
        FaultyDisk.during(
            project,
            FaultyDisk.once("create " + moment, () -> rivals.add(project.sluice(rival))),
            () -> project.sluice("run", "--keep-missing")));
    rivals.forEach(outcome ->
        outcome.expect(upToDate || rival[0].equals("maintain") ? ExitCode.OK : ExitCode.STOPPED));
  }

  private void settle(Outcome outcome) {
    if (!canRun()) {
      outcome.expect(ExitCode.INVALID);
      return;
    }
    Oracle.Staged target = model.target();
    upToDate = model.passesGate(target);
    outcome.expect(upToDate ? ExitCode.OK : ExitCode.STOPPED);
    follow();
    if (upToDate) {
      assertThat(model.staged.current()).contains(target);
      assertThat(model.daily.current()).contains(model.dailyTarget());
    }
    compare();
  }

  /** A source without files is a mistake on a first run. */
  private boolean canRun() {
    return !model.disk.isEmpty() || model.staged.current().isPresent();
  }

  /**
   * The history tells whether a table was written. What it must then hold is the model's to say.
   */
  private void follow() {
    Oracle.Staged target = model.target();
    model.staged.follow(writer("staged.events"), target);
    assertThat(model.staged.current().stream()).allMatch(model::passesGate);
    model.daily.follow(writer("published.daily"), model.dailyTarget());
    Stream.of(model.staged.writer(), model.daily.writer())
        .filter(run -> !writers.contains(run) && !run.isEmpty())
        .forEach(writers::add);
  }

  private void rollBack() {
    String last = writers.isEmpty() ? "none" : writers.get(writers.size() - 1);
    Outcome outcome = project.sluice("rollback", "--forget-missing");
    if (outcome.code() == ExitCode.OK) {
      model.rollBack(writers.remove(writers.size() - 1));
      upToDate = false;
    } else {
      outcome.expect(ExitCode.INVALID);
      assertThat(
              writers.isEmpty()
                  || Stream.of(model.staged, model.daily)
                      .anyMatch(table -> table.writer().equals(last) && table.safe == 0))
          .as(outcome.err())
          .isTrue();
    }
    compare();
  }

  private void maintain() {
    boolean killed = random.nextInt(3) == 0;
    int firstKept = today - 3;
    define(random.nextInt(3) == 0);
    Outcome outcome =
        FaultyDisk.during(
            project,
            FaultyDisk.deadFrom(ANY_CHANGE, killed ? 1 + random.nextInt(25) : Integer.MAX_VALUE),
            () ->
                project.sluice(
                    "maintain",
                    "--keep-runs",
                    "" + RUNS_KEPT,
                    "--now",
                    DAY_ZERO.plusDays(firstKept + 1L).toString()));
    define(false);
    if (!killed) {
      outcome.expect(ExitCode.OK);
    }
    // Retention waits for a reader that is behind.
    if ((upToDate && !killed) || staged().size() < model.rows().size()) {
      model.expireBefore(firstKept);
    }
    for (String name : List.copyOf(model.disk.keySet())) {
      if (!Files.exists(project.path("data/" + name))) {
        assertThat(model.isConsumed(name)).as(name + " was deleted").isTrue();
        model.disk.remove(name);
      }
    }
    Stream.of(model.staged, model.daily)
        .forEach(table -> table.safe = Math.min(table.safe, RUNS_KEPT));
    compare();
  }

  private void deliver(String name) {
    today += random.nextInt(6) == 0 ? 1 : 0;
    List<Oracle.Event> events =
        Stream.generate(() ->
                new Oracle.Event(
                    random.nextInt(12),
                    Math.max(0, 3 * today - random.nextInt(random.nextInt(5) == 0 ? 18 : 6)),
                    random.nextInt(150) == 0 ? Oracle.MOST_AMOUNT + 1 : random.nextInt(100)))
            .limit(1L + random.nextInt(4))
            .toList();
    model.disk.put(name, new Oracle.Delivery(++deliveries, events));
    project.json(
        "data/" + name,
        events.stream()
            .map(event ->
                "{'id':%d,'version':%d,'amount':%d}"
                    .formatted(event.id(), event.version(), event.amount()))
            .toArray(String[]::new));
  }

  /** A file that would block the gate is the first to be corrected. */
  private Optional<String> someFile() {
    List<String> names = List.copyOf(model.disk.keySet());
    return names.stream()
        .filter(name ->
            model.disk.get(name).events().stream()
                .anyMatch(event -> event.amount() > Oracle.MOST_AMOUNT))
        .findFirst()
        .or(() -> names.stream().skip(random.nextInt(Math.max(1, names.size()))).findFirst());
  }

  private void expire() {
    someFile()
        .ifPresent(name -> {
          model.disk.remove(name);
          project.delete("data/" + name);
        });
  }

  private void redefine() {
    switch (random.nextInt(3)) {
      case 0 -> model.factor = 1 + random.nextInt(3);
      case 1 -> model.keyHasDay = !model.keyHasDay;
      default -> model.bonus = random.nextInt(3);
    }
    define(false);
  }

  private void define(boolean rawRetention) {
    project
        .file(
            "raw/events.conf",
            "path = data\nformat = json\n" + (rawRetention ? "retention = 1d" : ""))
        .file(
            "staged/events.conf",
            """
            from = raw.events
            columns = [
              { name = id, type = int }, { name = version, type = int }
              { name = amount, type = int, sql = "value * %d" }
              { name = day, sql = "date_add(date'%s', cast(version div 3 as int))" }
            ]
            key = [id%s]
            order-by = ["version desc"]
            partition-by = [day]
            retention = 1d
            allow-empty = true
            checks = [ { check = range, column = amount, max = %d } ]
            """
                .formatted(
                    model.factor, DAY_ZERO, model.keyHasDay ? ", day" : "", Oracle.MOST_AMOUNT))
        .file("published/daily.conf", "partition-by = [day]\nallow-empty = true")
        .file(
            "published/daily.sql",
            "select day, sum(amount) + "
                + model.bonus
                + " as total from staged.events group by day");
  }

  private void compare() {
    assertThat(staged())
        .containsExactlyInAnyOrderElementsOf(
            model.rows().stream()
                .map(event -> event.id() + "," + event.version() + "," + event.amount())
                .toList());
    assertThat(
            read(
                "select datediff(day, date'" + DAY_ZERO + "'), total from published.daily",
                model.daily))
        .containsExactlyInAnyOrderElementsOf(
            model.daily.current().stream()
                .flatMap(totals -> totals.entrySet().stream())
                .map(day -> day.getKey() + "," + day.getValue())
                .toList());
  }

  private List<String> staged() {
    return read("select id, version, amount from staged.events", model.staged);
  }

  private List<String> read(String sql, Oracle.Versions<?> table) {
    if (table.current().isPresent()) {
      return project.query(sql);
    }
    assertThat(project.sluice("query", sql).err()).contains("has not been built");
    return List.of();
  }

  private String writer(String table) {
    return project
        .sluice("history", table, "--limit", "1000")
        .out()
        .lines()
        .filter(line -> line.matches("\\S+ +\\S+ +(unbuilt|write) +\\d.*"))
        .findFirst()
        .filter(line -> !line.contains("unbuilt"))
        .map(line -> line.substring(0, line.indexOf(' ')))
        .orElse("");
  }
}
