package dev.sluice.project;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.lib.fn.MacroFunction;
import com.hubspot.jinjava.tree.ExpressionNode;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TextNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Renders one file with Jinjava, strictly, and knows at every moment which line it is on. */
final class Jinja extends JinjavaInterpreter {
  private static final Jinjava JINJAVA = new Dialect();
  private static final Pattern TRAILING_COMMA =
      Pattern.compile(
          "(?s)('(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")|,(?=\\s*[)\\]}])");
  private static final Pattern FILTERED_LOOP =
      Pattern.compile("(?s)\\s*(.+?)\\s+in\\s+(.+?)\\s+if\\s+((?:(?!\\selse\\s).)+)");
  private static final Set<String> CAPTURING_TAGS = Set.of("set", "filter", "call", "do");

  private final Origin file;
  private final IdentityHashMap<Node, Origin> places = new IdentityHashMap<>();
  private final Function<Node, Optional<Origin>> macroPlaces;
  private final Deque<Node> open = new ArrayDeque<>();
  private final LineMap lines = new LineMap();
  private final Set<String> variablesRead = new HashSet<>();
  private @Nullable Mistake mistake;
  private MacroDefinition.@Nullable Returned returned;

  /** A function of templates that is written in Java. It refuses with IllegalArgumentException. */
  interface Call {
    @Nullable Object apply(List<@Nullable Object> arguments, Map<String, Object> named);
  }

  Jinja(Origin file, Context scope, Function<Node, Optional<Origin>> macroPlaces) {
    // What a file sets or defines stays in a scope of its own.
    super(JINJAVA, new Context(scope), JINJAVA.getGlobalConfig());
    this.file = file;
    this.macroPlaces = macroPlaces;
  }

  static Context newScope() {
    return new Context(JINJAVA.getGlobalContext());
  }

  void define(String name, Call call) {
    getContext().addGlobalMacro(function(name, call));
  }

  MacroFunction function(String name, Call call) {
    return new MacroFunction(List.of(), name, new LinkedHashMap<>(), false, getContext(), 0, 0) {
      @Override
      public @Nullable Object doEvaluate(
          Map<String, Object> declared, Map<String, Object> named, List<Object> arguments) {
        try {
          return call.apply(arguments, named);
        } catch (IllegalArgumentException e) {
          throw fail(String.valueOf(e.getMessage()));
        }
      }
    };
  }

  /** Ends the macro after this expression, within which Jinjava would catch any exception. */
  String leaveMacro(@Nullable Object value) {
    if (Stream.iterate(open.peek(), Objects::nonNull, Node::getParent)
        .noneMatch(node -> node.getName().equals("macro"))) {
      throw fail("return() ends a macro, and this is outside any.");
    }
    returned = new MacroDefinition.Returned(value);
    return "";
  }

  /**
   * Renders the file's text.
   *
   * @throws Mistake at the first error
   */
  Sql toSql(String text) {
    String rendered = "";
    // Jinjava notes what every rendering resolves in the scopes that they share.
    synchronized (JINJAVA) {
      try (var current = closeablePushCurrent(this).get()) {
        Node root = parse(text);
        place(root, text, new int[] {0, 1});
        rendered = mistake == null ? render(root) : "";
      } catch (RuntimeException e) {
        throw fail(String.valueOf(ExceptionUtils.getRootCause(e).getMessage()));
      }
    }
    if (mistake != null) {
      throw mistake;
    }
    return new Sql(rendered, file, lines.of(rendered));
  }

  IdentityHashMap<Node, Origin> places() {
    return places;
  }

  /** The place in this file that is being rendered. */
  Origin here() {
    return open.stream().map(places::get).filter(Objects::nonNull).findFirst().orElse(file);
  }

  @Override
  public void addError(@Nullable TemplateError error) {
    if (error != null && mistake == null) {
      String message =
          error
              .getMessage()
              .replaceAll("\\w+Exception: |Syntax error in '.*?': ", "")
              .replaceFirst("(?s)^Error parsing ('.*'): .*", "the expression $1 cannot be parsed.")
              .replaceFirst(
                  "(?s)^(Could not resolve function|Error resolving expression .*?function)"
                      + " '(\\w+)'.*",
                  "unknown macro \"$2\".");
      Matcher macro = Pattern.compile("unknown macro \"(\\w+)\"\\.").matcher(message);
      mistake =
          open.isEmpty()
              ? new Mistake(new Origin(file.file(), Math.max(0, error.getLineno())), message)
              : fail(
                  macro.matches() ? Spelling.unknown("macro", macro.group(1), macros()) : message);
    }
  }

  /** Whether this rendering looked a variable up. */
  boolean read(String variable) {
    return variablesRead.contains(variable);
  }

  @Override
  public @Nullable Object retraceVariable(String name, int line, int position) {
    variablesRead.add(name);
    Optional<Context> home =
        scopes().filter(scope -> scope.getScope().containsKey(name)).findFirst();
    if (home.isPresent() && home.get().getScope().get(name) == null) {
      // Jinjava would go on to an outer variable of that name.
      return null;
    }
    Object value = super.retraceVariable(name, line, position);
    if (value == null && !name.equalsIgnoreCase("none") && home.isEmpty()) {
      undefined(
          "variable",
          name,
          scopes()
              .flatMap(scope -> scope.getScope().keySet().stream())
              .filter(other -> !other.startsWith("_"))
              .distinct()
              .toList());
    }
    return value;
  }

  /**
   * Jinjava treats what is undefined as none. Here only a test for being defined may, and a
   * method's name.
   */
  void undefined(String kind, String name, List<String> known) {
    Pattern guarded =
        Pattern.compile(
            "\\b"
                + Pattern.quote(name)
                + "(['\"]\\])?\\s*(is\\s+(not\\s+)?(un)?defined|\\|\\s*(default|d)\\b|\\()");
    // Every branch of an "if" is judged while its first tag is open.
    if (!open.isEmpty() && !guarded.matcher(open.peek().reconstructImage()).find()) {
      throw fail(Spelling.unknown(kind, name, known));
    }
  }

  /**
   * Adds two things of Jinja's that Jinjava lacks: a comma before a closing bracket, and a loop's
   * "if".
   */
  @Override
  public @Nullable Object resolveELExpression(String written, int line) {
    if (open.peek() instanceof com.hubspot.jinjava.tree.TagNode tag
        && tag.getName().equals("for")) {
      Matcher loop = FILTERED_LOOP.matcher(tag.getHelpers().strip());
      if (loop.matches() && written.strip().endsWith(loop.group(3))) {
        return filtered(
            loop.group(1).split("\\s*,\\s*", -1),
            evaluate(loop.group(2), line),
            loop.group(3),
            line);
      }
    }
    Object value = evaluate(written, line);
    if (returned != null) {
      MacroDefinition.Returned leaving = returned;
      returned = null;
      throw leaving;
    }
    if (value == null
        && open.peek() instanceof ExpressionNode
        && !written.matches("(?s).*\\sif\\s.*")) {
      throw fail("{{ " + written.strip() + " }} has no value.");
    }
    return value;
  }

  @Nullable Object evaluate(String expression, int line) {
    return super.resolveELExpression(TRAILING_COMMA.matcher(expression).replaceAll("$1"), line);
  }

  private List<Object> filtered(
      String[] names, @Nullable Object items, String condition, int line) {
    List<Object> kept = new ArrayList<>();
    com.hubspot.jinjava.util.ObjectIterator.getLoop(items)
        .forEachRemaining(item -> {
          try (var scope = enterScope()) {
            List<?> parts =
                names.length == 1
                    ? Collections.singletonList(item)
                    : item instanceof Map.Entry<?, ?> entry
                        ? Arrays.asList(entry.getKey(), entry.getValue())
                        : (List<?>) item;
            IntStream.range(0, names.length).forEach(i -> getContext().put(names[i], parts.get(i)));
            if (com.hubspot.jinjava.util.ObjectTruthValue.evaluate(evaluate(condition, line))) {
              kept.add(item);
            }
          }
        });
    return kept;
  }

  /** The first mistake counts, since Jinjava catches some and goes on. */
  Mistake fail(String message) {
    if (mistake == null) {
      mistake =
          new Mistake(
              here(),
              message
                  + Optional.ofNullable(open.peek())
                      .flatMap(macroPlaces)
                      .map(place -> " That is in " + place + ".")
                      .orElse(""));
    }
    return mistake;
  }

  private Stream<Context> scopes() {
    return Stream.iterate(getContext(), Objects::nonNull, Context::getParent);
  }

  private List<String> macros() {
    return scopes().flatMap(scope -> scope.getGlobalMacros().keySet().stream()).toList();
  }

  /**
   * Finds where each node starts, which Jinjava does not record. The cursor is an offset and its
   * line.
   */
  private void place(Node parent, String text, int[] cursor) {
    for (Node node : parent.getChildren()) {
      String image = node.getMaster().getImage().strip();
      int start = Math.max(cursor[0], text.indexOf(image, cursor[0]));
      cursor[1] += LineMap.breaks(text, cursor[0], start);
      places.put(node, new Origin(file.file(), cursor[1]));
      cursor[0] = Math.min(text.length(), start + image.length());
      cursor[1] += LineMap.breaks(text, start, cursor[0]);
      place(node, text, cursor);
    }
  }

  void enter(Node node) {
    if (open.stream()
        .noneMatch(
            outer -> outer instanceof ExpressionNode || CAPTURING_TAGS.contains(outer.getName()))) {
      Optional.ofNullable(places.get(node))
          .ifPresent(place ->
              lines.add(
                  node instanceof TextNode ? node.getMaster().getImage().strip() : "",
                  node instanceof ExpressionNode,
                  place.line()));
    }
    open.push(node);
  }

  void leave() {
    open.pop();
  }
}
