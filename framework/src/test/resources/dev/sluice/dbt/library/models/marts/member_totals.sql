{{ config(alias='totals') }}
select
  members.id as member_id,
  {% for format in var('formats') %}
  count_if(format = '{{ format }}') as {{ format }}_loans,
  {% endfor %}
  sum(fine) as fines
from {{ ref('members') }}
left join {{ ref('stg_loans') }} on members.id = member_id
group by 1
