package dev.sluice.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.JsonReadContext;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.ReaderBasedJsonParser;
import com.fasterxml.jackson.core.sym.CharsToNameCanonicalizer;
import java.io.IOException;

/**
 * Jackson's parser over text in memory, fit for millions of short texts: it starts again on the
 * next one, where a new parser would cost as much as parsing a record.
 */
final class TextParser extends ReaderBasedJsonParser {
  private final JsonReadContext root = _parsingContext;
  private char[] unescaped = {};

  /** Makes parsers with Sluice's limits. */
  static final class Factory extends JsonFactory {
    private static final long serialVersionUID = 1;

    Factory() {
      super(
          new JsonFactoryBuilder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNestingDepth(Limits.NESTING)
                      .maxStringLength(Limits.RECORD_CHARACTERS)
                      .build())
              .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
              .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS));
    }

    TextParser reusableParser() {
      return new TextParser(
          _createContext(ContentReference.unknown(), false),
          _parserFeatures,
          _rootCharSymbols.makeChild(_factoryFeatures));
    }
  }

  private TextParser(IOContext context, int features, CharsToNameCanonicalizer names) {
    super(context, features, null, null, names, new char[0], 0, 0, false);
  }

  /** Starts on a text, whatever became of the last. */
  TextParser on(char[] chars, int offset, int length) {
    _inputBuffer = chars;
    _inputPtr = offset;
    _inputEnd = offset + length;
    _currInputProcessed = -offset;
    _currInputRow = 1;
    _currInputRowStart = offset;
    _currToken = null;
    _nextToken = null;
    _tokenIncomplete = false;
    _parsingContext = root;
    return this;
  }

  /** Jackson calls this at the end of each text. The buffers must outlast that. */
  @Override
  public void close() {}

  /**
   * Reads on from a string's first escape. A payload is full of escaped quotes, and Jackson's own
   * loop is slow on them because it is written for a buffer that can run out.
   */
  @Override
  protected void _finishString2() throws IOException {
    char[] in = _inputBuffer;
    int escape = _inputPtr;
    int end = _inputEnd;
    int length = _textBuffer.size();
    if (unescaped.length < length + end - escape) {
      unescaped = new char[Math.max(length + end - escape, 2 * unescaped.length)];
    }
    char[] out = unescaped;
    System.arraycopy(in, escape - length, out, 0, length);
    for (int position = escape; position < end; ) {
      char next = in[position++];
      if (next == '\\' && position < end && in[position] == '"') {
        next = in[position++];
      } else if (next == '\\') {
        _inputPtr = position;
        next = _decodeEscaped();
        position = _inputPtr;
      } else if (next == '"') {
        _inputPtr = position;
        _textBuffer.resetWithShared(out, 0, length);
        return;
      } else if (next < ' ') {
        break;
      }
      out[length++] = next;
    }
    // The string is broken, and Jackson says how.
    _inputPtr = escape;
    super._finishString2();
  }
}
