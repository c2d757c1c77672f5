{# Stand-ins in Spark SQL for dbt's cross-database macros and its four generic tests. #}

{% macro type_string() %}string{% endmacro %}
{% macro type_int() %}int{% endmacro %}
{% macro type_bigint() %}bigint{% endmacro %}
{% macro type_float() %}float{% endmacro %}
{% macro type_numeric() %}decimal(28, 6){% endmacro %}
{% macro type_boolean() %}boolean{% endmacro %}
{% macro type_timestamp() %}timestamp{% endmacro %}

{% macro current_timestamp() %}current_timestamp(){% endmacro %}
{% macro date_trunc(datepart, date) %}date_trunc('{{ datepart }}', {{ date }}){% endmacro %}

{% macro dateadd(datepart, interval, from_date_or_timestamp) -%}
timestampadd({{ datepart }}, {{ interval }}, cast({{ from_date_or_timestamp }} as timestamp))
{%- endmacro %}

{# It counts the boundaries between the two times, not the whole periods. #}
{% macro datediff(first_date, second_date, datepart) -%}
timestampdiff({{ datepart }}, date_trunc('{{ datepart }}', {{ first_date }}), date_trunc('{{ datepart }}', {{ second_date }}))
{%- endmacro %}

{% macro cast(field, type) %}cast({{ field }} as {{ type }}){% endmacro %}
{% macro safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro concat(fields) %}concat({{ fields | join(', ') }}){% endmacro %}
{% macro hash(field) %}md5(cast({{ field }} as string)){% endmacro %}
{% macro length(expression) %}length({{ expression }}){% endmacro %}
{% macro replace(field, old_chars, new_chars) %}replace({{ field }}, {{ old_chars }}, {{ new_chars }}){% endmacro %}
{% macro any_value(expression) %}any_value({{ expression }}){% endmacro %}
{% macro bool_or(expression) %}bool_or({{ expression }}){% endmacro %}
{% macro string_literal(value) %}'{{ value }}'{% endmacro %}

{% macro test_not_null(model, column_name) -%}
select * from {{ model }} where ({{ column_name }}) is null
{%- endmacro %}

{% macro test_unique(model, column_name) -%}
select value, count(*) as copies from (select {{ column_name }} as value from {{ model }})
where value is not null group by value having copies > 1
{%- endmacro %}

{% macro test_accepted_values(model, column_name, values, quote=true) -%}
{%- set mark = "'" if quote else "" -%}
select distinct {{ column_name }} as value from {{ model }}
where ({{ column_name }}) not in ({{ mark }}{{ values | join(mark ~ ', ' ~ mark) }}{{ mark }})
{%- endmacro %}

{% macro test_relationships(model, column_name, to, field) -%}
select value from (select {{ column_name }} as value from {{ model }})
left anti join (select {{ field }} as known from {{ to }}) on value = known
where value is not null
{%- endmacro %}
