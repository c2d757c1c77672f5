{# Stand-ins in Spark SQL for the common macros and generic tests of dbt_utils. #}

{% macro generate_surrogate_key(field_list) -%}
{% if var('surrogate_key_treat_nulls_as_empty_strings', false) -%}
md5(concat_ws('-'{% for field in field_list %}, coalesce(cast({{ field }} as string), ''){% endfor %}))
{%- else -%}
{{ sluice.generate_surrogate_key(field_list) }}
{%- endif %}
{%- endmacro %}

{% macro deduplicate(relation, partition_by, order_by) -%}
{{ sluice.deduplicate(relation, partition_by, order_by) }}
{%- endmacro %}

{# The end is not included. #}
{% macro date_spine(datepart, start_date, end_date) -%}
select timestampadd({{ datepart }}, step, first_time) as date_{{ datepart }}
from (select cast({{ start_date }} as timestamp) as first_time, cast({{ end_date }} as timestamp) as end_time)
lateral view explode(sequence(0, greatest(0, timestampdiff({{ datepart }}, first_time, end_time)))) as step
where step < timestampdiff({{ datepart }}, date_trunc('{{ datepart }}', first_time), date_trunc('{{ datepart }}', end_time))
{%- endmacro %}

{% macro group_by(n) %}group by {{ range(1, n + 1) | join(', ') }}{% endmacro %}
{% macro safe_divide(numerator, denominator) %}({{ numerator }}) / nullif({{ denominator }}, 0){% endmacro %}

{% macro test_expression_is_true(model, expression, column_name='') -%}
select * from {{ model }} where not ({{ column_name }} {{ expression }})
{%- endmacro %}

{% macro test_accepted_range(model, column_name, min_value=none, max_value=none, inclusive=true) -%}
select * from {{ model }} where false
{%- if min_value is not none %} or {{ column_name }} {{ '<' if inclusive else '<=' }} {{ min_value }}{% endif %}
{%- if max_value is not none %} or {{ column_name }} {{ '>' if inclusive else '>=' }} {{ max_value }}{% endif %}
{%- endmacro %}

{% macro test_unique_combination_of_columns(model, combination_of_columns) -%}
select {{ combination_of_columns | join(', ') }} from {{ model }}
group by {{ combination_of_columns | join(', ') }} having count(*) > 1
{%- endmacro %}

{% macro test_not_accepted_values(model, column_name, values, quote=true) -%}
{%- set mark = "'" if quote else "" -%}
select distinct {{ column_name }} as value from {{ model }}
where ({{ column_name }}) in ({{ mark }}{{ values | join(mark ~ ', ' ~ mark) }}{{ mark }})
{%- endmacro %}

{% macro test_not_empty_string(model, column_name, trim_whitespace=true) -%}
select * from {{ model }} where {{ 'trim' if trim_whitespace else '' }}({{ column_name }}) = ''
{%- endmacro %}

{% macro test_not_null_proportion(model, column_name, at_least, at_most=1) -%}
select count({{ column_name }}) / nullif(count(*), 0) as share from {{ model }}
having share not between {{ at_least }} and {{ at_most }}
{%- endmacro %}

{% macro test_at_least_one(model, column_name) -%}
select count({{ column_name }}) as filled from {{ model }} having filled = 0
{%- endmacro %}

{% macro test_not_constant(model, column_name) -%}
select count(distinct {{ column_name }}) as different from {{ model }} having different = 1
{%- endmacro %}

{% macro test_recency(model, field, datepart, interval) -%}
select max({{ field }}) as newest from {{ model }}
having newest is null or newest < timestampadd({{ datepart }}, -({{ interval }}), current_timestamp())
{%- endmacro %}

{% macro test_equal_rowcount(model, compare_model) -%}
select * from (select count(*) as own from {{ model }}), (select count(*) as other from {{ compare_model }})
where own != other
{%- endmacro %}

{% macro test_fewer_rows_than(model, compare_model) -%}
select * from (select count(*) as own from {{ model }}), (select count(*) as other from {{ compare_model }})
where own >= other
{%- endmacro %}

{% macro test_relationships_where(model, column_name, to, field, from_condition='true', to_condition='true') -%}
select value from (select {{ column_name }} as value from {{ model }} where {{ from_condition }})
left anti join (select {{ field }} as known from {{ to }} where {{ to_condition }}) on value = known
where value is not null
{%- endmacro %}
