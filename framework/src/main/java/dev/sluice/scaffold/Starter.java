package dev.sluice.scaffold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files that a new project starts with. */
public final class Starter {
  /** The table of the example that is worth a first query. */
  public static final String RESULT = "published.daily_sales";

  private static final List<String> EXAMPLE =
      List.of(
          "raw/orders.conf",
          "staged/orders.conf",
          "published/daily_sales.sql",
          "data/orders/2024-03-01.csv",
          "data/orders/2024-03-02.csv",
          "fixtures/cancelled-order/input/orders/orders.csv",
          "fixtures/cancelled-order/expected/published.daily_sales.csv");

  private Starter() {}

  /** What every project has, by path. */
  public static Map<String, String> settings() {
    Map<String, String> files = read(List.of("sluice.conf"));
    files.put(".gitignore", "warehouse/\n");
    return files;
  }

  /** A source with data, two jobs and a fixture, by path. */
  public static Map<String, String> example() {
    return read(EXAMPLE);
  }

  private static Map<String, String> read(List<String> paths) {
    Map<String, String> files = new LinkedHashMap<>();
    for (String path : paths) {
      try (InputStream in = requireNonNull(Starter.class.getResourceAsStream("starter/" + path))) {
        files.put(path, new String(in.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }
}
