package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.plan.Seqs;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Spelling;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import scala.Option;
import scopt.OptionDef;
import scopt.OptionDefKind;

/**
 * Writes a shell's completion script. It holds the parser's own definitions as a table, so that a
 * key press starts no JVM.
 */
public final class Completion {
  static final List<String> SHELLS = List.of("bash", "zsh");

  private final List<OptionDef<?, Arguments>> definitions = Seqs.list(Syntax.parser().toList());

  private Completion() {}

  public static String script(String shell) {
    if (!SHELLS.contains(shell)) {
      throw new InvalidProjectException(Spelling.unknown("shell", shell, SHELLS));
    }
    String table =
        "_sluice_syntax() {\n  case $1 in\n"
            + new Completion().branches("", Option.empty())
            + "    *) return 1 ;;\n  esac\n}\n\n";
    return Syntax.resource("completion." + shell)
        .replace("@SHARED@", table + Syntax.resource("completion.sh") + "\n");
  }

  /** What may follow a command, and then each command below it. */
  private String branches(String path, Option<Object> command) {
    return "    %s)\n      flags+=(%s)\n      verbs=(%s)\n      operands=(%s) ;;\n"
            .formatted(
                quoted(path),
                words(command, OptionDefKind.Opt$.MODULE$, Completion::spellings),
                words(
                    command,
                    OptionDefKind.Cmd$.MODULE$,
                    verb -> Stream.of(verb.name() + ":" + verb.desc())),
                words(command, OptionDefKind.Arg$.MODULE$, operand -> Stream.of(operand.name())))
        + below(command, OptionDefKind.Cmd$.MODULE$)
            .map(verb -> branches(path + "/" + verb.name(), Option.apply(verb.id())))
            .collect(joining());
  }

  private Stream<OptionDef<?, Arguments>> below(Option<Object> command, OptionDefKind kind) {
    return definitions.stream()
        .filter(one -> one.getParentId().equals(command) && !one.isHidden())
        .filter(one -> kind.equals(one.isOptLike() ? OptionDefKind.Opt$.MODULE$ : one.kind()));
  }

  private String words(
      Option<Object> command,
      OptionDefKind kind,
      Function<OptionDef<?, Arguments>, Stream<String>> entries) {
    return below(command, kind)
        .flatMap(entries)
        .map(entry -> "\n        " + quoted(entry))
        .collect(joining());
  }

  private static Stream<String> spellings(OptionDef<?, Arguments> option) {
    String label = option.valueName().isDefined() ? option.valueName().get() : "";
    return Stream.of("--" + option.name(), "-" + option.shortOptOrBlank())
        .filter(spelling -> spelling.length() > 1)
        .map(spelling -> spelling + ":" + label + ":" + option.desc());
  }

  /** The text as one word of a shell. */
  static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
