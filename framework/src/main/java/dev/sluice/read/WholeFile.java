package dev.sluice.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** Writes a file so that a reader sees the old one or the new one, never a part or none. */
public final class WholeFile {
  /** These show a file as it grows, and rename in one step. An object store does neither. */
  private static final Set<String> RENAMING = Set.of("hdfs", "webhdfs", "swebhdfs", "viewfs");

  private WholeFile() {}

  public static void replace(String folder, String name, String text, Configuration hadoop)
      throws IOException {
    Path parent = new Path(Locations.qualified(folder));
    Path target = new Path(parent, name);
    Path draft = new Path(parent, "." + UUID.randomUUID() + ".tmp");
    byte[] bytes = text.getBytes(UTF_8);
    String scheme = target.toUri().getScheme();
    if (scheme.equals("file")) {
      // Hadoop's local rename deletes the old file first, and moves a checksum file separately.
      Files.createDirectories(local(parent));
      try {
        Files.move(Files.write(local(draft), bytes), local(target), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(local(draft));
      }
    } else if (RENAMING.contains(scheme)) {
      FileSystem fileSystem = target.getFileSystem(hadoop);
      try {
        create(fileSystem, draft, bytes);
        FileContext.getFileContext(target.toUri(), hadoop)
            .rename(draft, target, Options.Rename.OVERWRITE);
      } finally {
        fileSystem.delete(draft, false);
      }
    } else {
      create(target.getFileSystem(hadoop), target, bytes);
    }
  }

  /** Whether a path's file system has real folders, and renames a file in one step. */
  public static boolean renames(Path path) {
    String scheme = path.toUri().getScheme();
    return scheme.equals("file") || RENAMING.contains(scheme);
  }

  private static void create(FileSystem fileSystem, Path path, byte[] bytes) throws IOException {
    try (OutputStream out = fileSystem.create(path, true)) {
      out.write(bytes);
    }
  }

  private static java.nio.file.Path local(Path path) {
    return new File(path.toUri().getPath()).toPath();
  }
}
