package dev.sluice.distribution;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.apache.commons.io.FilenameUtils;

/** A NAME.tar.gz that unpacks to the folder NAME, and holds no owner, time or path of the build. */
final class Tarball implements Closeable {
  private static final int PLAIN = 0644;
  private static final int EXECUTABLE = 0755;

  private final TarArchiveOutputStream tar;
  private final String name;
  private final Instant time;
  private final Checksum checksum = new CRC32C();

  Tarball(Path folder, String name, Instant time) throws IOException {
    GzipParameters gzip = new GzipParameters();
    // Nearly all of it is jars, which are compressed already.
    gzip.setCompressionLevel(Deflater.NO_COMPRESSION);
    gzip.setBufferSize(1 << 16);
    this.tar =
        new TarArchiveOutputStream(
            new BufferedOutputStream(
                new GzipCompressorOutputStream(
                    Files.newOutputStream(folder.resolve(name + ".tar.gz")), gzip),
                1 << 16),
            "UTF-8");
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    this.name = name;
    this.time = time;
  }

  /** Adds a file, or all files below a folder. */
  void copy(String path, Path source) throws IOException {
    try (Stream<Path> files = Files.walk(source.toRealPath())) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        Path target = Path.of(path).resolve(source.toRealPath().relativize(file));
        write(FilenameUtils.separatorsToUnix(target.toString()), Files.readAllBytes(file));
      }
    }
  }

  void program(String path, Path source) throws IOException {
    add(path, Files.readAllBytes(source), EXECUTABLE);
  }

  void write(String path, byte[] content) throws IOException {
    add(path, content, PLAIN);
  }

  /** Of the content so far. */
  String checksum() {
    return Long.toHexString(checksum.getValue());
  }

  private void add(String path, byte[] content, int mode) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name + "/" + path);
    entry.setSize(content.length);
    entry.setMode(mode);
    entry.setModTime(Date.from(time));
    tar.putArchiveEntry(entry);
    tar.write(content);
    tar.closeArchiveEntry();
    checksum.update(content);
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }
}
