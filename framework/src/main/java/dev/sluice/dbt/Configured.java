package dev.sluice.dbt;

import dev.sluice.project.Brackets;
import dev.sluice.project.Origin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A script whose {@code config()} calls are taken out.
 *
 * @param settings the arguments of each call, not evaluated; one without a name is under "*"
 * @param conditional the calls that stand within an "if" or a loop, whose arguments are not taken
 */
record Configured(Script script, List<Map<String, Value>> settings, List<Origin> conditional) {
  static final String UNNAMED = "*";
  private static final Pattern CALL = Pattern.compile("\\s*(?:do\\s+)?config\\s*\\(");
  private static final Pattern NAMED = Pattern.compile("(?s)\\s*(\\w+)\\s*=(?!=)(.*)");
  private static final Pattern SET = Pattern.compile("(?s)\\s*set\\s+(\\w+)\\s*=(.*)");

  static Configured of(Script script) {
    List<Map<String, Value>> settings = new ArrayList<>();
    List<Origin> conditional = new ArrayList<>();
    Deque<Script.Tag> calls = new ArrayDeque<>();
    Map<String, String> variables = new LinkedHashMap<>();
    int depth = 0;
    for (Script.Tag tag : script.tags()) {
      Matcher call = CALL.matcher(tag.code());
      Matcher set = SET.matcher(tag.code());
      if (call.lookingAt()) {
        calls.push(tag);
        if (depth > 0) {
          conditional.add(script.at(tag.start()));
        } else {
          settings.add(arguments(script, tag, call.end(), variables));
        }
      } else if (depth == 0 && set.matches()) {
        variables.put(
            set.group(1), statements(variables, set.group(2)) + "{% " + tag.code() + " %}");
      } else if (tag.keyword().matches("set|do|")) {
        // What may have changed a variable makes it unknown, so that reading it is an error.
        variables.keySet().removeIf(name -> mentions(tag.code(), name));
      }
      depth += tag.keyword().matches("if|for") ? 1 : tag.keyword().matches("end(if|for)") ? -1 : 0;
    }
    Script rest = script;
    for (Script.Tag call : calls) {
      rest = rest.replace(call.start(), call.end(), "");
    }
    return new Configured(rest, settings, conditional);
  }

  private static Map<String, Value> arguments(
      Script script, Script.Tag tag, int start, Map<String, String> variables) {
    Map<String, Value> arguments = new LinkedHashMap<>();
    int offset = tag.inner() + start;
    String list = tag.code().substring(start, Brackets.find(tag.code(), start, ")"));
    for (String argument : Brackets.arguments(list)) {
      Matcher named = NAMED.matcher(argument);
      boolean hasName = named.matches();
      String expression = hasName ? named.group(2) : argument.replaceFirst("^\\s*\\*\\*", "");
      arguments.put(
          hasName ? named.group(1) : UNNAMED,
          new Value(
              script.at(offset + argument.length() - argument.stripLeading().length()),
              new Value.Computed(statements(variables, expression), expression)));
      offset += argument.length() + 1;
    }
    return arguments;
  }

  private static String statements(Map<String, String> variables, String expression) {
    return variables.entrySet().stream()
        .filter(variable -> mentions(Code.withoutText(expression), variable.getKey()))
        .map(Map.Entry::getValue)
        .collect(Collectors.joining());
  }

  private static boolean mentions(String code, String name) {
    return Pattern.compile("\\b" + name + "\\b").matcher(code).find();
  }
}
