package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;

/** The entry point of {@code scripts/sluice} and of {@code spark-submit sluice.jar}. */
public final class Main {
  private Main() {}

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
  public static void main(String[] args) throws URISyntaxException {
    // Spark's lower() and upper() follow the default locale.
    Locale.setDefault(Locale.US);
    Path log = SparkLog.redirect();
    PrintStream out =
        new PrintStream(
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false, UTF_8);
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    // Only results go to stdout, whatever a library or a user's job prints.
    System.setOut(err);
    ExitCode code =
        new Commands(out, err, Boolean.getBoolean("sluice.terminal") || System.console() != null)
            .execute(List.of(args));
    if (out.checkError() && code == ExitCode.OK) {
      err.println("sluice failed: the result could not be written to standard output.");
      code = ExitCode.FAILED;
    }
    if (code == ExitCode.FAILED && Files.exists(log)) {
      err.println("The details are in " + log);
    }
    // On YARN a driver that calls exit counts as failed, so success returns instead.
    if (code != ExitCode.OK || System.getProperty("spark.submit.deployMode") == null) {
      System.exit(code.number());
    }
    SparkSession.getDefaultSession()
        .foreach(spark -> {
          spark.stop();
          return spark;
        });
  }
}
