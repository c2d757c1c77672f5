{% test at_most(model, column_name, most) %}
{{ config(severity='warn') }}
select * from {{ model }} where {{ column_name }} > {{ most }}
{% endtest %}
