package dev.sluice.dbt;

import dev.sluice.project.Brackets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables of dbt_project.yml, as the project's own models see them. */
final class Variables {
  private static final Pattern FROM_ENVIRONMENT =
      Pattern.compile(
          "\\s*env_var\\(\\s*['\"]((?!DBT_ENV_SECRET)\\w+)['\"]\\s*"
              + "(?:,\\s*(?:(['\"])([^'\"]*)\\2|(-?[\\d.]+))\\s*)?\\)\\s*");
  private static final Pattern USE =
      Pattern.compile("(?<![\\w.])var\\s*\\(\\s*['\"]([^'\"]+)['\"]");

  private final Map<String, Value> values;

  /** Those under the project's name win over the general ones. */
  Variables(Optional<Value> written, String project) {
    values = written.map(Value::entries).orElseGet(LinkedHashMap::new);
    written
        .flatMap(all -> all.get(project))
        .filter(Value::isMap)
        .ifPresent(own -> {
          values.remove(project);
          values.putAll(own.entries());
        });
  }

  Optional<Value> find(String name) {
    return Optional.ofNullable(values.get(name));
  }

  /** Sluice renders no Jinja in a variable, so such a one is written out where it is read. */
  Script inline(Script script) {
    return script.mapCode(tag -> {
      String code = tag.code();
      List<MatchResult> uses = USE.matcher(code).results().toList();
      for (int i = uses.size() - 1; i >= 0; i--) {
        MatchResult use = uses.get(i);
        Optional<String> expression = find(use.group(1)).flatMap(Variables::expression);
        int end = Brackets.find(code, use.end(), ")") + 1;
        if (expression.isPresent() && end <= code.length()) {
          String call = code.substring(use.start(), end);
          code =
              code.substring(0, use.start())
                  + Script.padded("(" + expression.get() + ")", call)
                  + code.substring(end);
        }
      }
      return code;
    });
  }

  /** Sets them in sluice.conf. */
  void write(Conf conf, Notes notes) {
    values.forEach((name, value) -> {
      String assignment = "vars." + Conf.key(name) + " = ";
      Matcher lookup = lookup(value);
      if (lookup.matches()) {
        Optional.ofNullable(lookup.group(3))
            .map(Conf::hocon)
            .or(() -> Optional.ofNullable(lookup.group(4)))
            .ifPresent(fallback -> conf.line(assignment + fallback));
        conf.line(assignment + "${?" + lookup.group(1) + "}");
      } else if (expression(value).isPresent()) {
        notes.changed(
            value.origin(),
            "the variable " + name + " holds Jinja, so it is written out where it is read.");
      } else if (value.isTemplate()) {
        notes.left(value.origin(), "the variable " + name + ": Sluice renders no Jinja in one.");
      } else {
        conf.line(assignment + Conf.hocon(value.plain()));
        if (!isSorted(value)) {
          notes.changed(
              value.origin(), "a loop over " + name + " takes its keys in alphabetical order.");
        }
      }
    });
  }

  private static Matcher lookup(Value value) {
    return FROM_ENVIRONMENT.matcher(Code.soleExpression(value).orElse(""));
  }

  /** A text with expressions in it, unless sluice.conf can say the same or it reads a variable. */
  private static Optional<String> expression(Value value) {
    return Optional.of(value)
        .filter(text -> text.content() instanceof String && text.isTemplate())
        .filter(text -> !text.text().contains("{%") && !USE.matcher(text.text()).find())
        .filter(text -> !lookup(text).matches())
        .map(text -> Code.expression(text).replace('\n', ' '));
  }

  private static boolean isSorted(Value value) {
    List<String> keys = List.copyOf(value.entries().keySet());
    return keys.equals(keys.stream().sorted().toList())
        && (value.isList() ? value.items() : value.entries().values())
            .stream().allMatch(Variables::isSorted);
  }
}
