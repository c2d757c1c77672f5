package dev.sluice.read;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.sluice.project.FieldPath;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * A node in the tree of a job's declared fields, whose root is the record. Readers hand values to
 * the nodes that {@link #match} names; the job then finds them in the nodes that it declared.
 */
public final class Field {
  /** Keys that are data, such as ids, would otherwise be remembered without end. */
  static final int MOST_NAMES = 10_000;

  private final String path;
  private final Map<FieldPath.Step, Field> children = new LinkedHashMap<>();
  private final Map<String, Match> matches = new LinkedHashMap<>();
  private final Cell cell = new Cell();
  private final Match opening = new Match("", null, new Field[0]);
  private Field[] below = {};

  /** This node and all below it, once a record has been read. */
  private Field[] tree = {};

  private DataType type = DataTypes.StringType;
  private boolean declared;
  private boolean hasKeys;
  private boolean hasIndexes;
  private boolean filled;
  private boolean filledExactly;
  private boolean seen;
  private @Nullable String fault;
  private boolean onlyAbsent;
  private @Nullable TextParser payloadParser;

  /** The nodes that a name in the file stands for. */
  static final class Match {
    private final SerializedString name;
    private final @Nullable Field exact;
    private final Field[] loose;

    /** The name that came after this one last time. Records mostly repeat their order. */
    @Nullable Match follower;

    private Match(String name, @Nullable Field exact, Field[] loose) {
      this.name = new SerializedString(name);
      this.exact = exact;
      this.loose = loose;
    }

    SerializedString name() {
      return name;
    }

    @Nullable Field exact() {
      return exact;
    }

    Field[] loose() {
      return loose;
    }

    /** Takes a date or time that has a type in its file. It has no fields inside. */
    void set(Temporal time) {
      if (exact != null && exact.claim(true)) {
        exact.set(time);
      }
      for (Field field : loose) {
        if (field.claim(false)) {
          field.set(time);
        }
      }
    }

    boolean isEmpty() {
      return exact == null && loose.length == 0;
    }

    void set(Cell.Kind kind, char[] chars, int offset, int length) {
      if (exact != null && exact.claim(true)) {
        exact.set(kind, chars, offset, length);
      }
      for (Field field : loose) {
        if (field.claim(false)) {
          field.set(kind, chars, offset, length);
        }
      }
    }
  }

  private Field(String path) {
    this.path = path;
  }

  public static Field root() {
    return new Field("");
  }

  /** The node at the end of a path, which keeps its value from now on. */
  public Field declare(FieldPath fieldPath) {
    Field node = this;
    for (FieldPath.Step step : fieldPath.steps()) {
      node = node.child(step);
    }
    node.declared = true;
    return node;
  }

  /** Like {@link #declare(FieldPath)}, for readers that need to know the value's shape. */
  public Field declare(FieldPath fieldPath, DataType readAs) {
    Field node = declare(fieldPath);
    node.type = readAs instanceof StringType ? node.type : readAs;
    return node;
  }

  /** The value in the current record. */
  public Cell cell() {
    return cell;
  }

  /** Why the current record's value could not be reached, if it could not. */
  public @Nullable String fault() {
    return fault;
  }

  /** Whether the fault is only that a sound value has another shape, and so lacks this field. */
  public boolean isOnlyAbsent() {
    return onlyAbsent;
  }

  /** Whether any record so far had the field, even as null. */
  public boolean seen() {
    return seen;
  }

  /** The names that records so far had beside the declared ones, in order of appearance. */
  public List<String> undeclared() {
    List<String> names = new ArrayList<>();
    matches.forEach((name, match) -> {
      if (match.isEmpty()) {
        names.add(path.isEmpty() ? name : path + "." + name);
      }
    });
    children.values().forEach(child -> names.addAll(child.undeclared()));
    return names;
  }

  /** The same text for names that differ only in case and surrounding spaces. */
  public static String loosely(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** The names of the declared fields in this one that nothing has supplied so far. */
  List<String> unseenKeys() {
    List<String> names = new ArrayList<>();
    children.forEach((step, child) -> {
      if (!child.seen && step instanceof FieldPath.Key key) {
        names.add(key.name());
      }
    });
    return names;
  }

  /** Forgets the current record. */
  void clear() {
    if (tree.length == 0) {
      tree = withDescendants().toArray(Field[]::new);
    }
    for (Field node : tree) {
      node.filled = false;
      node.fault = null;
      node.cell.clear();
    }
  }

  private Stream<Field> withDescendants() {
    return Stream.concat(Stream.of(this), Arrays.stream(below).flatMap(Field::withDescendants));
  }

  /** Names match exactly, or else ignoring case and surrounding spaces. */
  Match match(String name) {
    Match match = matches.get(name);
    if (match == null) {
      match = find(name);
      if (matches.size() < MOST_NAMES) {
        matches.put(name, match);
      }
    }
    return match;
  }

  /** What the first name inside this field follows. */
  Match opening() {
    return opening;
  }

  /** Like {@link #match}, but the name is not remembered as one that the file holds. */
  Match find(String name) {
    Field exact = children.get(new FieldPath.Key(name));
    List<Field> loose = new ArrayList<>();
    children.forEach((step, child) -> {
      // A job that declares both "e" and "E" means two fields.
      boolean distinct = exact != null && (exact == child || (exact.declared && child.declared));
      if (!distinct
          && step instanceof FieldPath.Key key
          && key.name().strip().equalsIgnoreCase(name.strip())) {
        loose.add(child);
      }
    });
    return new Match(name, exact, loose.toArray(Field[]::new));
  }

  @Nullable Field element(int position) {
    return children.get(new FieldPath.Index(position));
  }

  /** Whether a value may be set: the last one counts, but never a loose match over an exact one. */
  boolean claim(boolean exact) {
    if (filled) {
      if (filledExactly && !exact) {
        return false;
      }
      clear();
    }
    filled = true;
    filledExactly = exact;
    seen = true;
    return true;
  }

  /** Takes a value, and parses it as JSON if fields are declared inside it. */
  void set(Cell.Kind kind, char[] chars, int offset, int length) {
    if (declared) {
      cell.set(kind, chars, offset, length);
    }
    if (below.length > 0) {
      JsonFields.stepInto(this, kind, chars, offset, length);
    }
  }

  private void set(Temporal time) {
    cell.set(time);
    if (below.length > 0) {
      settleBelow(path + " is a time, which has no fields");
    }
  }

  /** Notes that the file has said all it can about the fields inside: they are null, or faulty. */
  void settleBelow(@Nullable String reason) {
    settleBelow(reason, false);
  }

  /** Notes that the value is sound, but of a shape that cannot hold the fields inside. */
  void lacksBelow(String reason) {
    settleBelow(reason, true);
  }

  private void settleBelow(@Nullable String reason, boolean sound) {
    for (Field child : below) {
      child.seen = true;
      if (reason != null) {
        child.cell.clear();
        child.fault = reason;
        child.onlyAbsent = sound;
      }
      child.settleBelow(reason, sound);
    }
  }

  TextParser payloadParser() {
    if (payloadParser == null) {
      payloadParser = JsonFields.reusableParser();
    }
    return payloadParser;
  }

  String path() {
    return path;
  }

  DataType type() {
    return type;
  }

  boolean isDeclared() {
    return declared;
  }

  boolean hasKeys() {
    return hasKeys;
  }

  boolean hasIndexes() {
    return hasIndexes;
  }

  private Field child(FieldPath.Step step) {
    Field child =
        children.computeIfAbsent(
            step,
            absent ->
                new Field(
                    step instanceof FieldPath.Key key
                        ? (path.isEmpty() ? "" : path + ".") + key.name()
                        : path + "[" + ((FieldPath.Index) step).position() + "]"));
    hasKeys |= step instanceof FieldPath.Key;
    hasIndexes |= step instanceof FieldPath.Index;
    below = children.values().toArray(Field[]::new);
    tree = new Field[0];
    return child;
  }
}
