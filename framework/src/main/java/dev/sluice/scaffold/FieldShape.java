package dev.sluice.scaffold;

import static java.util.stream.Collectors.joining;

import dev.sluice.project.DecimalMark;
import dev.sluice.read.Cell;
import dev.sluice.read.Field;
import dev.sluice.transform.CastTrial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Gathers what the values of one field are: plain ones, objects with members, or arrays. */
final class FieldShape {
  /** Beyond these, keys are taken to be data, and the object stays JSON text. */
  private static final int MOST_MEMBERS = 200;

  private static final int DEEPEST = 8;
  private static final String XML_TEXT = "_VALUE";

  private final String name;
  private final Traits traits;
  private final DataType stated;
  private final CastTrial statedTrial;
  private final int depth;
  private final PlainValues plain;
  private final Map<String, FieldShape> members = new LinkedHashMap<>();
  private @Nullable FieldShape elements;
  private long given;
  private long objects;
  private long arrays;
  private long bare;
  private long nullPayloads;
  private boolean keysAreData;
  private boolean repeated;

  /**
   * What a source's format means for its values.
   *
   * @param typed whether it can tell a number from text
   */
  record Traits(boolean xml, boolean typed, Optional<DecimalMark> mark) {}

  /**
   * A field that gives a column.
   *
   * @param below the keys that lead to it from the top-level field
   * @param given how many records have it
   */
  record Leaf(List<String> below, Typing typing, long given) {}

  /** A top-level field, with the type that its files state: text where they state none. */
  FieldShape(String name, Traits traits, DataType stated) {
    this(name, traits, stated, 0);
  }

  private FieldShape(String name, Traits traits, DataType stated, int depth) {
    this.name = name;
    this.traits = traits;
    this.stated = stated;
    this.statedTrial = new CastTrial(stated, List.of(), Optional.empty());
    this.depth = depth;
    this.plain = new PlainValues(name, traits.mark());
    if (stated instanceof StructType struct) {
      for (StructField field : struct.fields()) {
        members.put(field.name(), child(field.name(), field.dataType()));
      }
    }
  }

  /** A type that makes the XML reader show attributes at every depth that is looked at. */
  static DataType everything() {
    DataType type = DataTypes.StringType;
    for (int i = 0; i <= DEEPEST; i++) {
      type = DataTypes.createMapType(DataTypes.StringType, type);
    }
    return type;
  }

  /** Takes one record's value. */
  void add(Cell cell, boolean commasLikely) {
    given++;
    take(cell, commasLikely);
  }

  private void take(Cell cell, boolean commasLikely) {
    if (cell.kind() == Cell.Kind.NULL || cell.isBlank()) {
      return;
    } else if (keepsItsType()) {
      statedTrial.add(cell, false);
      return;
    }
    JsonParts parts = JsonParts.of(cell).orElse(null);
    if (parts == null) {
      bare++;
      nullPayloads += cell.is("null") ? 1 : 0;
      plain.add(cell, traits.typed(), commasLikely);
    } else if (!parts.isArray()) {
      objects++;
      parts.members().forEach((key, value) -> addMember(key, value, commasLikely));
    } else if (traits.xml()) {
      // XML does not tell a list of one from a single value.
      repeated = true;
      parts.elements().forEach(element -> take(element, commasLikely));
    } else {
      arrays++;
      FieldShape inner = elements == null ? child(name, DataTypes.StringType) : elements;
      elements = inner;
      if (depth < DEEPEST) {
        parts.elements().forEach(element -> inner.add(element, commasLikely));
      }
    }
  }

  private void addMember(String key, Cell value, boolean commasLikely) {
    if (traits.xml() && key.equals(XML_TEXT)) {
      plain.add(value, false, false);
      return;
    }
    keysAreData |=
        !members.containsKey(key)
            && (depth >= DEEPEST || members.size() >= MOST_MEMBERS || key.matches("(?s)\\d.*"));
    if (!keysAreData) {
      members
          .computeIfAbsent(key, absent -> child(key, DataTypes.StringType))
          .add(value, commasLikely);
    }
  }

  private FieldShape child(String key, DataType type) {
    return new FieldShape(
        key, new Traits(traits.xml(), !traits.xml(), traits.mark()), type, depth + 1);
  }

  /** Text and bytes may hold more than their type says, and a struct gives several columns. */
  private boolean keepsItsType() {
    return !(stated instanceof StringType
        || stated instanceof BinaryType
        || stated instanceof StructType);
  }

  /** Whether there are objects whose members can be named, and no arrays among them. */
  private boolean hasMembers() {
    return !members.isEmpty() && !keysAreData && arrays == 0;
  }

  /**
   * The fields at and below this one that give a column each.
   *
   * @param partial whether there are more values than were seen
   */
  List<Leaf> leaves(boolean partial) {
    List<Leaf> leaves = new ArrayList<>();
    boolean opened = hasMembers() && (traits.xml() ? !repeated : bare == nullPayloads);
    if (!opened || (traits.xml() && plain.count() > 0)) {
      leaves.add(new Leaf(List.of(), opened ? plain.typing(partial) : typing(partial), given));
    }
    if (opened) {
      members.forEach((key, member) -> {
        for (Leaf leaf : member.leaves(partial)) {
          List<String> below = Stream.concat(Stream.of(key), leaf.below().stream()).toList();
          leaves.add(new Leaf(below, leaf.typing(), leaf.given()));
        }
      });
    }
    return leaves;
  }

  private Typing typing(boolean partial) {
    if (keepsItsType()) {
      return statedTrial.holds()
          ? Typing.of(spelled(stated))
          : Typing.text("its values do not fit a column of type " + stated.simpleString());
    } else if (stated instanceof BinaryType && (bare > 0 || objects + arrays == 0)) {
      return Typing.of("binary");
    }
    Typing one = single(partial);
    return repeated ? Typing.of("array<" + one.inner() + ">") : one;
  }

  private Typing single(boolean partial) {
    if (objects + arrays == 0) {
      return plain.typing(partial);
    } else if (elements != null && objects + bare == 0) {
      return Typing.of("array<" + elements.typing(partial).inner() + ">");
    } else if (hasMembers() && bare == 0 && hasPlainNames()) {
      Map<String, Typing> fields = new LinkedHashMap<>();
      members.forEach((key, member) -> fields.put(key, member.typing(partial)));
      if (plain.count() > 0) {
        fields.put(XML_TEXT, plain.typing(partial));
      }
      return Typing.of(
          fields.entrySet().stream()
              .map(field -> field.getKey() + ":" + field.getValue().inner())
              .collect(joining(",", "struct<", ">")));
    }
    return Typing.text(
        bare > 0 || arrays > 0 ? "its values differ in shape" : "it is JSON without fixed keys");
  }

  private boolean hasPlainNames() {
    return members.keySet().stream().allMatch(key -> key.matches("[A-Za-z_]\\w*"))
        && members.keySet().stream().map(Field::loosely).distinct().count() == members.size();
  }

  private static String spelled(DataType type) {
    if (type instanceof IntegralType) {
      return "bigint";
    }
    return type.existsRecursively(StructType.class::isInstance) ? type.sql() : type.catalogString();
  }
}
