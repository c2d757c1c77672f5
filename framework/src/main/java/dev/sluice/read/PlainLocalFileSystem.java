package dev.sluice.read;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk without Hadoop's extras. Its default file system keeps a checksum file beside each
 * file, and so refuses a raw file that was corrected in place; and it starts a {@code chmod}
 * process for every file that it creates. The connectors of object stores buffer their uploads on
 * the local disk, and demand this superclass.
 */
public final class PlainLocalFileSystem extends LocalFileSystem {
  public PlainLocalFileSystem() {
    super(new Disk());
    setVerifyChecksum(false);
    setWriteChecksum(false);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return getRawFileSystem().open(path, bufferSize);
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    return getRawFileSystem().listStatus(folder);
  }

  /** Makes a configuration use this class for {@code file:} paths. */
  public static Map<String, String> settings() {
    // Hadoop's cache may hold the default one already, as it does under spark-submit.
    return Map.of(
        "fs.file.impl", PlainLocalFileSystem.class.getName(), "fs.file.impl.disable.cache", "true");
  }

  private static final class Disk extends RawLocalFileSystem {
    /** New files keep the permissions that the process's umask gives them. */
    @Override
    public void setPermission(Path path, FsPermission permission) {}
  }
}
