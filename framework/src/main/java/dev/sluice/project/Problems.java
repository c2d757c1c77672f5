package dev.sluice.project;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Collects mistakes so that they can be reported together. */
public final class Problems {
  private final Collection<Problem> found = new ConcurrentLinkedQueue<>();

  public void add(Origin origin, String message) {
    found.add(new Problem(origin, message));
  }

  public void addAll(Collection<Problem> problems) {
    found.addAll(problems);
  }

  /** Reports a name that is not among the valid ones, with the nearest that is. */
  public void unknown(String kind, Located name, Collection<String> valid) {
    add(name.origin(), Spelling.unknown(kind, name.text(), valid));
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  public List<Problem> toList() {
    return List.copyOf(found);
  }

  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw new InvalidProjectException(found);
    }
  }

  public static Problems of(Collection<Problem> found) {
    Problems problems = new Problems();
    problems.addAll(List.copyOf(found));
    return problems;
  }
}
