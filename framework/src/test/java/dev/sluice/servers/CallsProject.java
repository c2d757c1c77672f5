package dev.sluice.servers;

import dev.sluice.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The calls example without its data, for a test that gives it another home. */
public final class CallsProject {
  public static final Path EXAMPLE = Path.of("../conf/calls");

  /** Depends on every row and column of the example's published table. */
  public static final String SUMMARY =
      "select concat_ws(' ', call_date, call_type, calls, answered, total_seconds) from %s order by"
          + " 1";

  private CallsProject() {}

  /** The settings are laid over the example's. */
  public static TestProject in(Path folder, String data, String settings) throws IOException {
    TestProject project = new TestProject(folder);
    org.apache.commons.io.FileUtils.copyDirectory(
        EXAMPLE.toFile(), folder.toFile(), file -> !file.getName().matches("data|warehouse"));
    return project
        .append("sluice.conf", settings)
        .append("raw/calls.conf", "path = \"" + data + "\"");
  }

  /** What the example publishes on a local disk. */
  public static List<String> expected(Path folder) throws IOException {
    TestProject local = in(folder, EXAMPLE.resolve("data/calls").toAbsolutePath().toString(), "");
    local.run();
    return local.query(SUMMARY.formatted("published.daily_calls"));
  }

  public static String call(String day, int number, String direction) {
    return ("{'_loaded_at': '2021-12-09T05:00:00Z', '_loaded_data': {'call_time': '%s 12:00:00',"
            + " 'number': '07%d', 'direction': '%s', 'outcome': 'answered', 'minutes': 1}}\n")
        .formatted(day, number, direction)
        .replace('\'', '"');
  }

  /** The first block in a language that the manual on deploying gives to copy. */
  public static String fromManual(String language) throws IOException {
    return java.nio.file.Files.readString(Path.of("../docs/deploying.md"))
        .split("```" + language + "\n", -1)[1]
        .split("```", -1)[0];
  }
}
