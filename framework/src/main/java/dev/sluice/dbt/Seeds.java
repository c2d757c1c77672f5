package dev.sluice.dbt;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.sluice.project.Mistake;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A seed becomes a copy of its file, a source, and a staging job that gives the columns types. */
final class Seeds {
  private final Resource seed;
  private final Conversion conversion;
  private final List<String> header = new ArrayList<>();
  private final List<SeedColumn> columns = new ArrayList<>();
  private final Set<String> nulls = new TreeSet<>(Set.of(""));

  Seeds(Resource seed, Conversion conversion) {
    this.seed = seed;
    this.conversion = conversion;
  }

  /** Writes the file and the source, and sets the keys of the job. */
  void convert(Conf job, Map<String, Value> descriptions) {
    String separator = seed.config().text("delimiter").orElse(",");
    seed.config().ignore("quote_columns");
    read(separator);
    String name = conversion.tables().of(seed).name();
    TableName source = new TableName(Zone.RAW, "seed_" + name);
    String data = "seeds/" + name + ".csv";
    conversion.output().copy(data, seed.origin(), seed.data().orElseThrow());
    Conf conf =
        new Conf(conversion.notes())
            .set("path", data)
            .set("format", "csv")
            .set("separator", separator.equals("\t") ? "tab" : separator)
            .set("skip-rows", 0)
            .set("decimal-mark", ".")
            .set("nulls", List.copyOf(nulls));
    conversion.output().text(seed.path(source) + ".conf", seed.origin(), conf.text());
    job.set("from", source.toString());
    Map<String, Value> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    seed.config().all("column_types").forEach(declared -> types.putAll(declared.entries()));
    for (int i = 0; i < header.size(); i++) {
      Map<String, Object> column = column(header.get(i), columns.get(i), types);
      Optional.ofNullable(descriptions.remove(header.get(i).toLowerCase(Locale.ROOT)))
          .ifPresent(text -> column.put("description", text.text()));
      job.add("columns", column);
    }
    descriptions.forEach((column, text) ->
        conversion
            .notes()
            .left(
                text.origin(), "the description of " + column + ": the seed has no such column."));
  }

  private Map<String, Object> column(String name, SeedColumn cells, Map<String, Value> types) {
    Map<String, Object> column = Conf.object("name", name);
    if (!Code.isIdentifier(name)) {
      column.put("field", "`" + name.replace("`", "``") + "`");
    }
    Value declared = types.get(name);
    String type = declared == null ? cells.type() : SeedColumn.declared(declared.text());
    column.put("type", type);
    if (declared == null) {
      cells
          .caveat()
          .ifPresent(caveat -> conversion.notes().changed(seed.origin(), name + " " + caveat));
    }
    return column;
  }

  private void read(String separator) {
    if (separator.length() != 1) {
      throw new Mistake(seed.origin(), "its delimiter must be one character.");
    }
    try (CsvReader<CsvRecord> rows =
        CsvReader.builder()
            .fieldSeparator(separator.charAt(0))
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .detectBomHeader(true)
            .ofCsvRecord(seed.data().orElseThrow())) {
      rows.forEach(this::see);
    } catch (IOException | UncheckedIOException | CsvParseException e) {
      throw new Mistake(seed.origin(), "the seed cannot be read: " + e.getMessage());
    }
  }

  private void see(CsvRecord row) {
    if (header.isEmpty()) {
      row.getFields().forEach(name -> header.add(name.strip()));
      header.forEach(name -> columns.add(new SeedColumn()));
      return;
    }
    if (row.getFields().stream().allMatch(String::isBlank)) {
      conversion
          .notes()
          .changed(seed.origin(), "rows of empty cells are passed over, where dbt loaded NULLs.");
    }
    for (int i = 0; i < Math.min(header.size(), row.getFieldCount()); i++) {
      if (SeedColumn.isNull(row.getField(i))) {
        nulls.add(row.getField(i));
      } else {
        columns.get(i).see(row.getField(i));
      }
    }
  }
}
