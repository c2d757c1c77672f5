package dev.sluice.scaffold;

import static java.util.stream.Collectors.joining;

import com.typesafe.config.ConfigFactory;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Hocon;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Origin;
import dev.sluice.project.Problems;
import dev.sluice.project.Section;
import dev.sluice.project.Source;
import dev.sluice.read.FileFormat;
import dev.sluice.read.Formats;
import dev.sluice.read.SourceFiles;
import dev.sluice.read.UnreadableInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * A source that reads the files at a path.
 *
 * @param settings its keys besides the path
 * @param files those that are data and not empty
 * @param leftOut those of another format
 */
record SourceDraft(Map<String, List<String>> settings, List<RawFile> files, List<RawFile> leftOut) {
  private static final Origin OPTION = new Origin("--set", 0);

  /**
   * Looks at what lies at an absolute path, a URI or a glob.
   *
   * @param given settings that the user has decided
   */
  static SourceDraft of(String path, Map<String, List<String>> given, Configuration hadoop) {
    List<RawFile> all = list(path, given.getOrDefault("exclude", List.of()), hadoop);
    if (all.isEmpty()) {
      throw new InvalidProjectException("There is no file with data at " + path + ".");
    }
    Recognition recognition = new Recognition(hadoop);
    SourceDraft draft =
        given.containsKey("format")
            ? new SourceDraft(given, all, List.of())
            : ofCommonestFormat(all, given, recognition);
    if (draft.is("xml") && !given.containsKey("row-tag")) {
      RawFile largest = Collections.max(draft.files, Comparator.comparingLong(RawFile::size));
      return RowTag.in(recognition.start(largest))
          .map(tag -> draft.with("row-tag", List.of(tag)))
          .orElse(draft);
    }
    return draft;
  }

  private static List<RawFile> list(String path, List<String> exclude, Configuration hadoop) {
    try {
      return SourceFiles.list(path, exclude, hadoop).stream()
          .filter(file -> file.size() > 0)
          .toList();
    } catch (IOException | IllegalArgumentException e) {
      throw new InvalidProjectException(path + " cannot be listed: " + e.getMessage());
    }
  }

  /** Plain text counts only where there is nothing else, since data often comes with a README. */
  private static SourceDraft ofCommonestFormat(
      List<RawFile> all, Map<String, List<String>> given, Recognition recognition) {
    Map<String, List<RawFile>> groups = new TreeMap<>();
    all.forEach(file ->
        groups.computeIfAbsent(recognition.format(file), key -> new ArrayList<>()).add(file));
    Map.Entry<String, List<RawFile>> chosen =
        groups.entrySet().stream()
            .filter(group -> !group.getKey().equals(Recognition.UNKNOWN))
            .max(
                Comparator.comparing(
                        (Map.Entry<String, List<RawFile>> group) -> !group.getKey().equals("text"))
                    .thenComparingLong(
                        group -> group.getValue().stream().mapToLong(RawFile::size).sum()))
            .orElseThrow(() ->
                new UnreadableInput(
                    all.get(0),
                    "its format is none of " + String.join(", ", new TreeSet<>(Formats.FILES))));
    List<RawFile> others =
        groups.entrySet().stream()
            .filter(group -> !group.getKey().equals(chosen.getKey()))
            .flatMap(group -> group.getValue().stream())
            .toList();
    Map<String, List<String>> settings = new LinkedHashMap<>();
    settings.put("format", List.of(chosen.getKey()));
    settings.putAll(given);
    if (!others.isEmpty()) {
      settings.put(
          "exclude",
          Stream.concat(
                  given.getOrDefault("exclude", List.of()).stream(),
                  globs(others, chosen.getValue()))
              .distinct()
              .toList());
    }
    return new SourceDraft(settings, chosen.getValue(), others);
  }

  /** Whole endings where no data has them, or else single files. */
  private static Stream<String> globs(List<RawFile> others, List<RawFile> data) {
    Map<String, Boolean> unused = new HashMap<>();
    return others.stream()
        .map(file -> {
          String ending = file.path().replaceFirst("(?s).*?(\\.\\w+)?$", "$1");
          boolean whole =
              unused.computeIfAbsent(
                  ending,
                  key -> data.stream().noneMatch(kept -> (kept.path() + "/").contains(key + "/")));
          return whole ? "*" + ending : file.path().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
        });
  }

  SourceDraft with(String key, List<String> values) {
    Map<String, List<String>> more = new LinkedHashMap<>(settings);
    more.put(key, values);
    return new SourceDraft(more, files, leftOut);
  }

  boolean is(String format) {
    return List.of(format).equals(settings.get("format"));
  }

  boolean hasSchema() {
    return is("parquet") || is("orc") || is("avro");
  }

  /** The reader that a run makes of these settings. */
  FileFormat format() {
    Problems problems = new Problems();
    Section section = Section.of(ConfigFactory.parseString(keys()), OPTION, problems);
    Map<String, Function<Section, Source.Format>> formats = new HashMap<>(Formats.ALL);
    formats.keySet().retainAll(Formats.FILES);
    Optional<Source.Format> format =
        section.choice("format", formats).map(reader -> reader.apply(section));
    problems.throwIfAny();
    section.list("exclude");
    section.rejectUnknownKeys();
    problems.throwIfAny();
    return (FileFormat) format.orElseThrow();
  }

  /** The source's file. */
  String text(String path) {
    return "path = " + Hocon.value(path) + "\n" + keys();
  }

  private String keys() {
    return settings.entrySet().stream()
        .map(key -> Hocon.value(key.getKey()) + " = " + Hocon.values(key.getValue()) + "\n")
        .collect(joining());
  }
}
