package dev.sluice.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinksTest {
  private static final Path README = Manual.ROOT.resolve("README.md");

  private static String prose(Path page) {
    return Manual.read(page).replaceAll("(?ms)^```.*?^```$", "");
  }

  private static Stream<String> links(Path page) {
    return Manual.find("]\\(((?![a-z]+:)[^)\\s]+)\\)", prose(page).replaceAll("`[^`\\n]*`", ""));
  }

  /** The names that GitHub gives to a page's headings. */
  private static Stream<String> anchors(Path page) {
    return Manual.find("(?m)^#+ (.*)", prose(page))
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
  }

  private static boolean resolves(Path page, String link) {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
    return Files.exists(target)
        && (parts.length == 1 || anchors(target).anyMatch(parts[1]::equals));
  }

  @Test
  void everyLinkLeadsSomewhere() {
    List<Path> pages = new ArrayList<>(List.of(README, Manual.ROOT.resolve("CHANGELOG.md")));
    pages.addAll(Manual.files("docs", ".md"));
    pages.addAll(Manual.files("conf", ".md"));
    assertThat(
            pages.stream()
                .flatMap(page ->
                    links(page)
                        .filter(link -> !resolves(page, link))
                        .map(link -> Manual.ROOT.relativize(page) + ": " + link)))
        .isEmpty();
  }

  @Test
  void theReadmeLeadsToEveryPage() {
    assertThat(links(README).map(Manual.ROOT::resolve)).containsAll(Manual.files("docs", ".md"));
  }
}
