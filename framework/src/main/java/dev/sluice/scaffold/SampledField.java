package dev.sluice.scaffold;

import dev.sluice.plan.RawFile;
import dev.sluice.read.Cell;
import dev.sluice.read.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A top-level field of the sample. Files may spell its name in different ways. */
final class SampledField {
  private static final Pattern IDENTIFIER = Pattern.compile("(.*_)?(id|uuid|guid|key)");

  private final List<String> spellings = new ArrayList<>();
  private final Set<RawFile> files = new HashSet<>();
  private final FieldShape shape;
  private final Set<String> distinct = new HashSet<>();
  private final boolean mayIdentify;
  private long values;
  private boolean repeats;

  SampledField(String name, FieldShape shape) {
    this.shape = shape;
    this.mayIdentify = IDENTIFIER.matcher(SafeNames.words(name)).matches();
  }

  /** The same text for names that differ only in case and in how they join words. */
  static String gist(String name) {
    return Field.loosely(name).replaceAll("[\\s/_-]+", "_");
  }

  /** Notes that a file has the field under this name. */
  void spell(String name, RawFile file) {
    if (!spellings.contains(name)) {
      spellings.add(name);
    }
    files.add(file);
  }

  void add(Cell cell, boolean commasLikely) {
    shape.add(cell, commasLikely);
    if (mayIdentify && !cell.isBlank()) {
      values++;
      repeats = repeats || !distinct.add(cell.toString().strip());
    }
  }

  List<String> spellings() {
    return spellings;
  }

  Set<RawFile> files() {
    return files;
  }

  FieldShape shape() {
    return shape;
  }

  /** Whether it is named like an identifier, and each of that many records has a value. */
  boolean identifies(long records) {
    return mayIdentify && values == records;
  }

  boolean repeats() {
    return repeats;
  }
}
