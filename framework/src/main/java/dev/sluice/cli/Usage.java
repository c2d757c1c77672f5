package dev.sluice.cli;

import dev.sluice.project.Spelling;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks from the help text what concerns one command line, and words that line's mistake. */
final class Usage {
  private static final Pattern COMMAND = Pattern.compile("(?m)^Command: (\\w+).*\\R(?:.+\\R)*");
  private static final Pattern OPTION = Pattern.compile("(?m)^  (?:-\\w, )?(--[a-z-]+)");
  private static final Pattern STRAY = Pattern.compile("(?s)Unknown argument '(.*)'");
  private static final Pattern UNKNOWN = Pattern.compile("Unknown option ([^=:]*)");

  private final String common;
  private final Map<String, String> sections = new LinkedHashMap<>();
  private final String command;

  /** For words of which the first is the command, if they have one. */
  Usage(String help, List<String> words) {
    COMMAND.matcher(help).results().forEach(found -> sections.put(found.group(1), found.group()));
    common = help.substring(help.indexOf("  -p,"), help.indexOf("Command: "));
    command = words.stream().findFirst().filter(sections::containsKey).orElse("");
  }

  /** The words as the parser takes them: the command first, and "help" as its option. */
  static List<String> ordered(List<String> words) {
    int start = 0;
    while (start < words.size() && words.get(start).matches("(?s)-p|--(project|env|var)(=.*)?")) {
      start += words.get(start).contains("=") ? 1 : 2;
    }
    if (start >= words.size()) {
      return words;
    }
    List<String> ordered = new ArrayList<>(words);
    ordered.add(0, ordered.remove(start));
    if (ordered.get(0).matches("help|--help|-h")) {
      ordered.remove(0);
      ordered.add("--help");
    }
    return ordered;
  }

  /** The part about the command, if one is named. */
  Optional<String> ofCommand() {
    return Optional.ofNullable(sections.get(command))
        .map(section -> section + "\nOptions of every command:\n" + common.stripTrailing());
  }

  /** The parser's complaint, with what to do about it. */
  String explain(String error) {
    Matcher stray = STRAY.matcher(error);
    Matcher unknown = UNKNOWN.matcher(error);
    String section = sections.get(command);
    if (section == null) {
      return (stray.matches()
              ? Spelling.unknown("command", stray.group(1), sections.keySet())
              : error + ".")
          + " sluice --help lists the commands and their options.";
    }
    String message = error + ".";
    if (unknown.lookingAt()) {
      List<String> options =
          OPTION.matcher(section + common).results().map(found -> found.group(1)).toList();
      message = Spelling.unknown("option", unknown.group(1), options);
    } else if (stray.matches() && command.equals("query")) {
      message += " Put the whole query in quotes.";
    } else if (stray.matches() && new File(stray.group(1)).isDirectory() && readsProject()) {
      message += " To name the project's folder, put -p before it.";
    } else if (stray.matches() && section.contains("--select")) {
      message += " To name only some, put --select before them, with commas between.";
    }
    String form = section.lines().findFirst().orElseThrow().replace("Command:", "Usage: sluice");
    return message + "\n" + form + "\nsluice " + command + " --help lists the options.";
  }

  private boolean readsProject() {
    return !command.matches("init|import|completion");
  }
}
