package dev.sluice.store;

import static java.util.stream.Collectors.toSet;

import dev.sluice.plan.Ledger;
import dev.sluice.project.StoredFormat;
import dev.sluice.project.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** The side file with a table's ledgers, by source: gzipped JSON that is never changed. */
record LedgerFile(int format, Map<String, Ledger> sources) {
  private static final String PREFIX = "sluice-ledger-";

  /** Its format is that of the state which points to it, and which was read first. */
  static Map<String, Ledger> read(TableOperations table, String name) {
    String location = table.metadataFileLocation(name);
    try (InputStream in =
        new GZIPInputStream(table.io().newInputFile(location).newStream(), 64 << 10)) {
      return StoredJson.JSON.readValue(in, LedgerFile.class).sources();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the list of consumed files, " + location, e);
    }
  }

  /** Returns the new file's name. */
  static String write(TableOperations table, Map<String, Ledger> ledgers) {
    String name = PREFIX + UUID.randomUUID() + ".json.gz";
    String location = table.metadataFileLocation(name);
    try (OutputStream out =
        new GZIPOutputStream(table.io().newOutputFile(location).create(), 64 << 10)) {
      StoredJson.JSON.writeValue(out, new LedgerFile(StoredFormat.VERSION, ledgers));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + location + ": " + e.getMessage(), e);
    }
    return name;
  }

  /** The names of the files that any version of a table points to. */
  static Set<String> usedBy(TableMetadata metadata, TableName table) {
    return Stream.concat(
            Stream.of(metadata.properties()), metadata.snapshots().stream().map(Snapshot::summary))
        .flatMap(properties -> TableState.in(properties, table).stream())
        .flatMap(state -> Stream.ofNullable(state.ledger()))
        .collect(toSet());
  }
}
