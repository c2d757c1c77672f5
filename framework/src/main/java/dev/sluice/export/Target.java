package dev.sluice.export;

import dev.sluice.project.Export;
import dev.sluice.transform.Layout;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** An export as the project describes it. */
interface Target extends Export {
  /** Where it goes, in words that hold no secret. */
  String name();

  /** The same text for two exports that name the same place. It is never shown. */
  default String place() {
    return name();
  }

  /** The folder that the project names for it, if any. */
  Optional<String> folder();

  /** Reports what keeps a table with this layout from being exported. */
  void check(Layout layout, Consumer<String> mistake);

  Replica open(Site site) throws IOException;
}
