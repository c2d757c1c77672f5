package dev.sluice.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the simulated project's two tables must hold, worked out from the design alone. */
final class Oracle {
  static final int MOST_AMOUNT = 1000;

  /** A later version of an id never lies on an earlier day. */
  record Event(int id, int version, int amount) {
    int day() {
      return version / 3;
    }
  }

  /** One writing of a raw file. Files with the same events differ in their serial number. */
  record Delivery(int serial, List<Event> events) {}

  /** A file as it was read, with the factor that amounts were then multiplied by. */
  record Reading(Delivery delivery, int factor) {}

  /** A version of the staged table. */
  record Staged(SortedMap<String, Reading> files, int factor, boolean keyHasDay) {}

  final SortedMap<String, Delivery> disk = new TreeMap<>();
  final Versions<Staged> staged = new Versions<>();
  final Versions<SortedMap<Integer, Integer>> daily = new Versions<>();
  int factor = 1;
  int bonus;
  boolean keyHasDay;
  private int firstExpired = Integer.MAX_VALUE;
  private int lastExpired = -1;

  /** The versions of a table that a rollback can return to, each with the run that wrote it. */
  static final class Versions<T> {
    final Deque<Map.Entry<String, T>> stack = new ArrayDeque<>();

    /** How many of them maintenance must have left able to be rolled back. */
    int safe;

    Optional<T> current() {
      return Optional.ofNullable(stack.peek()).map(Map.Entry::getValue);
    }

    String writer() {
      return stack.isEmpty() ? "" : stack.peek().getKey();
    }

    /** Takes on a version if the table has a new writer. */
    void follow(String writer, T version) {
      if (!writer.equals(writer())) {
        stack.push(Map.entry(writer, version));
        safe++;
      }
    }

    void undo(String run) {
      if (writer().equals(run)) {
        stack.pop();
        safe = Math.max(0, safe - 1);
      }
    }
  }

  /** What a run would stage. A file that is gone keeps its rows as they were read. */
  Staged target() {
    SortedMap<String, Reading> files =
        new TreeMap<>(staged.current().map(Staged::files).orElse(new TreeMap<>()));
    disk.forEach((name, delivery) -> files.put(name, new Reading(delivery, factor)));
    return new Staged(files, factor, keyHasDay);
  }

  /** Whether the staged table holds a file as it is on disk, by the definition in force. */
  boolean isConsumed(String name) {
    return staged
        .current()
        .filter(version ->
            version.factor() == factor
                && new Reading(disk.get(name), factor).equals(version.files().get(name)))
        .isPresent();
  }

  long recordsToRead() {
    return disk.keySet().stream()
        .filter(name -> !isConsumed(name))
        .mapToLong(name -> disk.get(name).events().size())
        .sum();
  }

  /** The highest version of a key wins; ties go to the later file, then to the later row. */
  List<Event> rows(Staged version) {
    Map<List<Integer>, Event> winners = new HashMap<>();
    for (Reading reading : version.files().values()) {
      for (Event event : reading.delivery().events()) {
        winners.merge(
            List.of(event.id(), version.keyHasDay() ? event.day() : 0),
            new Event(event.id(), event.version(), event.amount() * reading.factor()),
            (earlier, later) -> later.version() >= earlier.version() ? later : earlier);
      }
    }
    return winners.values().stream().filter(event -> event.day() > lastExpired).toList();
  }

  List<Event> rows() {
    return staged.current().map(this::rows).orElse(List.of());
  }

  boolean passesGate(Staged version) {
    return rows(version).stream().allMatch(event -> event.amount() <= MOST_AMOUNT);
  }

  /** The totals of the staged days, and of the expired ones as they were. */
  SortedMap<Integer, Integer> dailyTarget() {
    SortedMap<Integer, Integer> totals = new TreeMap<>(daily.current().orElse(new TreeMap<>()));
    totals.keySet().removeIf(day -> day < firstExpired || day > lastExpired);
    rows()
        .forEach(event ->
            totals.put(event.day(), totals.getOrDefault(event.day(), bonus) + event.amount()));
    return totals;
  }

  /** Retention removes the staged days before one. */
  void expireBefore(int day) {
    expire(rows().stream().map(Event::day).filter(own -> own < day).toList());
  }

  /** A rollback brings no expired day back. */
  void rollBack(String run) {
    staged.undo(run);
    daily.undo(run);
    int last = lastExpired;
    lastExpired = -1;
    List<Integer> days = rows().stream().map(Event::day).filter(day -> day <= last).toList();
    lastExpired = last;
    expire(days);
  }

  private void expire(List<Integer> days) {
    for (int day : days) {
      firstExpired = Math.min(firstExpired, day);
      lastExpired = Math.max(lastExpired, day);
    }
  }
}
