package dev.sluice.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.plan.RawFile;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeamTest {

  private static final List<String> CELLS =
      List.of(
          "",
          "a",
          "6\" b",
          "\"\"",
          "\"x\ny\"",
          "\"\n\"\"\n,\n\"",
          "\"q,\r\n\"",
          "é",
          " \"z\"",
          " ");

  @Test
  void splitsCutAnywhereGiveTheRowsOfTheWhole(@TempDir java.nio.file.Path folder)
      throws IOException {
    Configuration hadoop = new Configuration();
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      CsvDialect dialect = new CsvDialect(',', '"', round % 2 == 0);
      String text =
          Stream.generate(() ->
                  CELLS.get(random.nextInt(CELLS.size()))
                      + List.of(",", ",", "\n", "\r\n").get(random.nextInt(4)))
              .limit(30)
              .collect(joining());
      java.nio.file.Path path = Files.writeString(folder.resolve(round + ".csv"), text);
      RawFile file = new RawFile("a.csv", path.toUri().toString(), Files.size(path), 0);
      List<Split> splits = new ArrayList<>();
      List<Seam> seams = new ArrayList<>();
      for (long start = 0; start < file.size(); start = splits.get(splits.size() - 1).end()) {
        Split split =
            new Split(
                file, splits.size(), start, Math.min(file.size(), start + 1 + random.nextInt(20)));
        splits.add(split);
        try (LineRange bytes = (LineRange) RawText.bytes(split, hadoop)) {
          seams.add(Seam.survey(bytes, dialect, 0));
        }
      }

      List<List<String>> rows = new ArrayList<>();
      for (Split split : Seam.mend(splits, seams)) {
        rows.addAll(rows(dialect, split, hadoop));
      }

      assertThat(rows).as(text).isEqualTo(rows(dialect, Split.whole(file), hadoop));
    }
  }

  private static List<List<String>> rows(CsvDialect dialect, Split split, Configuration hadoop)
      throws IOException {
    try (Reader text = new RawText("UTF-8").open(split, hadoop)) {
      return dialect.parser().ofCsvRecord(text).stream().map(row -> row.getFields()).toList();
    }
  }
}
