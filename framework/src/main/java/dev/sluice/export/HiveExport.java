package dev.sluice.export;

import dev.sluice.project.Access;
import dev.sluice.project.Origin;
import dev.sluice.project.Section;
import dev.sluice.project.Settings;
import dev.sluice.transform.Layout;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** {@code type = hive}: an external Parquet or ORC table in a Hive metastore. */
final class HiveExport implements Target {
  /** Hive reads only these forms of decimals and timestamps. */
  private static final Map<String, String> FOR_HIVE =
      Map.of(
          "spark.sql.parquet.writeLegacyFormat", "true",
          "spark.sql.parquet.outputTimestampType", "INT96");

  private final Origin origin;
  private final String table;
  private final Optional<String> uri;
  private final Optional<String> path;
  private final Encoding encoding;
  private final Optional<Access> access;

  HiveExport(Section section, Settings settings) {
    section.require("table");
    this.origin = section.origin();
    this.table = section.parsed("table", HiveExport::qualifiedName).orElse("default.default");
    this.uri =
        section
            .text("uri")
            .or(() ->
                Optional.ofNullable(settings.catalog().get("uri")).filter(HiveExport::isThrift));
    if (uri.filter(given -> !isThrift(given)).isPresent()) {
      section.problem("uri", "a metastore's uri looks like \"thrift://host:9083\".");
    }
    this.path = FilesExport.path(section, settings);
    this.encoding =
        section
            .choice("format", Map.of("parquet", Encoding.PARQUET, "orc", Encoding.ORC))
            .orElse(Encoding.PARQUET);
    this.access = Access.read(section, path.orElse(""));
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public String name() {
    return "the Hive table " + table;
  }

  @Override
  public String place() {
    return uri.orElse("") + " " + table;
  }

  @Override
  public Optional<String> folder() {
    return path;
  }

  @Override
  public void check(Layout layout, Consumer<String> mistake) {
    FilesExport.requireOtherColumns(layout, mistake);
    for (StructField column : layout.visible().fields()) {
      String subject = "a Hive table cannot hold the column \"" + column.name() + "\": ";
      if (!column.name().matches("\\w+")
          || column.dataType().existsRecursively(HiveExport::hasOddField)) {
        mistake.accept(subject + "names may hold only letters, digits and underscores.");
      } else if (column.dataType().existsRecursively(type -> type instanceof TimestampNTZType)) {
        mistake.accept(subject + "it has no type timestamp_ntz. Cast it to timestamp.");
      } else if (column.dataType() instanceof TimestampType
          && layout.partitionBy().contains(column.name())) {
        mistake.accept(subject + "a partition's time has no zone there. Partition by a date.");
      }
    }
  }

  @Override
  public Replica open(Site site) throws IOException {
    Exporter owner = Exporter.of(site, "hive " + table);
    return new HiveReplica(
        new HiveTable(site.hadoop(), uri, table, owner, encoding),
        path,
        location ->
            new FolderReplica(
                site, owner, location, new FileSettings(encoding, FOR_HIVE, true), access));
  }

  private static boolean hasOddField(DataType type) {
    return type instanceof StructType struct
        && !Arrays.stream(struct.fieldNames()).allMatch(name -> name.matches("\\w+"));
  }

  private static boolean isThrift(String uri) {
    return uri.startsWith("thrift://");
  }

  private static String qualifiedName(String text) {
    if (!text.matches("\\w+\\.\\w+")) {
      throw new IllegalArgumentException(
          "expected DATABASE.TABLE in letters, digits and underscores, found \"" + text + "\"");
    }
    return text.toLowerCase(Locale.ROOT);
  }
}
