package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.cli.Commands;
import dev.sluice.cli.ExitCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** What a command printed, and how it ended. */
public record Outcome(ExitCode code, String out, String err) {
  /** Runs a command line within this process. */
  public static Outcome of(String... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    ExitCode code =
        new Commands(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), false)
            .execute(List.of(words));
    return new Outcome(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  public Outcome expect(ExitCode expected) {
    assertThat(code).as(err + out).isEqualTo(expected);
    return this;
  }

  /** A job's entry in the JSON report. */
  public JsonNode job(String name) {
    try {
      return named(new ObjectMapper().readTree(out).get("jobs"), name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String runId() {
    return out.replaceFirst("(?s).*?\"run_id\" : \"([^\"]*)\".*", "$1");
  }

  public String status(String job) {
    return job(job).get("status").asText();
  }

  public String message(String job) {
    return job(job).get("message").asText();
  }

  /** The counts that are not zero, such as "read=5 written=5". */
  public String rows(String job) {
    return job(job).get("rows").properties().stream()
        .filter(count -> count.getValue().asLong() > 0)
        .map(Object::toString)
        .collect(joining(" "));
  }

  public List<String> partitions(String job) {
    List<String> names = new ArrayList<>();
    job(job).get("partitions").forEach(name -> names.add(name.asText()));
    return names;
  }

  /** A check's status and failing rows, such as "fail 2". */
  public String check(String job, String name) {
    JsonNode check = named(job(job).get("checks"), name);
    return check.get("status").asText() + " " + check.get("failing");
  }

  private JsonNode named(JsonNode items, String name) {
    for (JsonNode item : items) {
      if (item.get("name").asText().equals(name)) {
        return item;
      }
    }
    throw new AssertionError("no " + name + " in " + out);
  }
}
