package dev.sluice.store;

import dev.sluice.project.Access;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.slf4j.LoggerFactory;

/** Gives files and folders a group and permissions. What has them already is not touched. */
public final class Permissions {
  private static final int WITHOUT_EXECUTE = 0666;

  private final FileSystem fileSystem;
  private final Access access;

  public Permissions(FileSystem fileSystem, Access access) {
    this.fileSystem = fileSystem;
    this.access = access;
  }

  public void apply(Path path) throws IOException {
    apply(fileSystem.getFileStatus(path));
  }

  boolean hold(Path path) throws IOException {
    FileStatus status = fileSystem.getFileStatus(path);
    return wrongGroup(status).isEmpty() && wrongMode(status).isEmpty();
  }

  /** Applies them to a folder and all below it, and to one path of these after all the others. */
  void applyBelow(Path folder, Path last) throws IOException {
    walk(fileSystem.getFileStatus(folder), fileSystem.makeQualified(last));
    apply(last);
  }

  private void walk(FileStatus status, Path skipped) throws IOException {
    try {
      if (!status.getPath().equals(skipped)) {
        apply(status);
      }
      if (status.isDirectory()) {
        for (FileStatus child : fileSystem.listStatus(status.getPath())) {
          walk(child, skipped);
        }
      }
    } catch (FileNotFoundException | NoSuchFileException e) {
      LoggerFactory.getLogger(Permissions.class).debug("Another run removed {}", status, e);
    }
  }

  private void apply(FileStatus status) throws IOException {
    Optional<String> group = wrongGroup(status);
    if (group.isPresent() && isLocal()) {
      local(status)
          .setGroup(
              FileSystems.getDefault()
                  .getUserPrincipalLookupService()
                  .lookupPrincipalByGroupName(group.get()));
    } else if (group.isPresent()) {
      fileSystem.setOwner(status.getPath(), null, group.get());
    }
    Optional<FsPermission> mode = wrongMode(status);
    if (mode.isPresent() && isLocal()) {
      local(status).setPermissions(PosixFilePermissions.fromString(mode.get().toString()));
    } else if (mode.isPresent()) {
      fileSystem.setPermission(status.getPath(), mode.get());
    }
  }

  private Optional<String> wrongGroup(FileStatus status) throws IOException {
    String now = isLocal() ? local(status).readAttributes().group().getName() : status.getGroup();
    return access.group().filter(wanted -> !wanted.equals(now));
  }

  private Optional<FsPermission> wrongMode(FileStatus status) throws IOException {
    String now =
        isLocal()
            ? PosixFilePermissions.toString(local(status).readAttributes().permissions())
            : status.getPermission().toString();
    return access
        .permissions()
        .map(digits -> Integer.parseInt(digits, 8))
        .map(bits ->
            new FsPermission((short) (status.isDirectory() ? bits : bits & WITHOUT_EXECUTE)))
        .filter(wanted -> !wanted.toString().equals(now));
  }

  /** Hadoop would start a process for every local file. */
  private boolean isLocal() {
    return fileSystem.getUri().getScheme().equals("file");
  }

  private static PosixFileAttributeView local(FileStatus status) {
    return Files.getFileAttributeView(
        new File(status.getPath().toUri().getPath()).toPath(), PosixFileAttributeView.class);
  }
}
