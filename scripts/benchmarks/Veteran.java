import dev.sluice.cli.Commands;
import dev.sluice.cli.ExitCode;
import dev.sluice.read.HadoopSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/**
 * {@code run PROJECT WAITING SOURCE} moves files into a source one by one, with a run for each, in
 * one process. {@code list FOLDER} prints the seconds that Hadoop takes to list a folder's tree.
 */
public final class Veteran {
  private Veteran() {}

  public static void main(String[] args) throws IOException {
    if (args[0].equals("list")) {
      FileSystem disk = FileSystem.getLocal(HadoopSettings.of(Map.of()));
      long start = System.nanoTime();
      list(disk, new org.apache.hadoop.fs.Path(args[1]));
      System.out.println((System.nanoTime() - start) / 1e9);
    } else {
      run(args[1], Path.of(args[2]), Path.of(args[3]));
    }
    System.exit(0);
  }

  private static void list(FileSystem disk, org.apache.hadoop.fs.Path folder) throws IOException {
    for (FileStatus child : disk.listStatus(folder)) {
      if (child.isDirectory()) {
        list(disk, child.getPath());
      }
    }
  }

  private static void run(String project, Path waiting, Path source) throws IOException {
    System.setProperty("log4j2.configurationFile", "dev/sluice/cli/log4j2.properties");
    System.setProperty("sluice.log", project + "/sluice.log");
    Commands sluice =
        new Commands(new PrintStream(OutputStream.nullOutputStream()), System.err, false);
    try (Stream<Path> files = Files.list(waiting)) {
      for (Path file : files.sorted().toList()) {
        Files.move(file, source.resolve(file.getFileName()));
        if (sluice.execute(List.of("run", "-p", project)) != ExitCode.OK) {
          System.exit(1);
        }
      }
    }
  }
}
