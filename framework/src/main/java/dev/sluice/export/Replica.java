package dev.sluice.export;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The place that an export goes to, while a run updates it. */
interface Replica extends Closeable {
  /** Every setting besides the table's layout that changes how rows are stored. */
  String encoding();

  /**
   * What the export says that it holds at this moment; nothing if it does not exist.
   *
   * @throws ExportFailed if the place belongs to someone else
   */
  Optional<Manifest> manifest() throws IOException;

  /** Takes the place, and leaves a blank manifest there. */
  void claim() throws IOException;

  /** Tells which parts of the manifest that was just read are really there. */
  java.util.function.Predicate<Manifest.Part> intact(Manifest manifest) throws IOException;

  /**
   * Works towards the table's rows. A kill at any point leaves what a later call can mend.
   *
   * @return whether there was anything to do, in which case the result has to be looked at again
   * @throws Overtaken if another run changed the export meanwhile
   */
  boolean advance(Change change) throws IOException;

  /** What the user should know about an export that is up to date. */
  default List<String> warnings() {
    return List.of();
  }

  @Override
  default void close() throws IOException {}
}
