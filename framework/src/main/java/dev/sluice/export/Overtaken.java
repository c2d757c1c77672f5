package dev.sluice.export;

/** Another run changed an export while this one was working on it. */
final class Overtaken extends RuntimeException {
  private static final long serialVersionUID = 1;

  Overtaken() {
    super("another run changed the export", null, false, false);
  }
}
