package dev.sluice.scaffold;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example that a bare {@code init} writes is run by the test of the tutorial. */
class InitTest extends ProjectTestBase {
  private Outcome init(String from, String... options) {
    List<String> words =
        new ArrayList<>(
            List.of("init", project.path("").toString(), "--from", project.path(from).toString()));
    words.addAll(List.of(options));
    return Outcome.of(words.toArray(String[]::new));
  }

  private String read(String path) throws IOException {
    return Files.readString(project.path(path));
  }

  private String job(String from, String name, String... options) throws IOException {
    init(from, options).expect(ExitCode.OK);
    return read("staged/" + name + ".conf");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      commentCharacter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          , # n # 1~-20 # { name = n, type = bigint }
          , # n # 1~007 # { name = n }
          , # n # +4670~+4671 # { name = n }
          , # n # 4111111111111111 # { name = n }
          , # n # 12e34 # { name = n }
          , # zip_code # 12345 # { name = zip_code }
          , # n # 1~2.5~0.25 # type = "decimal(18,4)" }
          , # n # 40.7672726 # type = "decimal(27,13)" }
          , # n # 0.30000000000000004~1.5E-9 # type = double }
          , # n # 0.12345678901234567890123456789012345 # { name = n }
          , # n # 9007199.2547409931 # type = "decimal(30,16)" }
          , # j # "{""a"":1}"~null # { name = j_a, field = "j.a", type = bigint, optional = true }
          , # n # "1,234.50" # type = "decimal(18,4)", decimal-mark = "." }
          , # n # "1,234" # { name = n }
          , # n # "1,2" # { name = n }
          ; # n # 1.234~2,5 # type = "decimal(18,4)", decimal-mark = "," }
          ; # n # 1.234 # { name = n }
          , # n # 1~NA # stays text: "NA" is unlike
          , # b # TRUE~false # type = boolean }
          , # d # 2024-03-01~2 Mar 2024 # type = date }
          , # d # 2024-03-01 00:00 # type = timestamp }
          , # d # 2024-03-01T00:00:00.123456789Z # { name = d }
          , # d # 25/03/2024~03/04/2024 # type = date, format = "d/M/yyyy" }
          , # d # 3/25/2024 1:05 PM # type = timestamp, format = "M/d/yyyy h:mm[:ss] a" }
          , # d # 03/04/2024~01/01/2024 # day and month could be either way
          , # d # 25.03.24 # { name = d }
          , # ship_date # 20240301 # type = date }
          , # j # "[1,2]"~[] # type = "array<bigint>" }
          , # j # {}~[1] # its values differ in shape
          """)
  void proposesATypeThatChangesNoValue(
      String separator, String heading, String values, String expected) throws IOException {
    project.file(
        "t.csv", ("label" + separator + heading + "~" + values).replace("~", "\nx" + separator));
    assertThat(job("t.csv", "t")).contains(expected);
  }

  @Test
  void whatItProposesRunsAndKeepsEveryRow() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(
          ("\uFEFFUmsätze;;;\n\nid;Größe (m²);größe m2;${HOME} \"a.b`[;null;日付;_file;Daten\n"
                  + "1;1.234,5;a;b;c;01.03.2024;f;\"{\"\"a.b\"\":{\"\"n\"\":1}}\"\n"
                  + "1;2;;;;;;\n2;;;;;;;;beyond the header\n")
              .getBytes(UTF_8));
    }
    project
        .file("in/2024 Q1 (${x}).csv.gz", packed.toByteArray())
        .json(
            "in/events/dt=2024-03-01/a.jsonl",
            "{'id':1,'userName':'a','tags':['x'],'lines':[{'sku':'07','n':2}],'zero':'1'}")
        .json("in/events/dt=2024-03-02/b", "{'id':2,'UserName':'b','body':'{\\'ok\\':true}'}")
        .file("in/events/README.md", "Events of the shop")
        .file(
            "in/feed.xml",
            "<feed><title>t</title><item id='1'><price"
                + " unit='EUR'>1.5</price><tag>a</tag><tag>b</tag></item><item"
                + " id='2'><price>2</price><tag>c</tag></item></feed>");
    project
        .spark()
        .sql(
            "select 1 id, cast('{\"n\":1.5}' as binary) payload, x'ff' bytes, map('k', 1) m, '7' t,"
                + " named_struct('day', date '2024-03-01', 'x', 1.25bd) s")
        .write()
        .parquet(project.path("in/typed").toString());

    assertThat(init("in/2024 Q1 (${x}).csv.gz").expect(ExitCode.OK).out())
        .contains(
            "above the header are not read: 2",
            "1 more cannot be read",
            "line 6 has 9 cells",
            "sluice run -p ");
    assertThat(init("in/events").expect(ExitCode.OK).out()).contains("other formats: README.md");
    init("in/*.xml").expect(ExitCode.OK);
    init("in/typed").expect(ExitCode.OK);
    Outcome run = project.run("--threads", "4");

    assertThat(run.rows("staged.data_2024_q1_x")).isEqualTo("read=3 rejected=1 written=2");
    assertThat(run.partitions("staged.events")).containsExactly("dt=2024-03-01", "dt=2024-03-02");
    assertThat(run.check("staged.events", "unique(id)")).isEqualTo("pass 0");
    assertThat(
            project.query(
                Stream.of("data_2024_q1_x", "events", "in", "typed")
                    .map(table ->
                        "select translate(to_json(struct(*)), '\",', \"' \") from staged." + table)
                    .collect(Collectors.joining(" union all "))))
        .containsExactlyInAnyOrder(
            "{'id':1 'grosse_m2':1234.5000 'grosse_m2_2':'a' 'home_a_b':'b' 'col_null':'c'"
                + " 'col_6':'2024-03-01' 'file':'f' 'daten_a_b_n':1}",
            "{'id':1 'grosse_m2':2.0000}",
            "{'id':1 'user_name':'a' 'tags':['x'] 'lines':[{'sku':'07' 'n':2}] 'zero':'1'"
                + " 'dt':'2024-03-01'}",
            "{'id':2 'user_name':'b' 'dt':'2024-03-02' 'body_ok':true}",
            "{'id':1 'price':1.5000 'price_unit':'EUR' 'tag':['a' 'b']}",
            "{'id':2 'price':2.0000 'tag':['c']}",
            "{'id':1 'payload_n':1.5000 'bytes':'/w==' 'm':{'k':1} 't':'7' 's_day':'2024-03-01'"
                + " 's_x':1.25}");
  }

  @Test
  void suggestsAKeyButNeverSetsOne() throws IOException {
    project.file("orders.csv", "order_id,n\n1,1\n2,1\n").file("visits.csv", "user_id,n\n1,1\n");
    assertThat(job("orders.csv", "orders"))
        .contains("# key = [order_id]", "{ check = unique, column = order_id }")
        .doesNotContain("\nkey");
    assertThat(job("visits.csv", "visits"))
        .contains("{ check = unique, column = user_id, on-fail = warn }");
  }

  @Test
  void leavesRoomForWhatLiesBeyondTheSample() throws IOException {
    for (int i = 0; i <= 1000; i++) {
      project.file("sales/" + i + ".csv", "id,price\n" + i + ",5\n");
    }
    assertThat(job("sales", "sales"))
        .contains(
            "a sample of 1,000 records",
            "{ name = price, type = \"decimal(18,4)\" }",
            "{ check = unique, column = id, on-fail = warn }");
  }

  @Test
  void joinsSpellingsAndAllowsWhatSomeFilesLack() throws IOException {
    project
        .file("in/cases_1.csv", "Province/State,n\na,1\n")
        .file("in/cases_2.csv", "Province_State,n,note\na,1,x\n");
    assertThat(job("in/cases_*.csv", "cases"))
        .contains(
            "{ name = province_state, field = [\"Province/State\", Province_State] }",
            "{ name = note, optional = true }");
    assertThat(read("raw/cases.conf")).isEqualTo("path = \"in/cases_*.csv\"\nformat = csv\n");
  }

  @Test
  void losesNoFirstRowToAHeaderThatIsNotThere() throws IOException {
    project
        .file("bare.csv", "a,1,2024-03-01\nb,2,2024-03-02\n")
        .file("years.csv", "country,1960,1961\nSE,1,2\n")
        .file("app.log", "2024-03-01 10:00:00,123 up\n2024-03-01 10:00:01,456 down\n");
    assertThat(job("bare.csv", "bare")).contains("the 2 records");
    assertThat(job("years.csv", "years")).contains("{ name = col_1960, field = \"1960\"");
    assertThat(job("app.log", "app")).contains("the 2 records", "{ name = value }");
  }

  @Test
  void namesColumnsByPlaceWhereTheHeaderRepeatsAName() throws IOException {
    project.file("twice.csv", "Title\nn,,n\n1,x,2\n3,y,4\n").file("bare.csv", "1,1,a\n2,3,b\n");
    assertThat(job("twice.csv", "twice"))
        .contains("the 2 records", "{ name = n_2, type = bigint }");
    assertThat(read("raw/twice.conf")).contains("skip-rows = \"2\"\nheader = [n, col_2, n_2]");
    assertThat(job("bare.csv", "bare")).contains("the 2 records");
  }

  @Test
  void explainsAFileThatNeedsASetting() throws IOException {
    project.file("old.csv", "näme,n\nx,NA\ny,1\n".getBytes(ISO_8859_1));
    assertThat(init("old.csv").expect(ExitCode.INVALID).err())
        .contains("old.csv cannot be read", "encoding = windows-1252", "--set KEY=VALUE");
    assertThat(init("old.csv", "--set", "encodng=x").expect(ExitCode.INVALID).err())
        .contains("--set: unknown key \"encodng\". Did you mean \"encoding\"?");
    assertThat(project.path("raw")).doesNotExist();
    assertThat(job("old.csv", "old", "--set", "encoding=windows-1252", "--set", "nulls=[NA, -]"))
        .contains("{ name = n, type = bigint }");
  }

  @Test
  void overwritesNothingAndRefusesWhatCannotWork() throws IOException {
    project
        .file("sluice.conf", "name = mine")
        .file("a.csv", "n\n1\n")
        .file("b.csv", "n\n1\n")
        .file("c.xlsx", "PK\3\4\0")
        .file("staged/old/B.sql", "select 1");
    init("a.csv").expect(ExitCode.OK);
    Map.of(
            "a.csv", "raw/a.conf exists",
            "b.csv", "B.sql exists",
            "c.xlsx", "its format is none of avro, csv",
            "none", "There is no file with data",
            "*", "within its own source")
        .forEach((from, reason) ->
            assertThat(init(from).expect(ExitCode.INVALID).err()).contains(reason));
    assertThat(Outcome.of("init", project.path("").toString()).expect(ExitCode.INVALID).err())
        .contains("is a project already");
    assertThat(Outcome.of("init", project.path("a.csv").toString()).expect(ExitCode.INVALID).err())
        .contains("a.csv exists");
    assertThat(read("sluice.conf")).isEqualTo("name = mine");
    assertThat(project.path("raw/b.conf")).doesNotExist();
  }
}
