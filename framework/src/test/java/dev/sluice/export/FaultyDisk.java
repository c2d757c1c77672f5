package dev.sluice.export;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk under a scheme that renames as HDFS does, with a step of Faults at each change.
 */
public class FaultyDisk extends RawLocalFileSystem {
  static final String SETTINGS =
      """
      spark."hadoop.fs.viewfs.impl" = "dev.sluice.export.FaultyDisk"
      spark."hadoop.fs.AbstractFileSystem.viewfs.impl" = "dev.sluice.export.FaultyDisk$Context"
      spark."hadoop.fs.store.impl" = "dev.sluice.export.FaultyDisk$Store"
      spark."hadoop.fs.lossy.impl" = "dev.sluice.export.FaultyDisk$Lossy"
      """;

  @Override
  public URI getUri() {
    return URI.create("viewfs:///");
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    Faults.look();
    FileStatus own = super.getFileStatus(path);
    return new FileStatus(own.getLen(), own.isDirectory(), 1, 1, 0, own.getPath());
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return getFileStatus(path);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, FsPermission permission) throws IOException {
    Faults.step();
    return super.createOutputStreamWithMode(path, append, permission);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    Faults.step();
    return super.rename(from, to);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    Faults.step();
    return super.delete(path, recursive);
  }

  /** How a file is renamed over another. */
  public static final class Context extends DelegateToFileSystem {
    public Context(URI uri, Configuration hadoop) throws IOException, URISyntaxException {
      super(uri, new FaultyDisk(), hadoop, "viewfs", false);
    }

    @Override
    public void renameInternal(Path from, Path to, boolean overwrite) throws IOException {
      fsImpl.rename(from, to);
    }
  }

  /** An object store: it cannot rename, and an object appears whole when it is closed. */
  public static class Store extends FaultyDisk {
    @Override
    public URI getUri() {
      return URI.create("store:///");
    }

    @Override
    public boolean rename(Path from, Path to) {
      throw new AssertionError("renamed " + from);
    }

    @Override
    public FSDataOutputStream create(
        Path path,
        boolean overwrite,
        int buffer,
        short replication,
        long block,
        org.apache.hadoop.util.Progressable progress)
        throws IOException {
      return new FSDataOutputStream(
          new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
              Faults.step();
              java.nio.file.Path file = pathToFile(path).toPath();
              Files.createDirectories(file.getParent());
              Files.write(file, stored(path, toByteArray()));
            }
          },
          null);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      boolean deleted = super.delete(path, recursive);
      // A folder is only the start of its objects' names.
      boolean unused = pathToFile(path.getParent()).delete();
      return deleted || unused;
    }

    byte[] stored(Path path, byte[] content) {
      return content;
    }
  }

  /** An object store that loses the end of each data file. */
  public static final class Lossy extends Store {
    @Override
    public URI getUri() {
      return URI.create("lossy:///");
    }

    @Override
    byte[] stored(Path path, byte[] content) {
      return path.getName().startsWith("part-")
          ? Arrays.copyOf(content, content.length - 2)
          : content;
    }
  }
}
