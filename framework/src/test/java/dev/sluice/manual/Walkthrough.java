package dev.sluice.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows a page as its reader would. The commands of a {@code console} block are run. Any other
 * block is a file, which the text before it names: "as `PATH`:" writes it, "to `PATH`:" adds to it,
 * and any other "`PATH`:" shows it.
 */
final class Walkthrough {
  private static final Pattern BLOCK =
      Pattern.compile(
          "(?ms)(?:(?<verb>\\w+)\\s`(?<path>[^`\\n"
              + "]+)`:\\n"
              + "\\n"
              + ")?^```(?<kind>\\w+)\\n"
              + "(?<body>.*?)^```$");

  private Path folder;
  private ExitCode last = ExitCode.OK;

  Walkthrough(Path folder) {
    this.folder = folder;
  }

  /** The page, with what its commands really print and its files really hold. */
  String follow(String page) throws IOException {
    StringBuilder followed = new StringBuilder();
    int copied = 0;
    for (Matcher block = BLOCK.matcher(page); block.find(); copied = block.end("body")) {
      followed.append(page, copied, block.start("body"));
      if (block.group("kind").equals("console")) {
        for (String command : Manual.find("(?m)^\\$ (.*)", block.group("body")).toList()) {
          followed.append("$ ").append(command).append('\n').append(execute(command));
        }
      } else {
        assertThat(block.group("path")).as("the name of %s", block.group()).isNotNull();
        followed.append(file(block.group("verb"), block.group("path"), block.group("body")));
      }
    }
    return followed.append(page, copied, page.length()).toString();
  }

  private String file(String verb, String name, String text) throws IOException {
    Path file = folder.resolve(name);
    if (!verb.equals("as") && !verb.equals("to")) {
      return Files.readString(file);
    }
    Files.createDirectories(file.getParent());
    Files.writeString(file, verb.equals("to") ? Files.readString(file) + text : text);
    return text;
  }

  private String execute(String command) {
    List<String> words =
        new ArrayList<>(
            Manual.find("(\"[^\"]*\"|\\S+)", command).map(word -> word.replace("\"", "")).toList());
    String program = words.remove(0);
    if (command.equals("echo $?")) {
      return last.number() + "\n";
    } else if (program.equals("cd")) {
      folder = folder.resolve(words.get(0));
      return "";
    }
    assertThat(program).isEqualTo("sluice");
    // A process cannot change its working directory, so paths are made absolute, and back again.
    if (words.get(0).equals("init")) {
      for (int i = 1; i < words.size(); i += 2) {
        words.set(i, folder.resolve(words.get(i)).normalize().toString());
      }
    } else {
      words.addAll(List.of("-p", folder.toString()));
    }
    Outcome outcome = Outcome.of(words.toArray(String[]::new));
    last = outcome.code();
    assertThat(last).as(command + "\n" + outcome.err()).isIn(ExitCode.OK, ExitCode.STOPPED);
    return (outcome.err() + outcome.out())
        .replace("\r\n", "\n")
        .replace(folder + "/", "")
        .replace(" -p " + folder, "");
  }
}
