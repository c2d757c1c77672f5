package dev.sluice.dbt;

import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import dev.sluice.project.Snippet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out the Jinja in settings and descriptions, which a {@code .conf} cannot hold. */
final class Evaluator {
  private static final Pattern CONVERSION =
      Pattern.compile("\\|\\s*as_(bool|number|text|native)\\b");

  /** Of the target, only this is known before a run. */
  private static final String TARGET = "{% set target = {'type': 'spark'} %}";

  private static final Pattern OF_A_RUN = Pattern.compile("\\btarget\\.(name|schema)\\b");

  private final Variables variables;
  private final DocBlocks docs;
  private final Notes notes;

  Evaluator(Variables variables, DocBlocks docs, Notes notes) {
    this.variables = variables;
    this.docs = docs;
    this.notes = notes;
  }

  /**
   * The value without Jinja.
   *
   * @throws Mistake if it cannot be known now
   */
  Value resolve(Value value) {
    return value.map(leaf -> {
      if (!leaf.isTemplate() && !(leaf.content() instanceof Value.Computed)) {
        return leaf;
      }
      if (OF_A_RUN.matcher(leaf.text()).find()) {
        throw new Mistake(leaf.origin(), "it depends on the target.");
      }
      try {
        return Value.of(leaf.origin(), evaluate(leaf));
      } catch (Mistake e) {
        throw new Mistake(leaf.origin(), e.problem().message());
      }
    });
  }

  private @Nullable Object evaluate(Value value) {
    Origin origin = value.origin();
    Snippet snippet =
        new Snippet(origin)
            .with(
                "doc", arguments -> docs.text(String.valueOf(arguments.get(arguments.size() - 1))))
            .with("var", arguments -> variable(origin, arguments))
            .with("env_var", arguments -> fallback(origin, "env_var", arguments));
    if (value.content() instanceof Value.Computed computed) {
      return snippet.evaluate(TARGET + computed.statements(), plain(computed.expression()));
    }
    Optional<String> expression = Code.soleExpression(value);
    return expression.isPresent()
        ? snippet.evaluate(TARGET, plain(expression.get()))
        : snippet.render(TARGET + plain(value.text())).strip();
  }

  /** Values keep their types here, so dbt's filters that restore them are not needed. */
  private static String plain(String code) {

    return CONVERSION.matcher(code).replaceAll("");
  }

  private @Nullable Object variable(Origin origin, List<@Nullable Object> arguments) {
    Optional<Value> set = variables.find(String.valueOf(arguments.get(0)));
    if (set.isEmpty()) {
      return fallback(origin, "var", arguments);
    } else if (set.get().isTemplate() && set.get().text().matches("(?s).*\\bvar\\s*\\(.*")) {
      throw new IllegalArgumentException(arguments.get(0) + " reads another variable.");
    }
    return fixed(origin, "var('" + arguments.get(0) + "')", resolve(set.get()).plain());
  }

  /** The environment is never read, since it may hold secrets. */
  private @Nullable Object fallback(
      Origin origin, String function, List<@Nullable Object> arguments) {
    String call = function + "('" + arguments.get(0) + "')";
    if (arguments.size() < 2) {
      throw new IllegalArgumentException(call + " has no default.");
    }
    return fixed(origin, call, arguments.get(1));
  }

  private @Nullable Object fixed(Origin origin, String call, @Nullable Object value) {
    notes.changed(origin, call + " is taken to be " + value + " here, once and for all.");
    return value;
  }
}
