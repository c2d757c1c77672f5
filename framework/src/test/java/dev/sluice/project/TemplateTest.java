package dev.sluice.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ProjectTestBase;
import dev.sluice.cli.ExitCode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest extends ProjectTestBase {
  @Test
  void functionsLoopsAndMacrosRender() {
    project
        .file(
            "sluice.conf",
            "vars { names = [a, b], rate = 1.50, code = 007, braces = \"{{ 1 }}\" }\n"
                + "environments.dev {}")
        .file("macros/deep/twice.sql", "{% macro twice(x, by=2) %}{{ x }} * {{ by }}{% endmacro %}")
        .file("raw/s.conf", "path = data\nformat = json")
        .file("staged/t.sql", "select 1");

    assertThat(
            render(
                "{% for n in var('names') %}{{ twice(n, by=3) }}{{ ', ' if not loop.last }}{%"
                    + " endfor %}"))
        .isEqualTo("a * 3, b * 3");
    assertThat(
            render(
                "{{ ref('t') }} {{ ref('staged.t') }} {{ source('s') }} {{ this }} {{"
                    + " is_incremental() }}"))
        .isEqualTo("staged.t staged.t raw.s published.x false");
    assertThat(
            render(
                "{{ run_date }} {{ env }} {{ var('rate') }} {{ var('code') }} {{ var('braces') }}"
                    + " {{ var('no', 4) }}",
                "--env",
                "dev",
                "--date",
                "2024-03-01"))
        .isEqualTo("2024-03-01 dev 1.50 007 {{ 1 }} 4");
    assertThat(
            render(
                "{% set y = none %}{{ 'ok' if y is none and z is not defined }} {{ w | default(5)"
                    + " }} {{ range(1500) | length }}"))
        .isEqualTo("ok 5 1500");
  }

  @Test
  void pythonsHabitsWork() {
    project.file("sluice.conf", "vars.sizes { b = 2, a = 1 }");

    assertThat(
            render(
                "{{ 'x_{}_{}'.format('a', 1) }} {{ 'a.b'.split('.')[1].upper() }} {{ ',"
                    + " '.join(['a', 'b',]) }} {{ 'ab'.startswith('a') }} {{ ',)' }}"))
        .isEqualTo("x_a_1 B a, b true ,)");
    assertThat(
            render(
                "{% for x in [1, 2, 3] if x != 3 %}{{ x }}{{ '+' if not loop.last }}{% endfor %}"))
        .isEqualTo("1+2");
    assertThat(
            render(
                "{{ config(tags=['a',],) }}{% for k, v in var('sizes').items() if v > 1 %}{{ k }}{%"
                    + " endfor %} {{ var('sizes').c | default(0) }}"))
        .isEqualTo("b 0");
    assertThat(
            render(
                "{% macro m(a, b, c) %}{{ a }} {{ b }} {{ c }}{% endmacro %}"
                    + "{{ m(c='x' ~ 1 ~ 'y', b=1 + 2, a='no' if 1 == 2 else 'yes') }}"))
        .isEqualTo("yes 3 x1y");
    assertThat(render("{{ pivot('k', [none]) }}")).contains("k <=> null then");
  }

  @Test
  void dbtsHabitsWork() {
    project
        .file("sluice.conf", "vars { \"a:b\" = 1, nothing = null }\nenvironments.prod {}")
        .file("raw/web_shop_orders.conf", "path = data\nformat = json")
        .file(
            "macros/m.sql",
            """
            {% macro first_big(items, limit=(1 + 1), glue=', ') %}
              {% for item in items %}
                {% if item > limit %}{{ return([item, glue]) }}{% endif %}
              {% endfor %}
              {% do return(first_big([9])) %}{{ never }}
            {% endmacro %}
            """);

    assertThat(render("{{ first_big([1, 3, 4]) | join }}{{ first_big([])[0] + 1 }}"))
        .isEqualTo("3, 10");
    assertThat(
            render(
                "{% for a, b in zip([1, 2], ['x', 'y', 'z']) %}{{ a }}{{ b }}{% else %}no{% endfor"
                    + " %} {% for a in [1] if a > 1 %}{{ a }}{% else %}none{% endfor %}"))
        .isEqualTo("1x2y none");
    assertThat(
            render(
                "{{ '%s_%03d %.1f%%' % ('a', 7, 2.5) }} {{ '%(k)s' % {'k': 'v'} }} {{ '$%s' % 'b' |"
                    + " upper }} {{ 7 % 4 }}{{ log('seen', info=true) }}"))
        .isEqualTo("a_007 2.5% v $B 3");
    assertThat(
            render(
                "{{ this.schema }} {{ this.name }} {{ source('web-shop', 'orders') }} {{"
                    + " source('raw', 'web_shop_orders').identifier }} {{ target.name }}",
                "--env",
                "prod"))
        .isEqualTo("published x raw.web_shop_orders web_shop_orders prod");
    assertThat(
            render(
                "{{ var('a:b', 2) }} {{ var('nothing', 2) is none }} {{ env_var('SLUICE_UNSET',"
                    + " 'd') }} {{ env_var('PATH') }}"))
        .isEqualTo("1 true d " + System.getenv("PATH"));
  }

  @Test
  void filesShareMacrosAndNothingElse() {
    project
        .file("macros/a.sql", "{% macro a() %}1{% endmacro %}")
        .file("macros/b.sql", "{% macro b() %}{{ a() }}2{% endmacro %}")
        .file("staged/early.sql", "{% set mine = 1 %}select {{ mine }}");

    assertThat(render("{{ b() }} {{ mine is defined }}")).isEqualTo("12 false");
    assertThat(
            render(
                "{% macro m(x, y=x ~ env, z=none) %}{{ y }} {{ z is none }}{% endmacro %}{% set z ="
                    + " 1 %}{{ m('x') }}"))
        .isEqualTo("x true");
    assertThat(project.file("macros/c.sql", "{% macro a() %}{% endmacro %}").sluice("plan").err())
        .contains("macros/c.sql: the macro a is already defined in macros/a.sql.");
  }

  @Test
  void packagesComeFromFoldersAndJarsAndTheProjectOverridesThem() {
    project
        .file("sluice.conf", "macro-paths = [\"vendor/shared\", \"tools-1.2.jar\"]")
        .file("vendor/shared/a.sql", "{% macro a() %}shared{% endmacro %}")
        .zip("tools-1.2.jar", "macros/b.sql", "{% macro b() %}jar{% endmacro %}".getBytes(UTF_8))
        .file("macros/a.sql", "{% macro a() %}own{% endmacro %}");

    assertThat(render("{{ a() }} {{ shared.a() }} {{ b() }} {{ tools.b() }}"))
        .isEqualTo("own shared jar jar");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
              {{ run_dat }}                          | x.sql:3: unknown variable "run_dat". Did you mean "run_date"?
              {% if missing %}{% endif %}            | x.sql:3: unknown variable "missing"
              {{ var('absent') }}                    | x.sql:3: unknown variable "absent"
              {{ {'a': 1}.b }}                       | x.sql:3:
              {{ ref('y2') }}                        | x.sql:3: unknown job "y2". Did you mean "y"?
              {{ ref('y') }}                         | x.sql:3: two jobs are named "y"
              {{ brokn() }}                          | x.sql:3: unknown macro "brokn". Did you mean "broken"?
              {{ broken() }}                         | x.sql:3: unknown variable "inside". Expected
              {{ broken() }}                         | That is in macros/m.sql:2.
              {{ 'a' ~ {'b': 1}.c }}                 | x.sql:3: unknown key "c"
          {{ 'a'.getClass() }}                   | x.sql:3: unknown method of text
          {{ date_spine(1, 2, evry=3) }}         | x.sql:3: unknown argument "evry"
          {{ exceptions.raise_compiler_error('no') }} | x.sql:3: no
          {{ return(1) }}                        | x.sql:3: return() ends a macro
          {{ '%s %s' % 1 }}                      | x.sql:3: '%s %s' cannot format these values
          {{ sluice.pivt() }}                    | x.sql:3: unknown macro "pivt". Did you mean "pivot"?
          {{ ref('y', v=2) }}                    | x.sql:3: ref() takes a job's name alone
          {{ env_var('SLUICE_UNSET') }}          | x.sql:3: the environment variable SLUICE_UNSET is not set
          {{ env_var('DBT_ENV_SECRET_A', 1) }}   | x.sql:3: DBT_ENV_SECRET_A is a secret
          {{ target.schema }}                    | x.sql:3: unknown key "schema"
          {{ 1 + }}                              | x.sql:3: the expression '1 +' cannot be parsed
              {% if true %}                          | x.sql:3: Missing end tag
              {% include 'other.sql' %}              | x.sql:3: a template cannot load other.sql
              {{ config(partiton_by='a') }} 1 as a   | x.sql:3: unknown key "partiton-by"
              * from {{ this }}                      | x.sql:3: published.x reads itself
          """)
  void mistakesPointAtTheirLine(String text, String message) {
    project
        .file("macros/m.sql", "{% macro broken() %}\n{{ inside }}{% endmacro %}")
        .file("staged/y.sql", "select 1 as a")
        .file("published/y.sql", "select 1 as a")
        .file("published/x.sql", "{# a\ncomment #} select\n" + text);

    assertThat(project.sluice("plan").expect(ExitCode.INVALID).err()).contains(message);
  }

  @Test
  void sqlErrorsPointAtTheTemplateNotAtTheRenderedText() {
    project
        .file("macros/m.sql", "{% macro tall(name) %}(\n\n\n{{ name }}\n){% endmacro %}")
        .file(
            "published/x.sql",
            "{{ config(\n"
                + "  tags=['a']\n"
                + ") }}\n"
                + "select\n"
                + "{% for i in range(5) %}\n"
                + "  {{ tall(i) }} as c{{ i }},\n"
                + "{% endfor %}\n"
                + "  nowhere")
        .file(
            "published/y.sql",
            "{% set a %}\n1\n{% endset %}\nselect\n  {{ a }} as a,\n  {{ tall('lost') }}");

    assertThat(project.sluice("plan").expect(ExitCode.INVALID).err())
        .contains("published/x.sql:8: ", "published/y.sql:6: ");
  }

  @Test
  void builtInMacrosGiveTheRightRows() {
    project
        .file("sluice.conf", "vars.kinds = [\"men's\", \"a\\\\`b\"]")
        .file(
            "staged/t.sql",
            "select * from values (1, 'men\\'s', 1), (1, 'a\\\\`b', 2), (2, null, 3) as t(id, kind,"
                + " n)")
        .file("staged/u.sql", "select 'x' as more, 9 as id")
        .file(
            "published/keys.sql",
            "select {{ surrogate_key([literal('a-b'), \"'c'\"]) }} as a, {{"
                + " generate_surrogate_key(['id', 'kind']) }} as b from staged.t where id = 2")
        .file("published/latest.sql", "{{ deduplicate(ref('t'), 'id', 'n desc') }}")
        .file(
            "published/wide.sql",
            "select {{ pivot('kind', var('kinds'), then_value='n') }} from staged.t")
        .file("published/rest.sql", "select {{ star_except(['KIND', 'n']) }} from staged.t")
        .file("published/spine.sql", "{{ date_spine(\"'2024-02-28'\", \"'2024-03-01'\") }}")
        .file("published/both.sql", "{{ union_by_name([ref('u'), ref('latest')]) }}")
        .run();

    assertThat(
            project.query(
                "select a, b = md5('2-_dbt_utils_surrogate_key_null_') from published.keys"))
        .containsExactly("ad34f127e2c977809e798799e8ca86bd,true");
    assertThat(project.query("select `men's`, `a\\``b` from published.wide"))
        .containsExactly("1,2");
    assertThat(project.query("select * from published.rest"))
        .containsExactlyInAnyOrder("1", "1", "2");
    assertThat(project.query("select day from published.spine"))
        .containsExactlyInAnyOrder("2024-02-28", "2024-02-29", "2024-03-01");
    assertThat(project.query("select * from published.both"))
        .containsExactlyInAnyOrder("x,9,,", ",1,a\\`b,2", ",2,,3");
    assertThat(
            project
                .file("published/rest.sql", "select {{ star_except(['kinds']) }} from staged.t")
                .sluice("plan")
                .err())
        .contains("rest.sql:1: ", "`kinds` cannot be resolved");
  }

  @Test
  void configTakesChecksWithUnderscores() {
    project.file(
        "published/x.sql",
        "{{ config(checks=[{'check': 'not-null', 'column': 'a', 'on_fail': 'warn'}]) }} select"
            + " int(null) as a");

    assertThat(project.run().check("published.x", "not-null(a)")).isEqualTo("warn 1");
    assertThat(project.file("published/x.conf", "checks = []").sluice("plan").err())
        .contains("both in config() and in the .conf");
  }

  private String render(String template, String... options) {
    return project
        .file("published/x.sql", template)
        .sluice(
            Stream.concat(Stream.of("plan", "--sql", "--select", "published.x"), Stream.of(options))
                .toArray(String[]::new))
        .expect(ExitCode.OK)
        .out()
        .replace("-- published.x", "")
        .strip();
  }
}
