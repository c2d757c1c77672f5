package dev.sluice.export;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A staging job of orders, partitioned by day, whose exports each test chooses. */
abstract class ExportTestBase extends ProjectTestBase {
  static final String JOB = "staged.orders";
  static final String COLUMNS = "{name = id, type = int}, {name = day, type = date}";

  void exporting(String exports) {
    exporting(COLUMNS, exports);
  }

  void exporting(String columns, String exports) {
    project.staging(
        "orders",
        "columns = ["
            + columns
            + "]\npartition-by = [day]\nallow-empty = true\nexports = ["
            + exports
            + "]");
  }

  /** Replaces a raw file by orders given as ID@DAY, with a day of March 2024. */
  void orders(String file, String... orders) {
    project.json(
        "data/orders/" + file + ".jsonl",
        Stream.of(orders)
            .map(order -> order.split("@", -1))
            .map(order ->
                "{'id':%s,'day':'2024-03-%02d'}".formatted(order[0], Integer.valueOf(order[1])))
            .toArray(String[]::new));
  }

  /** The first export's status, rows and days, such as "written 2 [01, 02]". */
  static String exported(Outcome run) {
    JsonNode export = run.job(JOB).get("exports").get(0);
    List<String> days = new ArrayList<>();
    export.get("partitions").forEach(name -> days.add(name.asText().replace("day=2024-03-", "")));
    return export.get("status").asText() + " " + export.get("rows") + " " + days;
  }

  /** What readers find in a JSON export, as ID@DAY. A folder without rows shows as its name. */
  List<String> found(String folder) throws IOException {
    List<String> orders = new ArrayList<>();
    try (Stream<Path> days = Files.list(project.path(folder))) {
      for (Path day :
          days.filter(path -> path.getFileName().toString().startsWith("day=")).toList()) {
        String name = day.getFileName().toString();
        List<String> lines = new ArrayList<>();
        for (Path file : files(day)) {
          lines.addAll(file.toString().endsWith(".json") ? Files.readAllLines(file) : List.of());
        }
        lines.forEach(line ->
            orders.add(line.replaceAll("\\D", "") + "@" + Integer.valueOf(name.substring(12))));
        orders.addAll(lines.isEmpty() ? List.of(name) : List.of());
      }
    }
    return orders;
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  Path manifest(String folder) throws IOException {
    List<Path> own = files(project.path(folder + "/_sluice"));
    assertThat(own).hasSize(1);
    return own.get(0);
  }
}
