package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.project.InvalidProjectException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.collections4.IterableUtils;
import org.sqlite.SQLiteConfig;

/**
 * Makes the tables of a local warehouse that was moved or copied point to their files in its new
 * place. Each file is replaced whole and may be replaced again, so this can be killed and repeated.
 */
final class Relocation {
  private final Path folder;
  private final String from;
  private final String to;

  /** An Avro file in memory. */
  private record Manifest(
      org.apache.avro.Schema schema, Map<String, byte[]> header, List<GenericRecord> entries) {}

  Relocation(Path folder, String formerFolder) {
    this.folder = folder;
    this.from = "file:" + formerFolder + "/";
    this.to = "file:" + folder + "/";
  }

  /** Rewrites the metadata of every table and view, and then the catalog's pointers to it. */
  void run(Path database) throws IOException {
    List<Path> files;
    try (Stream<Path> found =
        Files.find(
            folder,
            4,
            (path, kind) ->
                kind.isRegularFile() && requireNonNull(path.getParent()).endsWith("metadata"))) {
      files = found.toList();
    }
    List<Path> lists = named(files, "snap-.*\\.avro");
    for (Path list : lists) {
      if (read(list).stream()
          .flatMap(found -> found.entries().stream())
          .anyMatch(entry -> entry.get("content").equals(1))) {
        throw new InvalidProjectException(
            "Another tool has marked rows in "
                + list.resolveSibling("..").normalize()
                + " as deleted, by the paths of their files. Move the warehouse back, and rebuild"
                + " or compact that table and expire its snapshots first.");
      }
    }
    // A list holds the sizes of its manifests, so those come first.
    for (Path manifest : named(files, "(?!snap-).*\\.avro")) {
      rewrite(manifest, entry -> move((GenericRecord) entry.get("data_file"), "file_path"));
    }
    for (Path list : lists) {
      rewrite(
          list,
          entry ->
              entry.put(
                  "manifest_length",
                  new File(move(entry, "manifest_path").substring("file:".length())).length()));
    }
    for (Path metadata : named(files, ".*\\.metadata\\.json")) {
      rewriteJson(metadata);
    }
    repoint(database);
  }

  private static List<Path> named(List<Path> files, String pattern) {
    return files.stream().filter(file -> file.getFileName().toString().matches(pattern)).toList();
  }

  /** One place may lie within the other, so the longer match counts. */
  private String moved(String location) {
    return location.startsWith(from) && !(location.startsWith(to) && to.length() > from.length())
        ? to + location.substring(from.length())
        : location;
  }

  private String move(GenericRecord entry, String field) {
    String location = moved(entry.get(field).toString());
    entry.put(field, location);
    return location;
  }

  /** Nothing if a killed write left the file unfinished. */
  private static Optional<Manifest> read(Path file) throws IOException {
    InputStream bytes = new ByteArrayInputStream(Files.readAllBytes(file));
    try (DataFileStream<GenericRecord> in =
        new DataFileStream<>(bytes, new GenericDatumReader<>())) {
      return Optional.of(
          new Manifest(
              in.getSchema(),
              in.getMetaKeys().stream()
                  .filter(key -> !org.apache.avro.file.DataFileWriter.isReservedMeta(key))
                  .collect(Collectors.toMap(key -> key, in::getMeta)),
              IterableUtils.toList(in)));
    } catch (IOException | AvroRuntimeException e) {
      return Optional.empty();
    }
  }

  private static void rewrite(Path file, Consumer<GenericRecord> change) throws IOException {
    Optional<Manifest> manifest = read(file);
    if (manifest.isPresent()) {
      try (org.apache.avro.file.DataFileWriter<GenericRecord> out =
          new org.apache.avro.file.DataFileWriter<>(new GenericDatumWriter<>())) {
        manifest.get().header().forEach(out::setMeta);
        out.setCodec(CodecFactory.deflateCodec(6))
            .create(manifest.get().schema(), draft(file).toFile());
        for (GenericRecord entry : manifest.get().entries()) {
          change.accept(entry);
          out.append(entry);
        }
      }
      Files.move(draft(file), file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private void rewriteJson(Path file) throws IOException {
    boolean packed = file.toString().endsWith(".gz.metadata.json");
    InputStream bytes = new ByteArrayInputStream(Files.readAllBytes(file));
    JsonNode metadata;
    try {
      metadata = StoredJson.JSON.readTree(packed ? new GZIPInputStream(bytes) : bytes);
    } catch (IOException unfinished) {
      return;
    }
    for (String key : List.of("location", "manifest-list", "metadata-file", "statistics-path")) {
      metadata
          .findParents(key)
          .forEach(parent -> ((ObjectNode) parent).put(key, moved(parent.get(key).asText())));
    }
    try (OutputStream out = Files.newOutputStream(draft(file))) {
      StoredJson.JSON.writeValue(packed ? new GZIPOutputStream(out) : out, metadata);
    }
    Files.move(draft(file), file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** On a copy of the database, since a copied warehouse may be made of hard links. */
  private void repoint(Path database) throws IOException {
    Files.copy(database, draft(database), StandardCopyOption.REPLACE_EXISTING);
    try (Connection catalog =
            new SQLiteConfig().createConnection("jdbc:sqlite:" + draft(database).toUri());
        PreparedStatement tables =
            catalog.prepareStatement("select metadata_location from iceberg_tables");
        PreparedStatement update =
            catalog.prepareStatement(
                "update iceberg_tables set metadata_location = ?, previous_metadata_location = null"
                    + " where metadata_location = ?");
        ResultSet rows = tables.executeQuery()) {
      while (rows.next()) {
        update.setString(1, moved(rows.getString(1)));
        update.setString(2, rows.getString(1));
        update.addBatch();
      }
      update.executeBatch();
    } catch (SQLException e) {
      throw new IOException("cannot update " + database + ": " + e.getMessage(), e);
    }
    Files.move(draft(database), database, StandardCopyOption.ATOMIC_MOVE);
  }

  private static Path draft(Path file) {
    return file.resolveSibling(file.getFileName() + ".tmp");
  }
}
