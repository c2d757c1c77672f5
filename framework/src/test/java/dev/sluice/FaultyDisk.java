package dev.sluice;

import dev.sluice.read.PlainLocalFileSystem;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk with a say in every call. A process that is started with {@code faulty.kill} set
 * to patterns joined by " then " dies, as if killed, once calls have matched them in turn.
 */
public final class FaultyDisk extends LocalFileSystem {
  public static final int KILLED = 137;
  public static final String SETTING = "spark.hadoop.fs.file.impl";

  /** By the folder whose calls they hear of. */
  private static final Map<String, Hook> HOOKS = new ConcurrentHashMap<>();

  private static final Hook KILLER = killer(System.getProperty("faulty.kill", ""));

  /** Hears of each call, such as "create /a/b", before it happens; of "closed" afterwards. */
  public interface Hook {
    void on(String call) throws IOException;
  }

  public FaultyDisk() {
    super(new Disk());
    setVerifyChecksum(false);
    setWriteChecksum(false);
  }

  /** Does work while the driver and the tasks of the shared Spark application use this disk. */
  public static <T> T during(TestProject project, Hook faults, Supplier<T> work) {
    Configuration tasks = project.spark().sparkContext().hadoopConfiguration();
    String folder = project.path("") + "/";
    synchronized (FaultyDisk.class) {
      HOOKS.put(folder, faults);
      tasks.set("fs.file.impl", FaultyDisk.class.getName());
      System.setProperty(SETTING, FaultyDisk.class.getName());
    }
    try {
      return work.get();
    } finally {
      synchronized (FaultyDisk.class) {
        HOOKS.remove(folder);
        if (HOOKS.isEmpty()) {
          System.clearProperty(SETTING);
          PlainLocalFileSystem.settings().forEach(tasks::set);
        }
      }
    }
  }

  /** Does something once, in a thread of its own, while the first call that matches waits. */
  public static Hook once(String pattern, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return call -> {
      if (call.matches(pattern) && !done.getAndSet(true)) {
        CompletableFuture.runAsync(action, task -> new Thread(task).start()).join();
      }
    };
  }

  /** From the given match on, every call fails, so that nothing can be cleaned up either. */
  public static Hook deadFrom(String pattern, int match) {
    AtomicInteger matches = new AtomicInteger();
    return call -> {
      if ((call.matches(pattern) ? matches.incrementAndGet() : matches.get()) >= match) {
        // Iceberg would try any other failure to read its metadata again, for over a minute.
        throw call.matches("open .*metadata.json")
            ? new FileNotFoundException(call)
            : new IOException("the disk is gone");
      }
    };
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return getRawFileSystem().open(path, bufferSize);
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    return getRawFileSystem().listStatus(folder);
  }

  private static Hook killer(String patterns) {
    Queue<String> awaited = new ConcurrentLinkedQueue<>(List.of(patterns.split(" then ", -1)));
    return call -> {
      String next = awaited.peek();
      if (next != null && call.matches(next) && awaited.remove(next) && awaited.isEmpty()) {
        Runtime.getRuntime().halt(KILLED);
      }
    };
  }

  private static void tell(String operation, Path path) throws IOException {
    String file = path.toUri().getPath();
    KILLER.on(operation + " " + file);
    for (Map.Entry<String, Hook> hook : HOOKS.entrySet()) {
      if (file.startsWith(hook.getKey())) {
        hook.getValue().on(operation + " " + file);
      }
    }
  }

  private static final class Disk extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) {}

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      tell("open", path);
      return super.open(path, bufferSize);
    }

    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
      tell("list", folder);
      return super.listStatus(folder);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      tell("delete", path);
      return super.delete(path, recursive);
    }

    @Override
    protected OutputStream createOutputStreamWithMode(
        Path path, boolean append, FsPermission permission) throws IOException {
      tell("create", path);
      return new ProxyOutputStream(super.createOutputStreamWithMode(path, append, permission)) {
        @Override
        protected void beforeWrite(int count) throws IOException {
          tell("write", path);
        }

        @Override
        public void close() throws IOException {
          super.close();
          tell("closed", path);
        }
      };
    }
  }
}
