package dev.sluice.project;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.el.ExtendedSyntaxBuilder;
import com.hubspot.jinjava.el.JinjavaProcessors;
import com.hubspot.jinjava.el.TruthyTypeConverter;
import com.hubspot.jinjava.el.ext.ExtendedParser;
import com.hubspot.jinjava.el.ext.NamedParameterOperator;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.ForTag;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.TagToken;
import com.hubspot.jinjava.util.ObjectIterator;
import java.util.List;
import java.util.stream.Collectors;
import jinjava.de.odysseus.el.ExpressionFactoryImpl;
import jinjava.de.odysseus.el.misc.NumberOperations;
import jinjava.de.odysseus.el.misc.TypeConverter;
import jinjava.de.odysseus.el.tree.TreeStore;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Cache;
import jinjava.de.odysseus.el.tree.impl.Parser;
import jinjava.de.odysseus.el.tree.impl.Scanner;
import jinjava.de.odysseus.el.tree.impl.ast.AstBinary;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.javax.el.ExpressionFactory;

/** Jinjava, set up to behave as Python's Jinja does. */
final class Dialect extends Jinjava {
  private static final int CACHED_EXPRESSIONS = 1000;

  private final ExpressionFactory expressions =
      new ExpressionFactoryImpl(
          new TreeStore(new Syntax(), new Cache(CACHED_EXPRESSIONS)), new TruthyTypeConverter());

  Dialect() {
    super(
        JinjavaConfig.newBuilder()
            // A value that holds braces is text, not a template.
            .withNestedInterpretationEnabled(false)
            .withElResolver(new PythonMethods())
            .withEnableRecursiveMacroCalls(true)
            .withMaxMacroRecursionDepth(50)
            .withRangeLimit(Integer.MAX_VALUE)
            .withLegacyOverrides(
                LegacyOverrides.newBuilder()
                    .withEvaluateMapKeys(true)
                    .withIterateOverMapKeys(true)
                    .withUsePyishObjectMapper(true)
                    .withUseNaturalOperatorPrecedence(true)
                    .withParseWhitespaceControlStrictly(true)
                    .withAllowAdjacentTextNodes(true)
                    .withUseTrimmingForNotesAndExpressions(true)
                    .withKeepNullableLoopValues(true)
                    .withHandleBackslashInQuotesOnly(true)
                    .build())
            .withProcessors(
                JinjavaProcessors.newBuilder()
                    .withNodePreProcessor((node, jinja) -> ((Jinja) jinja).enter(node))
                    .withNodePostProcessor((node, jinja) -> ((Jinja) jinja).leave())
                    .build())
            .build());
    getGlobalContext().registerTag(new LoopWithElse());
    getGlobalContext().registerTag(new MacroDefinition());
    setResourceLocator((name, charset, jinja) -> {
      throw ((Jinja) jinja).fail("a template cannot load " + name + ". Macros need no import.");
    });
  }

  @Override
  public ExpressionFactory getExpressionFactory() {
    return expressions;
  }

  /** A loop whose {@code else} is rendered when there is nothing to loop over. */
  private static final class LoopWithElse extends ForTag {
    private static final long serialVersionUID = 1;

    @Override
    public String renderForCollection(
        TagNode loop, JinjavaInterpreter jinja, List<String> names, Object items) {
      List<Node> children = loop.getChildren();
      int split = children.stream().map(Node::getName).toList().indexOf("else");
      if (split < 0) {
        return super.renderForCollection(loop, jinja, names, items);
      }
      if (!ObjectIterator.getLoop(items).hasNext()) {
        return children.stream()
            .skip(split + 1L)
            .map(node -> node.render(jinja).getValue())
            .collect(Collectors.joining());
      }
      TagNode body = new TagNode(this, (TagToken) loop.getMaster(), loop.getSymbols());
      body.getChildren().addAll(children.subList(0, split));
      return super.renderForCollection(body, jinja, names, items);
    }
  }

  /** Jinjava's expressions, in which {@code %} formats text and a named argument may be any. */
  private static final class Syntax extends ExtendedSyntaxBuilder {
    private static final long serialVersionUID = 1;
    private static final AstBinary.Operator PERCENT =
        new AstBinary.SimpleOperator() {
          @Override
          protected Object apply(TypeConverter converter, Object left, Object right) {
            return left instanceof String text
                ? PythonMethods.percent(text, right)
                : NumberOperations.mod(converter, left, right);
          }
        };

    Syntax() {
      super(Builder.Feature.METHOD_INVOCATIONS, Builder.Feature.VARARGS);
    }

    @Override
    protected Parser createParser(String expression) {
      return new ExtendedParser(this, expression) {
        // Jinjava would read name=a ~ b as (name=a) ~ b.
        @Override
        protected AstNode expr(boolean required)
            throws Scanner.ScanException, Parser.ParseException {
          if (getToken().getSymbol() != Scanner.Symbol.IDENTIFIER
              || !NamedParameterOperator.TOKEN.equals(lookahead(0))) {
            return super.expr(required);
          }
          AstNode name = identifier(consumeToken().getImage());
          consumeToken();
          return NamedParameterOperator.HANDLER.createAstNode(name, expr(true));
        }

        @Override
        protected AstBinary createAstBinary(
            AstNode left, AstNode right, AstBinary.Operator operator) {
          return super.createAstBinary(
              left, right, operator.equals(AstBinary.MOD) ? PERCENT : operator);
        }
      };
    }
  }
}
