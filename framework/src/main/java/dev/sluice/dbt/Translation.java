package dev.sluice.dbt;

import dev.sluice.project.Origin;
import dev.sluice.project.Zone;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the little of dbt's Jinja that Sluice spells otherwise, and lists what it lacks. */
final class Translation {
  private static final Pattern DISPATCH =
      Pattern.compile("adapter\\.dispatch\\(\\s*(?:macro_name\\s*=\\s*)?['\"](\\w+)['\"][^()]*\\)");
  private static final Pattern PACKAGE_CALL = Pattern.compile("(?<![\\w.])(\\w+)\\.(\\w+)\\s*\\(");
  private static final Pattern ONLY_IN_DBT =
      Pattern.compile(
          "(?<![\\w.])(?:(?:adapter|api|builtins|config|flags|graph|modules)\\.\\w+"
              + "|target\\.(?!name\\b|type\\b)\\w+|this\\.database"
              + "|(?:run_query|statement|load_result|load_relation)(?=\\s*\\()"
              + "|(?:invocation_id|run_started_at|selected_resources)\\b(?!\\s*=[^=]))");
  private static final Pattern TARGET_NAMES =
      Pattern.compile(
          "target\\.name\\s*(?:[=!]=|(?:not\\s+)?in)\\s*(['\"]\\w+['\"]|[\\[(][^\\])]*)");
  private static final Pattern WORD = Pattern.compile("(?<=['\"])\\w+(?=['\"])");

  private static final Pattern SQL_PIECE =
      Pattern.compile("(?s)--[^\\n]*|/\\*.*?\\*/|'(?:[^'\\\\]++|\\\\.)*+'|`[^`]*`|(\"[^\"]*\")");

  private final String project;
  private final Tables tables;
  private final ProjectMacros macros;
  private final StandIns standIns;
  private final Notes notes;
  private final Set<String> targets = new TreeSet<>();

  Translation(String project, Tables tables, ProjectMacros macros, StandIns standIns, Notes notes) {
    this.project = project;
    this.tables = tables;
    this.macros = macros;
    this.standIns = standIns;
    this.notes = notes;
  }

  Script translate(Script script) {
    Script translated = script.mapCode(tag -> rewrite(tag.code()));
    translated.tags().forEach(tag -> inspect(translated, tag));
    SQL_PIECE
        .matcher(translated.sql())
        .results()
        .filter(piece -> piece.group(1) != null)
        .findFirst()
        .ifPresent(quoted ->
            notes.changed(
                translated.at(quoted.start()),
                "Spark takes double quotes for text. If they mean a name, here or below, write"
                    + " `backticks`."));
    return translated;
  }

  /** The names with which scripts have compared {@code target.name}. */
  Set<String> targets() {
    return targets;
  }

  private String rewrite(String code) {
    String named = replace(code, Code.TABLE, this::reference);
    String dispatched = replace(named, DISPATCH, call -> macros.dispatch(call.group(1)));
    return replace(
        dispatched,
        PACKAGE_CALL,
        call ->
            Optional.of("project." + call.group(2) + "(")
                .filter(own -> call.group(1).equals(project) && macros.has(call.group(2))));
  }

  private Optional<String> reference(MatchResult call) {
    return tables
        .find(tables.named(call))
        .filter(table -> table.zone() != Zone.RAW)
        .filter(table -> call.group(3) != null || !table.name().equalsIgnoreCase(call.group(2)))
        .map(table -> "ref('" + table.name() + "')");
  }

  private static String replace(
      String code, Pattern pattern, Function<MatchResult, Optional<String>> other) {
    return pattern
        .matcher(code)
        .replaceAll(found ->
            Matcher.quoteReplacement(
                Script.padded(other.apply(found).orElse(found.group()), found.group())));
  }

  private void inspect(Script script, Script.Tag tag) {
    String code = Code.withoutText(tag.code());
    Origin origin = script.at(tag.start());
    Set<Integer> listed = new HashSet<>();
    for (MatchResult found : ONLY_IN_DBT.matcher(code).results().toList()) {
      listed.add(found.start());
      notes.fault(origin, found.group() + " exists only in dbt.");
    }
    for (MatchResult call : PACKAGE_CALL.matcher(code).results().toList()) {
      String macro = call.group(1) + "." + call.group(2);
      if (!standIns.use(macro)
          && !listed.contains(call.start())
          && isPackage(call.group(1), script)) {
        notes.fault(origin, macro + " has no stand-in. Write it, or its SQL.");
      }
    }
    if (code.contains("target.name")) {
      TARGET_NAMES
          .matcher(tag.code())
          .results()
          .flatMap(names -> WORD.matcher(names.group(1)).results())
          .map(MatchResult::group)
          .filter(name -> !name.equals("default"))
          .forEach(targets::add);
      notes.changed(origin, "target.name is the name given to --env, and \"default\" without one.");
    }
  }

  /** A variable is set somewhere, and there no dot follows its name. */
  private static boolean isPackage(String name, Script script) {
    Pattern alone = Pattern.compile("(?<![\\w.])" + name + "(?![\\w.])");
    return !name.matches("project|exceptions|loop|kwargs|varargs")
        && script.tags().stream()
            .noneMatch(tag -> alone.matcher(Code.withoutText(tag.code())).find());
  }
}
