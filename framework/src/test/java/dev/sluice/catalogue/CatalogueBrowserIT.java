package dev.sluice.catalogue;

import static dev.sluice.servers.Browser.ENTER;
import static dev.sluice.servers.Browser.ESCAPE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import dev.sluice.servers.Browser;
import dev.sluice.servers.Programs;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the site in Chromium, as a reader would. */
class CatalogueBrowserIT {
  private static final String MARKUP = "</script><img src=x onerror=alert(1)> & <b>bold</b>";

  private static TestProject project;
  private static Browser browser;
  private static String site;

  @BeforeAll
  static void buildSite(@TempDir Path folder) throws Exception {
    project =
        new TestProject(folder)
            .staging(
                "orders",
                """
                description = "%s"
                columns = [
                  { name = who, field = body.customer.id }
                  { name = cents, field = body.price, type = int, description = "What the basket cost" }
                  { name = "<i>&odd#?", optional = true }
                ]
                checks = [{ check = not-null, column = who }]
                """
                    .formatted(MARKUP))
            .staging("weather", "columns = [{ name = sky }]\npartition-by = [sky]")
            .file(
                "staged/totals.conf",
                "class = \""
                    + ColumnLineageTest.Totals.class.getName()
                    + "\"\ninputs = [staged.orders]")
            .file(
                "published/revenue.sql",
                "select sum(total) / 100 as euros from {{ ref('totals') }}")
            .json("data/orders/1.json", "{'body':{'customer':{'id':'c1'},'price':250}}")
            .json("data/weather/1.json", "{'sky':'blue'}");
    project.run();
    project
        .json("data/orders/2.json", "{'body':{'customer':{'id':null},'price':1}}")
        .run(ExitCode.STOPPED);
    SiteData.of(project, "--profile");
    site = project.path("site/index.html").toUri().toString();
    browser = new Browser(folder);
  }

  @AfterAll
  static void closeBrowser() {
    browser.close();
  }

  @BeforeEach
  void openSite() {
    browser.open(site);
  }

  @AfterEach
  void theConsoleStaysEmpty() {
    assertThat(browser.console()).isEmpty();
  }

  @Test
  void searchFindsAColumnByItsDescription() {
    browser.type("/basket cost");
    assertThat(browser.texts("#results .name")).containsExactly("staged.orders.cents");
    browser.type(ENTER);
    assertThat(browser.texts(".open .column")).containsExactly("cents");
  }

  @Test
  void theGraphLeadsToAColumnAndOnToItsRawField() {
    browser.click("nav [href='#/lineage']");
    assertThat(browser.texts(".pane .lane")).containsExactly("raw", "staged", "published");
    assertThat(browser.texts(".pane .node")).hasSize(6);
    double width = graphWidth();
    browser.type("+");
    assertThat(graphWidth()).isGreaterThan(width);

    browser.click(".node[aria-label^='published.revenue']");
    browser.texts(".chosen");
    assertThat(browser.texts(".node title"))
        .containsExactly(
            "raw.orders: Healthy",
            "staged.orders: Blocked",
            "staged.totals: Stale",
            "published.revenue: Stale");
    browser.click(".chosen");
    browser.click("a.column");
    assertThat(browser.texts(".trace .node title"))
        .containsExactly(
            "raw.orders.body.price",
            "staged.orders.cents",
            "staged.totals.total",
            "published.revenue.euros");
    browser.click(".trace .node");
    assertThat(browser.texts(".trace .chosen[aria-label^='raw'] title"))
        .containsExactly("raw.orders.body.price");
    assertThat(browser.texts("h1")).containsExactly("raw.orders");
  }

  @Test
  void theGraphIsSearchedWithTheKeyboard() {
    browser.type("2");
    browser.click(".filter");
    browser.type("weather");
    assertThat(browser.texts(".node:not(.dimmed)")).hasSize(2);
    browser.type(ENTER);
    browser.texts(".chosen");
    assertThat(browser.texts(".node")).hasSize(2);
    browser.type(ESCAPE);
    assertThat(browser.texts(".node[aria-label^='published']")).hasSize(1);
  }

  @Test
  void usersTextStaysTextAndItsLinkCanBeShared() {
    browser.type("/staged odd#" + ENTER);
    browser.texts(".trace");
    String link = browser.evaluate("location.href").asText();
    browser.open("about:blank");
    browser.open(link);
    assertThat(browser.texts(".open .column")).containsExactly("<i>&odd#?");
    assertThat(browser.texts(".description")).containsExactly(MARKUP);
    assertThat(browser.evaluate("document.querySelectorAll('img, b, i').length").asInt()).isZero();
  }

  @Test
  void theCalendarLeadsToARunAndItsTimeline() {
    assertThat(browser.texts(".tile.stopped strong")).containsExactly("1");
    browser.click("nav [href='#/runs']");
    browser.click(".day.stopped");
    browser.texts(".day[aria-current]");
    browser.click("tbody a");
    assertThat(browser.texts(".timeline .badge"))
        .containsExactlyInAnyOrder("■Blocked", "◷Skipped", "◷Skipped", "○Unchanged");
  }

  @Test
  void theThemeCanBeSwitched() {
    String colour = "getComputedStyle(document.body).backgroundColor";
    JsonNode before = browser.evaluate(colour);
    browser.click("#theme");
    assertThat(browser.evaluate(colour)).isNotEqualTo(before);
  }

  @Test
  void everyTableHasAPageWhenTheSiteIsServed() throws Exception {
    int port = Programs.freePort();
    Thread server =
        new Thread(
            () -> project.sluice("docs", "--serve", "--profile", "--port", String.valueOf(port)));
    server.start();
    try {
      Programs.await("the server", () -> server.isAlive() && listens(port));
      browser.open("http://127.0.0.1:" + port + "/#/tables");
      List<String> tables = browser.texts("tbody a.name");
      assertThat(tables).hasSize(6);
      for (String table : tables) {
        browser.open("about:blank");
        browser.open("http://127.0.0.1:" + port + "/#/table/" + table);
        assertThat(browser.texts("h1")).containsExactly(table);
        assertThat(browser.texts("h2"))
            .contains("Checks", "Profile of " + (table.equals("raw.orders") ? "2 rows" : "1 row"));
      }
    } finally {
      server.interrupt();
      server.join();
    }
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket("127.0.0.1", port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  private static double graphWidth() {
    return browser.evaluate("document.querySelector('.graph').offsetWidth").asDouble();
  }
}
