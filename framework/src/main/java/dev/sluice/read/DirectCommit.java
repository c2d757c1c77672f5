package dev.sluice.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.plan.Seqs;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.internal.io.FileCommitProtocol;
import scala.Option;
import scala.collection.Seq;

/**
 * Lets Spark write into a new folder without renaming, which on an object store copies every byte.
 * Tasks write in place, and a list names the files of the attempts that counted. Any other file was
 * left by an attempt that died or lost, and readers must pass over it.
 */
public final class DirectCommit extends FileCommitProtocol implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String LIST = "_FILES";

  private final String folder;
  private final List<String> files = new ArrayList<>();

  /** Spark calls this, and gives each task a copy. */
  public DirectCommit(String jobId, String folder) {
    this.folder = folder;
  }

  /** The paths of the files that count, below the folder. */
  static Set<String> committed(Path folder, FileSystem fileSystem) throws IOException {
    try (InputStream in = fileSystem.open(new Path(folder, LIST))) {
      return Set.copyOf(new String(in.readAllBytes(), UTF_8).lines().toList());
    }
  }

  @Override
  public void setupJob(JobContext job) {}

  @Override
  public void setupTask(TaskAttemptContext task) {
    files.clear();
  }

  @Override
  public String newTaskTempFile(TaskAttemptContext task, Option<String> partition, String ending) {
    String file =
        String.format(
            Locale.ROOT,
            "%spart-%05d-%s%s",
            partition.isDefined() ? partition.get() + "/" : "",
            task.getTaskAttemptID().getTaskID().getId(),
            UUID.randomUUID(),
            ending);
    files.add(file);
    return folder + "/" + file;
  }

  @Override
  public String newTaskTempFileAbsPath(TaskAttemptContext task, String elsewhere, String ending) {
    throw new UnsupportedOperationException("cannot write outside " + folder);
  }

  @Override
  public TaskCommitMessage commitTask(TaskAttemptContext task) {
    return new TaskCommitMessage(files.toArray(String[]::new));
  }

  @Override
  public void abortTask(TaskAttemptContext task) {
    try {
      for (String file : files) {
        fileSystem(task.getConfiguration()).delete(new Path(folder, file), false);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot clean up " + folder + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void commitJob(JobContext job, Seq<TaskCommitMessage> tasks) {
    String list =
        Seqs.list(tasks).stream()
            .flatMap(task -> Arrays.stream((String[]) task.obj()))
            .collect(Collectors.joining("\n"));
    try {
      WholeFile.replace(folder, LIST, list, job.getConfiguration());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write to " + folder + ": " + e.getMessage(), e);
    }
  }

  /** Whoever chose the folder deletes it. */
  @Override
  public void abortJob(JobContext job) {}

  private FileSystem fileSystem(Configuration hadoop) throws IOException {
    return new Path(folder).getFileSystem(hadoop);
  }
}
