package dev.sluice.project;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A piece of Jinja that belongs to no job, and has only the functions that it is given. */
public final class Snippet {
  private final Jinja jinja;
  private @Nullable Object result;

  /** A snippet whose mistakes are reported at that place. */
  public Snippet(Origin origin) {
    jinja = new Jinja(origin, Jinja.newScope(), node -> Optional.empty());
    Builtins.defineIn(jinja);
    jinja.define("_result", (arguments, named) -> result = arguments.get(0));
  }

  /**
   * Adds a function, which gets its named arguments after the others, and refuses with
   * IllegalArgumentException.
   */
  public Snippet with(String name, Function<List<@Nullable Object>, @Nullable Object> function) {
    jinja.define(
        name,
        (arguments, named) -> {
          List<@Nullable Object> all = new ArrayList<>(arguments);
          all.addAll(named.values());
          return function.apply(all);
        });
    return this;
  }

  /**
   * The rendered text.
   *
   * @throws Mistake if it cannot be rendered
   */
  public String render(String template) {
    return jinja.toSql(template).text();
  }

  /**
   * The value of an expression, after some statements that may set variables.
   *
   * @throws Mistake if it has none
   */
  public @Nullable Object evaluate(String statements, String expression) {
    render(statements + "{% do _result((" + expression + ")) %}");
    return result;
  }
}
