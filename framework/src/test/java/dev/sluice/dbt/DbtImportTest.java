package dev.sluice.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the import writes and lists. None of this starts Spark. */
class DbtImportTest {
  private TestProject dbt;
  private Path out;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    dbt = new TestProject(folder.resolve("old")).file("dbt_project.yml", "name: shop\n");
    out = folder.resolve("new");
  }

  @Test
  void configWinsOverYamlAndYamlOverFolders() throws IOException {
    dbt.append(
            "dbt_project.yml",
            """
            models:
              +tags: all
              shop:
                marts:
                  +materialized: table
                  +tags: [mart]
                  partition_by: {field: day, data_type: date}
                  old: {+enabled: "{{ var('keep_old', false) | as_bool }}"}
            """)
        .file("models/plain.sql", "select 1 as a")
        .file("models/marts/folder.sql", "select 1 as a")
        .file("models/marts/yaml.sql", "select 1 as a")
        .file("models/marts/old/gone.sql", "select 1 as a")
        .file(
            "models/marts/own.sql",
            """
            {% set key = ['a'] %}
            {{ config(materialized='incremental', unique_key=key + ['b'], tags='own', alias='Mine',
                      meta={'x': {'y': ')'}}) }}
            select 1 as a, 2 as b
            """)
        .file(
            "models/reader.sql",
            "{{ config({'materialized': 'table'}) }}\r\nfrom {{ ref('shop', 'own') }} select *")
        .file(
            "models/schema.yml",
            """
            models:
              - name: yaml
                config: &inlined {materialized: ephemeral}
              - name: own
                config: {<<: *inlined, tags: yaml}
            """);

    assertThat(convert())
        .contains("models/marts/old/gone.sql:1: the model gone and its tests: it is disabled.")
        .contains("dbt_project.yml:10: var('keep_old') is taken to be false")
        .contains("models/marts/own.sql:3: \"meta\".")
        .doesNotContain("To mend");
    assertThat(lines("published/plain.conf"))
        .containsExactly("materialized = view", "tags = [all]");
    assertThat(lines("published/marts/folder.conf"))
        .containsExactly("materialized = table", "partition-by = [day]", "tags = [all, mart]");
    assertThat(lines("published/marts/yaml.conf")).contains("materialized = ephemeral");
    assertThat(lines("published/marts/mine.conf"))
        .contains("strategy = merge", "key = [a, b]", "tags = [all, mart, yaml, own]");
    assertThat(lines("published/reader.conf")).contains("materialized = table");
    assertThat(lines("published/reader.sql")).containsExactly("from {{ ref('mine') }} select *");
  }

  @Test
  void aStagingModelThatReadsALaterOneIsPublished() {
    dbt.file("macros/m.sql", "{% macro mart() %}{{ ref('mart') }}{% endmacro %}")
        .file("models/staging/first.sql", "select 1 as a")
        .file("models/int_second.sql", "select * from {{ ref('first') }}")
        .file("models/mart.sql", "select * from {{ ref('int_second') }}")
        .file("models/stg_by_macro.sql", "select * from {{ mart() }}")
        .file("models/stg_below.sql", "select * from {{ ref('stg_by_macro') }}")
        .file("models/stg_computed.sql", "select * from {{ ref('ma' ~ 'rt') }}");

    assertThat(convert()).startsWith("Converted 0 sources");
    assertThat(
            List.of(
                "staged/staging/first",
                "staged/int_second",
                "published/stg_by_macro",
                "published/stg_below",
                "published/stg_computed"))
        .allSatisfy(job -> assertThat(out.resolve(job + ".sql")).exists());
  }

  @Test
  void aModelThatMightWriteOtherRowsIsHeldBack() throws IOException {
    Map.of(
            "append", "incremental_strategy='append', unique_key='a'",
            "history", "incremental_strategy='insert_overwrite', partition_by='day'",
            "some", "unique_key='a', merge_update_columns=['b']",
            "computed", "unique_key='a || b'",
            "secret", "unique_key=env_var('PATH')")
        .forEach((name, config) ->
            dbt.file(
                "models/" + name + ".sql",
                "{{ config(materialized='incremental', " + config + ") }} select 1 as a"));
    dbt.file(
            "models/daily.sql",
            "{{ config(materialized='incremental', incremental_strategy='insert_overwrite',"
                + " partition_by='day') }} select current_date() as day")
        .file(
            "models/either.sql",
            "select 1\n{% if true %}{{ config(materialized='table') }}{% endif %}")
        .file("models/by_target.sql", "{{ config(enabled=target.name == 'prod') }} select 1");

    assertThat(convert())
        .contains(
            "models/some.sql:1: Sluice has no merge_update_columns.",
            "models/computed.sql:1: unique_key must be a column",
            "models/secret.sql:1: unique_key cannot be worked out: env_var('PATH') has no default.",
            "models/daily.sql:1: overwrite replaces the days",
            "models/either.sql:2: config() depends on a condition.",
            "models/by_target.sql:1: enabled cannot be worked out: it depends on the target.",
            "models/history.sql:1: insert_overwrite becomes a table")
        .doesNotContain("unknown key");
    assertThat(lines("published/append.conf")).contains("strategy = append");
    assertThat(lines("published/history.conf"))
        .containsExactly("materialized = table", "partition-by = [day]");
    assertThat(lines("published/daily.conf")).contains("strategy = overwrite");
    assertThat(sluice("run", "--select", "some").expect(ExitCode.INVALID).err())
        .contains("\"todo\"");
  }

  @Test
  void whatIsNotConvertedIsListedWithItsLine() throws IOException {
    dbt.append("dbt_project.yml", "on-run-end: [vacuum]\nmodels:\n  other_package: {+tags: x}")
        .file("profiles.yml", "password: hunter2")
        .file("packages.yml", "packages:\n  - git: https://hunter2@example.com/tools.git")
        .file("analyses/look.sql", "select 1")
        .file("models/learn.py", "def model(dbt, session): pass")
        .file("macros/own.sql", "\n{% materialization odd, default %}{% endmaterialization %}")
        .file("models/hooked.sql", "{{ config(\n  post_hook=grant(this)\n) }}\nselect 1 as a")
        .file("models/dialect.sql", "{{ config(tags='a') }}\n\nselect \"a\",\n  a::int")
        .file(
            "models/asks.sql",
            """
            select 1 {% set names = [] %}{% do names.append(1) %}
            {% if false %}
              {{ adapter.get_columns_in_relation(this) }}
              {{ dbt_utils.star(this) }} {# {{ run_query('x') }} #}
            {% endif %}
            """)
        .file(
            "models/schema.yml",
            """
            models:
              - name: hooked
                access: public
                columns:
                  - name: a
                    tests:
                      - dbt_expectations.expect_column_to_exist
                      - unique: {config: {fail_calc: sum(a)}}
                      - not_null: {colour: red}
                      - relationships: {to: "ref('learn')", field: a}
                      - unique: {enabled: false}
              - name: learn
            exposures:
              - name: dashboard
            """);

    String notes = convert();

    assertThat(notes.lines().filter(line -> line.startsWith("  ")).map(String::strip))
        .zipSatisfy(
            List.of(
                "models/asks.sql:3: adapter.get_columns_in_relation exists only in dbt",
                "models/asks.sql:4: dbt_utils.star has no stand-in",
                "models/dialect.sql:4: Syntax error at or near ':'",
                "models/dialect.sql:3: Spark takes double quotes for text",
                "analyses/look.sql:1: an analysis",
                "dbt_project.yml:3: \"on-run-end\": Sluice runs no hooks",
                "dbt_project.yml:5: these settings apply to nothing",
                "macros/own.sql:2: the materialization odd",
                "models/hooked.sql:2: \"post_hook\": Sluice runs no hooks",
                "models/learn.py:1: a Python model",
                "models/schema.yml:3: \"access\"",
                "models/schema.yml:7: the test dbt_expectations.expect_column_to_exist of hooked",
                "models/schema.yml:8: the test unique of hooked: a check counts rows",
                "models/schema.yml:9: the test not_null of hooked: unknown argument \"colour\"",
                "models/schema.yml:10: the test relationships of hooked: it reads learn",
                "models/schema.yml:11: the test unique of hooked: it is disabled",
                "models/schema.yml:12: the entry for learn and its tests",
                "models/schema.yml:14: dashboard under \"exposures\"",
                "packages.yml:2: the package tools.git",
                "profiles.yml:1: it is never read"),
            (line, start) -> assertThat(line).startsWith(start));
    assertThat(notes).doesNotContain("hunter2");
    assertThat(out.resolve(DbtImport.NOTES))
        .content()
        .contains(notes.substring(0, notes.indexOf("Converted 0")));
  }

  @Test
  void hookThatChangesItsTableHoldsTheJob() throws IOException {
    dbt.file(
            "models/trimmed.sql",
            "{{ config(materialized='incremental', pre_hook='delete from {{ this }}') }} select 1")
        .file(
            "models/granted.sql",
            "{{ config(post_hook='grant update on {{ this }} to x', description='a ' ~ 1) }}"
                + " select 1");

    assertThat(convert()).contains("models/trimmed.sql:1: a hook changes this table's rows.");
    assertThat(out.resolve("published/trimmed.conf")).content().contains("todo =");
    assertThat(out.resolve("published/granted.conf"))
        .content()
        .contains("description = \"a 1\"")
        .doesNotContain("todo");
  }

  @Test
  void variablesKeepTheirScopeAndTheEnvironmentStaysOutside() {
    dbt.append(
            "dbt_project.yml",
            """
            vars:
              rate: 1
              code: "007"
              shop: {rate: 2.50}
              region: "{{ env_var('SLUICE_UNSET', 'north') }}"
              path: "{{ env_var('PATH') }}"
              input: "{{ ref('y') }}"
            """)
        .file("models/y.sql", "select 1 as a")
        .file(
            "models/x.sql",
            "select {{ var('rate') }}, '{{ var('code') }} {{ var('region') }}' from {{ var('input')"
                + " }} {% if target.name in ['dev', 'ci'] %}limit 1{% endif %}");

    assertThat(convert()).doesNotContain("To mend");
    assertThat(out.resolve("sluice.conf")).content().contains("vars.path = ${?PATH}");
    assertThat(sluice("plan", "--sql", "--select", "x", "--env", "ci").expect(ExitCode.OK).out())
        .contains("select 2.50, '007 north' from published.y limit 1");
  }

  @Test
  void sourcesInheritFreshnessFromTheirGroup() throws IOException {
    dbt.file("models/x.sql", "select * from {{ source('web', 'clicks') }}")
        .file(
            "models/sources.yml",
            """
            sources:
              - name: web
                schema: landing
                loaded_at_field: at
                freshness:
                  warn_after: {count: 2, period: hour}
                  error_after: {count: 1, period: day}
                tables:
                  - name: clicks
                    identifier: click-log
                    description: Every click.
                    config:
                      freshness: {warn_after: {count: 30, period: minute}, filter: not test}
                  - name: pages
                    freshness: null
                    columns:
                      - {name: id, data_tests: [{unique: {name: one_page, severity: warn}}]}
                  - {name: visits, loaded_at_field: "timestamp(day)"}
            """);

    assertThat(convert()).doesNotContain("To mend", "Not converted");
    assertThat(String.join("\n", lines("raw/web_clicks.conf")))
        .contains(
            "description = \"Every click.\"",
            "table = \"landing.`click-log`\"",
            "max-age = \"1 days\", where = \"not test\", name = \"freshness(error_after)\" }",
            "max-age = \"30 minutes\", where = \"not test\", name = \"freshness(warn_after)\","
                + " on-fail = warn");
    assertThat(lines("raw/web_pages.conf"))
        .filteredOn(line -> line.contains("check ="))
        .containsExactly("  { name = one_page, check = unique, column = id, on-fail = warn }");
    assertThat(out.resolve("raw/web_visits.conf")).content().contains("select max(timestamp(day))");
  }

  @Test
  void testsThatReadEachOthersTablesMakeNoCycle() throws IOException {
    dbt.append("dbt_project.yml", "data_tests:\n  shop:\n    +severity: warn")
        .file("models/a.sql", "select 1 as id")
        .file("models/b.sql", "select 1 as id")
        .file(
            "tests/few.sql",
            "{{ config(severity='error', error_if='>=3') }}\nselect * from {{ ref('a') }}")
        .file(
            "models/schema.yml",
            """
            models:
              - name: a
                tests:
                  - relationships: {arguments: {column_name: id, to: "ref('b')", field: id}}
              - name: b
                tests:
                  - {test_name: relationships, column_name: id, to: "ref('a')", field: id}
            """);

    assertThat(convert()).startsWith("Converted").contains("3 tests");
    assertThat(out.resolve("published/a.conf"))
        .content()
        .contains("to = \"published.b.id\", on-fail = warn");
    assertThat(out.resolve("checks/b_relationships_id.sql")).content().contains("on_fail='warn'");
    assertThat(lines("checks/few.sql").get(0)).startsWith("{{ config(tolerate=2) }} select");
    assertThat(lines("checks/few_2.sql").get(0)).startsWith("{{ config(on_fail='warn') }} select");
  }

  @Test
  void aTestsOwnMacroGivesItsDefaults() {
    dbt.file(
            "macros/tests.sql",
            """
            {% test odd(model, call) %}{{ adapter.dispatch('test_odd')(model) }}{% endtest %}
            {% macro default__test_odd(model) %}
              {{ config(severity='warn') }} select * from {{ model }}
            {% endmacro %}
            """)
        .file("models/profiles.SQL", "select 1 as id")
        .file(
            "models/profiles.yml",
            "models: [{name: profiles, tests: [shop.odd: {call: shop.f(id)}]}]");

    assertThat(convert()).startsWith("Converted 0 sources");
    assertThat(out.resolve("published/profiles.conf"))
        .content()
        .contains("{{ test_odd(model=ref('profiles'), call='shop.f(id)') }}\", on-fail = warn");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1;-2;3.0;NULL                            | bigint        |
          1;2.5;1e3                                | double        |
          1;99999999999999999999                   | decimal(38,0) |
          007;12                                   | bigint        | loses its leading zeros
          $5;12%                                   | string        | stays text
          2024-02-29                               | date          |
          2023-02-29                               | string        |
          2024-01-01 10:00:00;2024-01-01T10:00:00Z | timestamp     |
          TRUE;false                               | boolean       |
          yes;no                                   | string        |
          """)
  void aSeedsColumnGetsDbtsType(String cells, String type, @Nullable String caveat) {
    SeedColumn column = new SeedColumn();
    Arrays.stream(cells.split(";", -1))
        .filter(cell -> !SeedColumn.isNull(cell))
        .forEach(column::see);

    assertThat(column.type()).isEqualTo(type);
    assertThat(column.caveat().isPresent()).isEqualTo(caveat != null);
    column.caveat().ifPresent(text -> assertThat(text).contains(caveat));
  }

  @Test
  void aProjectThatCannotBeReadWritesNothing() {
    dbt.file("models/schema.yml", "models:\n  - name: a\n   x: 1");
    assertThat(attempt().expect(ExitCode.INVALID).err())
        .startsWith("models/schema.yml:3: this is no valid YAML");
    dbt.file("models/schema.yml", "models: !!java.io.File [x]");
    assertThat(attempt().expect(ExitCode.INVALID).err()).startsWith("models/schema.yml:1: ");
    dbt.file("models/schema.yml", "models: &all [*all]");
    assertThat(attempt().expect(ExitCode.INVALID).err()).contains("an anchor contains itself");
    dbt.delete("dbt_project.yml");
    assertThat(attempt().expect(ExitCode.INVALID).err()).contains("it has no dbt_project.yml");
    assertThat(out).doesNotExist();
  }

  @Test
  void aFolderWithAnythingInItIsRefused() {
    new TestProject(out).file("sluice.conf", "name = mine");

    assertThat(attempt().expect(ExitCode.INVALID).err()).contains("is not an empty folder");
    assertThat(out.resolve("sluice.conf")).hasContent("name = mine");
  }

  private Outcome attempt() {
    return Outcome.of("import", "dbt", dbt.path("").toString(), "--out", out.toString());
  }

  private String convert() {
    return attempt().expect(ExitCode.OK).out();
  }

  private Outcome sluice(String... words) {
    return Outcome.of(
        Stream.concat(Stream.of(words), Stream.of("-p", out.toString())).toArray(String[]::new));
  }

  private List<String> lines(String file) throws IOException {
    return Files.readAllLines(out.resolve(file));
  }
}
