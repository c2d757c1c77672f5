package dev.sluice.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @weekly               |    0 | 0 0 * * SUN
          5/20 1-5/2 1 jan 5-0  |    0 | 5,25,45 1,3,5 1 JAN SUN,FRI,SAT
          30 0 * * 1,7          |  -60 | 30 23 * * SUN,SAT
          0 22 * * SAT          |  300 | 0 3 * * SUN
          0 * * * *             | -330 | 30 * * * *
          0 0,12 * * *          |  -60 | 0 11,23 * * *
          0 0,12 * * MON        |  -60 |
          0,45 8 * * *          | -330 |
          """)
  void aLineMovesToAnotherClockIfOneLineCanSayIt(
      String line, int ahead, @Nullable String expected) {
    assertThat(Cron.parse(line).shifted(ahead).map(Cron::toString))
        .isEqualTo(Optional.ofNullable(expected));
  }
}
