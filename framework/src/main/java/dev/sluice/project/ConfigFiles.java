package dev.sluice.project;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import java.io.File;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and resolves a project's HOCON files, turning the library's errors into problems. */
final class ConfigFiles {
  /** Quoted text and comments, which are passed over, or a whole value in single quotes. */
  private static final Pattern SINGLE_QUOTES =
      Pattern.compile(
          "\"\"\"(?s:.*?)\"\"\"+|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|(?:#|//).*"
              + "|[=\\[][ \\t]*('[^'\"\\n]*')(?=[ \\t]*(?:[,}\\]#\\r\\n]|\\z))");

  private final Path folder;

  ConfigFiles(Path folder) {
    this.folder = folder;
  }

  static Optional<Origin> origin(Path folder, @Nullable ConfigOrigin origin) {
    return origin == null || origin.filename() == null
        ? Optional.empty()
        : Optional.of(
            new Origin(
                relative(folder, Path.of(origin.filename())), Math.max(0, origin.lineNumber())));
  }

  private static String relative(Path folder, Path file) {
    return (file.isAbsolute() ? folder.relativize(file) : file)
        .toString()
        .replace(File.separatorChar, '/');
  }

  Origin origin(Path file) {
    return new Origin(relative(folder, file), 0);
  }

  /** The file's text, without a byte order mark. */
  Optional<String> text(Path file, Problems problems) {
    return text(file, origin(file), problems);
  }

  static Optional<String> text(Path file, Origin origin, Problems problems) {
    try {
      String text = Files.readString(file);
      return Optional.of(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (CharacterCodingException e) {
      problems.add(origin, "the file is not UTF-8. Save it as UTF-8.");
    } catch (IOException e) {
      problems.add(origin, "the file cannot be read: " + e);
    }
    return Optional.empty();
  }

  Optional<Config> parse(Path file, Problems problems) {
    // The parser would replace invalid bytes without a word, so the text is read first.
    return text(file, problems)
        .filter(text -> quotesDoubly(text, file, problems))
        .flatMap(text ->
            attempt(
                file,
                problems,
                () ->
                    ConfigFactory.parseFile(
                        file.toFile(), ConfigParseOptions.defaults().setAllowMissing(false))));
  }

  /** Fills in substitutions from the file itself, the project's variables and the environment. */
  Optional<Section> resolve(Config config, Config variables, Path file, Problems problems) {
    return attempt(
            file,
            problems,
            () -> {
              Config resolved = config.withFallback(variables.atKey("vars")).resolve();
              return config.root().containsKey("vars") ? resolved : resolved.withoutPath("vars");
            })
        .map(resolved -> new Section(resolved.root(), origin(file), folder, problems));
  }

  <T> Optional<T> attempt(Path file, Problems problems, Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (ConfigException e) {
      String place = e.origin() == null ? "" : e.origin().description() + ": ";
      problems.add(
          origin(folder, e.origin()).orElse(origin(file)),
          explain(e, String.valueOf(e.getMessage()).replace(place, "")));
      return Optional.empty();
    }
  }

  /** HOCON keeps single quotes in the value, so that SQL in them would become a constant. */
  private boolean quotesDoubly(String text, Path file, Problems problems) {
    List<MatchResult> values =
        SINGLE_QUOTES.matcher(text).results().filter(found -> found.group(1) != null).toList();
    for (MatchResult value : values) {
      int line = (int) text.substring(0, value.end()).lines().count();
      problems.add(
          new Origin(origin(file).file(), line),
          "single quotes do not quote in a .conf. Write \"…\", or \"'…'\" for text in SQL.");
    }
    return values.isEmpty();
  }

  /** The parser's own advice is long, and ends in renaming the file. */
  private static String explain(ConfigException cause, String message) {
    String finding =
        message.replaceFirst("(?s) \\((Reserved character|if you (intend|want)).*", "");
    if (!(cause instanceof ConfigException.Parse) || finding.equals(message)) {
      return message;
    }
    return "this is no valid HOCON. "
        + finding
        + (finding.contains("end of file")
            ? ". Is a bracket left open?"
            : ". A value that holds any of , : = * + ? ! @ & $ needs double quotes, as in type ="
                + " \"decimal(9,2)\".");
  }
}
