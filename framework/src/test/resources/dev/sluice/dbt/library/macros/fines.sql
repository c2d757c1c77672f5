{% macro fine(days) %}{{ return(adapter.dispatch('fine', 'library')(days)) }}{% endmacro %}
{% macro default__fine(days) %}{{ days }} * {{ var('daily_fine') }}{% endmacro %}
{% macro postgres__fine(days) %}{{ days }}::int{% endmacro %}
