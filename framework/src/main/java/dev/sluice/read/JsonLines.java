package dev.sluice.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** JSON with one or more records on each line. A broken line costs only its own records. */
final class JsonLines implements RecordReader {
  /** In each call, Java decodes at full speed only up to the first character beyond ASCII. */
  private static final int READ_STEP = 256;

  private final Reader text;
  private final Field root;
  private final TextParser line = JsonFields.reusableParser();
  private char[] buffer = new char[32 << 10];

  /** What the buffer holds. Java searches a string many characters at a time. */
  private String held = "";

  private int filled;
  private int lineStart;
  private int lineEnd = -1;
  private int recordStart;
  private int recordEnd;
  private boolean inLine;
  private @Nullable String damage;

  JsonLines(Reader text, Field root) {
    this.text = text;
    this.root = root;
  }

  @Override
  public boolean next() throws IOException {
    while (true) {
      if (!inLine) {
        if (!nextLine()) {
          return false;
        }
        line.on(buffer, lineStart, lineEnd - lineStart);
        inLine = true;
        recordEnd = lineStart;
      }
      recordStart = recordEnd;
      try {
        if (JsonDocument.toNextRecord(line, root)) {
          damage = JsonFields.record(line, root);
          recordEnd = lineStart + (int) line.currentLocation().getCharOffset();
          return true;
        }
        inLine = false;
      } catch (JsonProcessingException e) {
        damage = "the line is not JSON: " + JsonFields.describe(e);
        recordEnd = lineEnd;
        inLine = false;
        return true;
      }
    }
  }

  @Override
  public @Nullable String damage() {
    return damage;
  }

  @Override
  public String raw() {
    return new String(buffer, recordStart, recordEnd - recordStart).strip();
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private boolean nextLine() throws IOException {
    lineStart = lineEnd + 1;
    int position = lineStart;
    while (true) {
      int found = held.indexOf('\n', position);
      if (found >= 0) {
        position = found;
        break;
      }
      position = Math.max(position, filled) - lineStart;
      if (!refill()) {
        if (filled == 0) {
          return false;
        }
        break;
      }
    }
    lineEnd = position;
    // Files that were joined end to end have byte order marks in the middle.
    while (lineStart < lineEnd && buffer[lineStart] == '\uFEFF') {
      lineStart++;
    }
    return true;
  }

  /** Moves the unfinished line to the front and reads more behind it. */
  private boolean refill() throws IOException {
    int kept = Math.max(0, filled - lineStart);
    if (kept > Limits.RECORD_CHARACTERS) {
      throw Limits.recordTooLarge();
    }
    if (kept == buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(buffer.length * 2, Limits.RECORD_CHARACTERS + 2));
    } else if (kept > 0 && lineStart > 0) {
      System.arraycopy(buffer, lineStart, buffer, 0, kept);
    }
    lineStart = 0;
    filled = kept;
    for (int count = 0; count >= 0 && filled < buffer.length; filled += Math.max(0, count)) {
      count = text.read(buffer, filled, Math.min(READ_STEP, buffer.length - filled));
    }
    held = new String(buffer, 0, filled);
    return filled > kept;
  }
}
