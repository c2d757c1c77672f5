package dev.sluice.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A Hadoop file system that a test started on the loopback address. */
public interface FileServer extends AutoCloseable {
  /** The URI of a path below the server's root. */
  String uri(String path);

  /** What a Hadoop client needs to reach the server. */
  Map<String, String> settings();

  /** The same as lines of {@code sluice.conf}. */
  default String conf() {
    return conf(settings());
  }

  static String conf(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(setting ->
            "spark.\"hadoop.%s\" = \"%s\"\n".formatted(setting.getKey(), setting.getValue()))
        .collect(Collectors.joining());
  }

  default FileSystem fileSystem() throws IOException {
    Configuration hadoop = new Configuration();
    settings().forEach(hadoop::set);
    return new Path(uri("")).getFileSystem(hadoop);
  }

  default void write(String path, String text) throws IOException {
    write(path, text.getBytes(UTF_8));
  }

  default void write(String path, byte[] content) throws IOException {
    try (OutputStream out = fileSystem().create(new Path(uri(path)))) {
      out.write(content);
    }
  }

  default String read(String path) throws IOException {
    try (InputStream in = fileSystem().open(new Path(uri(path)))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Copies what a local folder holds. */
  default void upload(java.nio.file.Path folder, String path) throws IOException {
    try (Stream<java.nio.file.Path> files = Files.walk(folder)) {
      for (java.nio.file.Path file : files.filter(Files::isRegularFile).toList()) {
        write(path + "/" + folder.relativize(file), Files.readAllBytes(file));
      }
    }
  }

  /** The paths of the files at any depth below a folder, in order. */
  default List<String> list(String folder) throws IOException {
    Path top = new Path(uri(folder));
    List<String> paths = new ArrayList<>();
    if (fileSystem().exists(top)) {
      for (var files = fileSystem().listFiles(top, true); files.hasNext(); ) {
        paths.add(files.next().getPath().toString().substring(top.toString().length() + 1));
      }
    }
    return paths.stream().sorted().toList();
  }

  @Override
  void close() throws IOException;
}
