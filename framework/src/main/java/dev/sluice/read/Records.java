package dev.sluice.read;

import dev.sluice.plan.RawFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.jspecify.annotations.Nullable;

/** The records of one split, with the fields that the file's path supplies. */
public final class Records implements Closeable {
  /** The field that holds a file's path below its source. */
  public static final String FILE = "_file";

  private final Field root;
  private final RecordReader reader;
  private final List<PathField> pathFields;

  private record PathField(Field.Match match, Cell value) {
    void set() {
      match.set(value.kind(), value.chars(), 0, value.length());
    }
  }

  public Records(FileFormat format, Split split, Field root, Configuration hadoop)
      throws IOException {
    this.root = root;
    this.pathFields = supply(split.file(), root);
    this.reader = format.open(split, root, hadoop);
  }

  /** How quotes run through a split of a CSV file that will be read into these fields. */
  public static Seam survey(CsvFormat format, Split split, Field root, Configuration hadoop)
      throws IOException {
    supply(split.file(), root);
    return format.survey(split, root, hadoop);
  }

  /**
   * Sets the fields that the path supplies, so that a reader does not look for them in the file.
   */
  private static List<PathField> supply(RawFile file, Field root) {
    List<PathField> fields = new ArrayList<>();
    Map<String, String> values = folderFields(file);
    values.put(FILE, file.path());
    values.forEach((name, text) -> {
      Cell value = new Cell();
      boolean absent = text.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME());
      value.set(absent ? Cell.Kind.NULL : Cell.Kind.TEXT, text);
      Field.Match match = root.find(name);
      if (!match.isEmpty()) {
        fields.add(new PathField(match, value));
      }
    });
    fields.forEach(PathField::set);
    return fields;
  }

  /** The names and values of folders such as {@code dt=2024-03-01}. */
  public static Map<String, String> folderFields(RawFile file) {
    Map<String, String> values = new LinkedHashMap<>();
    String[] steps = file.path().split("/", -1);
    for (int i = 0; i < steps.length - 1; i++) {
      int equals = steps[i].indexOf('=');
      if (equals > 0) {
        values.put(
            ExternalCatalogUtils.unescapePathName(steps[i].substring(0, equals)),
            ExternalCatalogUtils.unescapePathName(steps[i].substring(equals + 1)));
      }
    }
    return values;
  }

  /** Words why a file could not be read to its end. */
  public static String describe(IOException error) {

    return error instanceof EOFException
        ? "it ends too early: the file is truncated"
        : String.valueOf(error.getMessage());
  }

  public boolean next() throws IOException {
    root.clear();
    for (int i = 0; i < pathFields.size(); i++) {
      pathFields.get(i).set();
    }
    return reader.next();
  }

  public @Nullable String damage() {
    return reader.damage();
  }

  public boolean suggestsDecimalCommas() {
    return reader.suggestsDecimalCommas();
  }

  public String raw() {
    return reader.raw();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
