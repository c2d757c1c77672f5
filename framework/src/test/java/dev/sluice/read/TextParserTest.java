package dev.sluice.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TextParserTest {
  private static final List<String> PIECES =
      List.of(
          "\"", "\"", "\\\"", "\\\\", "\\", "\\n", "\\u00e5", "\\u00", "\\x", "\t", "å", "ab", " ",
          "{\"k\":", "}", "[", "]", ",", "12");

  @Test
  void oneParserReadsTextAfterTextAsANewOneOfJacksonsWould() throws IOException {
    Random random = new Random(1);
    TextParser reused = JsonFields.reusableParser();
    for (int i = 0; i < 20_000; i++) {
      String text =
          (i % 2 == 0 ? "\"" : "")
              + random
                  .ints(random.nextInt(9), 0, PIECES.size())
                  .mapToObj(PIECES::get)
                  .collect(joining());
      char[] chars = ("\"\"" + text + "\"\"").toCharArray();
      try (JsonParser fresh = JsonFields.parser(chars, 2, text.length())) {
        assertThat(tokens(reused.on(chars, 2, text.length()))).as(text).isEqualTo(tokens(fresh));
      }
    }
  }

  private static List<String> tokens(JsonParser parser) {
    List<String> tokens = new ArrayList<>();
    try {
      while (parser.nextToken() != null) {
        tokens.add(
            parser.currentToken()
                + " "
                + parser.getText()
                + " "
                + parser.currentLocation().getCharOffset());
      }
    } catch (IOException e) {
      tokens.add(JsonFields.describe(e));
    }
    return tokens;
  }
}
