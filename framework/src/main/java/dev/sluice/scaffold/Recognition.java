package dev.sluice.scaffold;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.plan.RawFile;
import dev.sluice.read.Formats;
import dev.sluice.read.Peek;
import dev.sluice.read.Records;
import dev.sluice.read.UnreadableInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;

/** Tells the format of a file from its name, or else from its start. */
final class Recognition {
  static final String UNKNOWN = "";

  /** Of the files with one ending that says nothing, the later are taken to be like these. */
  private static final int MOST_OPENED = 100;

  private static final Map<String, String> ENDINGS =
      Map.of("jsonl", "json", "ndjson", "json", "tsv", "csv", "psv", "csv", "pq", "parquet");
  private static final Map<String, Pattern> STARTS =
      Map.of(
          "parquet", Pattern.compile("PAR1"),
          "orc", Pattern.compile("ORC.*\0", Pattern.DOTALL),
          "avro", Pattern.compile("Obj\1"),
          "json", Pattern.compile("\\s*(\\[\\s*)?\\{\\s*[\"}]"),
          "xml", Pattern.compile("\\s*<[?!\\p{L}]"));
  private static final Pattern HEADING = Pattern.compile("\\s*\"?[\\p{L}_#][^:]{0,60}");

  private final Configuration hadoop;
  private final Map<String, List<String>> opened = new HashMap<>();

  Recognition(Configuration hadoop) {
    this.hadoop = hadoop;
  }

  /** What follows the last dot of the unpacked file's name, in lower case. */
  static String ending(RawFile file) {
    return StringUtils.substringAfterLast(Peek.name(file), ".").toLowerCase(Locale.ROOT);
  }

  String format(RawFile file) {
    String ending = ending(file);
    String named = ENDINGS.getOrDefault(ending, ending);
    if (Formats.FILES.contains(named)) {
      return named;
    }
    List<String> earlier = opened.computeIfAbsent(ending, absent -> new ArrayList<>());
    if (earlier.size() < MOST_OPENED) {
      earlier.add(byStart(start(file)));
    }
    return earlier.get(earlier.size() - 1);
  }

  /** The start of a file as text, in which bytes that are not UTF-8 do no harm. */
  String start(RawFile file) {
    try {
      return StringUtils.stripStart(new String(Peek.start(file, hadoop), UTF_8), "\uFEFF");
    } catch (IOException e) {
      throw new UnreadableInput(file, Records.describe(e));
    }
  }

  private static String byStart(String start) {
    for (Map.Entry<String, Pattern> format : STARTS.entrySet()) {
      if (format.getValue().matcher(start).lookingAt()) {
        return format.getKey();
      }
    }
    if (start.indexOf('\0') >= 0) {
      return UNKNOWN;
    }
    List<String> lines = start.lines().filter(line -> !line.isBlank()).limit(20).toList();
    return Stream.of(",", ";", "\t", "|").anyMatch(separator -> isTable(lines, separator))
        ? "csv"
        : "text";
  }

  /** Whether the first line is a row of headings, and the others have a cell for each. */
  private static boolean isTable(List<String> lines, String separator) {
    if (lines.size() < 2) {
      return false;
    }
    String[] headings = StringUtils.splitPreserveAllTokens(lines.get(0), separator);
    return headings.length > 1
        && Arrays.stream(headings).allMatch(heading -> HEADING.matcher(heading).matches())
        && lines.stream()
            .allMatch(line -> StringUtils.countMatches(line, separator) >= headings.length - 1);
  }
}
