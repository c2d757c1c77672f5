package dev.sluice.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The data of a site that {@code sluice docs} has written. */
record SiteData(JsonNode tree) {
  static SiteData of(TestProject project, String... options) throws IOException {
    Outcome docs =
        project
            .sluice(
                Stream.concat(
                        Stream.of("docs", "--out", project.path("site").toString()),
                        Stream.of(options))
                    .toArray(String[]::new))
            .expect(ExitCode.OK);
    assertThat(docs.err()).isEmpty();
    String script = Files.readString(project.path("site/catalogue-files/data.js"));
    return new SiteData(
        new ObjectMapper()
            .readTree(script.substring(script.indexOf('{'), script.lastIndexOf(';'))));
  }

  JsonNode table(String id) {
    return find(tree.get("tables"), "id", id);
  }

  String state(String id) {
    return table(id).get("state").asText();
  }

  /** Where a column comes from, such as "copied staged.a.id". */
  List<String> inputs(String table, String column) {
    List<String> inputs = new ArrayList<>();
    find(table(table).get("columns"), "name", column)
        .get("from")
        .forEach(input ->
            inputs.add(
                input.get("way").asText()
                    + " "
                    + input.get("table").asText()
                    + "."
                    + input.get("column").asText()));
    return inputs;
  }

  static JsonNode find(JsonNode items, String key, String value) {
    return StreamSupport.stream(items.spliterator(), false)
        .filter(item -> item.get(key).asText().equals(value))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + value + " in " + items));
  }
}
