package dev.sluice.scaffold;

import dev.sluice.plan.RawFile;
import dev.sluice.project.FieldPath;
import dev.sluice.read.Cell;
import dev.sluice.read.Columns;
import dev.sluice.read.Field;
import dev.sluice.read.FileFormat;
import dev.sluice.read.Records;
import dev.sluice.read.Split;
import dev.sluice.read.UnreadableInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads the start of a source's files, as a run reads them, and keeps what it learns. */
final class Sample {
  private static final int MOST_FILES = 1000;
  private static final int MOST_FIELDS = 2000;
  private static final long MOST_RECORDS = 1_000_000;
  private static final long MOST_CHARACTERS = 64 << 20;

  private final SourceDraft source;
  private final FileFormat format;
  private final Configuration hadoop;
  private final List<RawFile> files;
  private final List<SampledField> fields = new ArrayList<>();
  private final Set<String> folderFields = new HashSet<>();
  private int filesWithFields;
  private long records;
  private long damaged;
  private String firstDamage = "";
  private boolean partial;

  private Sample(SourceDraft source, Configuration hadoop) {
    this.source = source;
    this.format = source.format();
    this.hadoop = hadoop;
    List<RawFile> all = source.files();
    this.partial = all.size() > MOST_FILES;
    this.files =
        partial
            ? IntStream.range(0, MOST_FILES)
                .mapToObj(i -> all.get((int) ((long) i * (all.size() - 1) / (MOST_FILES - 1))))
                .toList()
            : all;
  }

  /**
   * Reads the files twice: for their names, and then for their values.
   *
   * @throws UnreadableInput if a run could not read one
   */
  static Sample of(SourceDraft source, Configuration hadoop) {
    Sample sample = new Sample(source, hadoop);
    Map<RawFile, List<String>> names = new LinkedHashMap<>();
    StructType stated = new StructType();
    for (RawFile file : sample.files) {
      try {
        names.put(file, sample.names(file));
        if (source.hasSchema()) {
          stated = Columns.union(stated, sample.format.columns(Split.whole(file), hadoop));
        }
      } catch (IOException e) {
        throw new UnreadableInput(file, Records.describe(e));
      }
    }
    sample.gather(names, stated);
    for (RawFile file : sample.files) {
      try {
        sample.read(file);
      } catch (IOException e) {
        throw new UnreadableInput(file, Records.describe(e));
      }
    }
    return sample;
  }

  private List<String> names(RawFile file) throws IOException {
    Field root = Field.root();
    try (Records reader = new Records(format, Split.whole(file), root, hadoop)) {
      long characters = 0;
      long read = 0;
      while (format.columnsNeedEveryRecord() && hasRoom(read, characters) && reader.next()) {
        read++;
        characters += reader.raw().length();
      }
      partial |= !hasRoom(read, characters);
    }
    Set<String> names = new LinkedHashSet<>(root.undeclared());
    if (!names.isEmpty()) {
      filesWithFields++;
      for (String folder : Records.folderFields(file).keySet()) {
        if (names.stream().map(Field::loosely).noneMatch(Field.loosely(folder)::equals)) {
          names.add(folder);
          folderFields.add(folder);
        }
      }
    }
    return List.copyOf(names);
  }

  private boolean hasRoom(long read, long characters) {
    return read < MOST_RECORDS / files.size() && characters < MOST_CHARACTERS / files.size();
  }

  /** Names with one gist are one field, unless a file has both. */
  private void gather(Map<RawFile, List<String>> names, StructType stated) {
    Set<String> twins = new HashSet<>();
    for (List<String> ofFile : names.values()) {
      Set<String> gists = new HashSet<>();
      ofFile.stream().map(SampledField::gist).filter(gist -> !gists.add(gist)).forEach(twins::add);
    }
    Map<String, SampledField> found = new LinkedHashMap<>();
    names.forEach((file, ofFile) -> {
      for (String name : ofFile) {
        String gist = SampledField.gist(name);
        found
            .computeIfAbsent(twins.contains(gist) ? name : gist, key -> field(name, stated))
            .spell(name, file);
        if (found.size() > MOST_FIELDS) {
          throw new UnreadableInput(file, "with it there are more than " + MOST_FIELDS + " fields");
        }
      }
    });
    fields.addAll(found.values());
  }

  private SampledField field(String name, StructType stated) {
    DataType type =
        Arrays.stream(stated.fields())
            .filter(column -> Field.loosely(column.name()).equals(Field.loosely(name)))
            .map(StructField::dataType)
            .findFirst()
            .orElse(DataTypes.StringType);
    boolean typed = !folderFields.contains(name) && (source.hasSchema() || source.is("json"));
    return new SampledField(
        name,
        new FieldShape(
            name, new FieldShape.Traits(source.is("xml"), typed, format.decimalMark()), type));
  }

  private void read(RawFile file) throws IOException {
    Field root = Field.root();
    DataType everything = FieldShape.everything();
    List<List<Cell>> cells =
        fields.stream()
            .map(field ->
                field.spellings().stream()
                    .map(name -> root.declare(FieldPath.of(name), everything).cell())
                    .toList())
            .toList();
    try (Records reader = new Records(format, Split.whole(file), root, hadoop)) {
      long characters = 0;
      for (long read = 0; reader.next(); read++) {
        if (!hasRoom(read, characters)) {
          partial = true;
          return;
        } else if (reader.damage() == null) {
          characters += take(cells, reader.suggestsDecimalCommas());
        } else if (damaged++ == 0) {
          firstDamage = file.path() + ": " + reader.damage();
        }
      }
    }
  }

  /** Hands the current record to the fields, and says how long it was. */
  private long take(List<List<Cell>> cells, boolean commasLikely) {
    long characters = cells.size();
    for (int i = 0; i < cells.size(); i++) {
      for (Cell cell : cells.get(i)) {
        if (cell.kind() != Cell.Kind.NULL) {
          characters += cell.length();
          fields.get(i).add(cell, commasLikely);
          break;
        }
      }
    }
    records++;
    return characters;
  }

  List<SampledField> fields() {
    return fields;
  }

  boolean isFolderField(SampledField field) {
    return folderFields.containsAll(field.spellings());
  }

  /** Whether some file that has any field lacks this one. */
  boolean someFileLacks(SampledField field) {
    return field.files().size() < filesWithFields;
  }

  /** The number of sound records read. */
  long records() {
    return records;
  }

  /** The number of records that a run would reject, whatever its columns. */
  long damaged() {
    return damaged;
  }

  String firstDamage() {
    return firstDamage;
  }

  /** Whether the source holds more than was read. */
  boolean partial() {
    return partial;
  }
}
