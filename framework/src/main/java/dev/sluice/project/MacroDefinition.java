package dev.sluice.project;

import com.hubspot.jinjava.interpret.InterpretException;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.fn.MacroFunction;
import com.hubspot.jinjava.lib.tag.MacroTag;
import com.hubspot.jinjava.tree.TagNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code macro} tag. Unlike Jinjava's own, it takes any expression as a default, and its macros
 * refuse unknown arguments and may {@code return()} a value.
 */
final class MacroDefinition extends MacroTag {
  private static final long serialVersionUID = 1;
  private static final Pattern SIGNATURE =
      Pattern.compile("(?s)\\s*(\\w+)\\s*\\((.*)\\)\\s*:?\\s*");

  /** Carries the value of {@code return()} past the rest of its macro. */
  static final class Returned extends InterpretException {
    private static final long serialVersionUID = 1;
    private final transient @Nullable Object value;

    Returned(@Nullable Object value) {
      super("return()");
      this.value = value;
    }
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter interpreter) {
    Jinja jinja = (Jinja) interpreter;
    Matcher signature = SIGNATURE.matcher(tag.getHelpers());
    if (!signature.matches()) {
      throw jinja.fail("a macro starts like {% macro name(argument, other=1) %}.");
    }
    LinkedHashMap<String, @Nullable Object> defaults = new LinkedHashMap<>();
    for (String argument : Brackets.arguments(signature.group(2))) {
      String[] parts = argument.split("=", 2);
      defaults.put(parts[0].strip(), parts.length == 1 ? null : new Default(parts[1]));
    }
    MacroFunction plain = constructMacroFunction(tag, jinja, signature.group(1), defaults);
    jinja.getContext().addGlobalMacro(new Macro(plain));
    return "";
  }

  /** It is evaluated in each call, where it may read the arguments before it. */
  private record Default(String expression) {}

  private static final class Macro extends MacroFunction {
    Macro(MacroFunction plain) {
      super(plain, plain.getName());
    }

    @Override
    public @Nullable Object doEvaluate(
        Map<String, Object> declared, Map<String, Object> named, List<Object> more) {
      Jinja jinja = (Jinja) JinjavaInterpreter.getCurrent();
      // Jinjava hands undeclared arguments to kwargs, whether or not the macro reads those.
      if (!named.isEmpty() && !reconstructImage().contains("kwargs")) {
        throw jinja.fail(
            Spelling.unknown("argument", named.keySet().iterator().next(), getArguments()));
      }
      try (var scope = jinja.enterScope()) {
        for (Map.Entry<String, Object> argument : declared.entrySet()) {
          if (argument.getValue() instanceof Default fallback) {
            argument.setValue(jinja.evaluate(fallback.expression(), definitionLineNumber));
          }
          jinja.getContext().put(argument.getKey(), argument.getValue());
        }
        return super.doEvaluate(declared, named, more);
      } catch (Returned e) {
        return e.value;
      }
    }
  }
}
