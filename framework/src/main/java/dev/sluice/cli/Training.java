package dev.sluice.cli;

import java.io.IOException;
import java.io.Writer;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Runs the everyday commands on a copy of the calls example, all in one JVM, so that the launcher
 * can archive the classes that they load, and the compiler's profile of them.
 */
public final class Training {
  private static final List<List<String>> COMMANDS =
      List.of(
          List.of("plan"),
          List.of("run"),
          List.of("run"),
          List.of("query", "select * from published.daily_calls order by 1"),
          List.of("history"),
          List.of("test", "--select", "summary-alone"));

  private static final int COPIES = 40_000;

  private Training() {}

  /** Takes the project's folder. */
  public static void main(String[] args) throws IOException, URISyntaxException {
    Locale.setDefault(Locale.US);
    SparkLog.redirect();
    for (List<String> command : COMMANDS) {
      List<String> words = Stream.concat(command.stream(), Stream.of("-p", args[0])).toList();
      ExitCode code = new Commands(System.out, System.err, false).execute(words);
      if (code != ExitCode.OK) {
        System.exit(code.number());
      }
    }
    addLoad(Path.of(args[0], "data/calls/2021-12-05"));
    Main.main(new String[] {"run", "--json", "-p", args[0]});
  }

  /** Rows that join stored ones, and enough of them for the loops over rows to become hot. */
  private static void addLoad(Path folder) throws IOException {
    String calls = Files.readString(folder.resolve("calls.jsonl"));
    try (Writer load = Files.newBufferedWriter(folder.resolve("more.jsonl"))) {
      for (int copy = 0; copy < COPIES; copy++) {
        // Each caller comes twice, so half of the rows are duplicates.
        load.write(calls.replace("070174", "07" + copy / 2));
      }
    }
  }
}
