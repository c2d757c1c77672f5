{{
  config(
    materialized='incremental',
    unique_key='id',
  )
}}
select id, days_late, dbt_valid_from as valid_from
from {{ ref('loan_versions') }}
where dbt_valid_to is null
{% if is_incremental() %}
  and dbt_updated_at > (select max(valid_from) from {{ this }})
{% endif %}
