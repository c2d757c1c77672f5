select
  id as loan_id, member_id, format, days_late, changed_at,
  {{ library.fine('days_late') }} as fine,
  {{ dbt_utils.generate_surrogate_key(['id', 'format']) }} as loan_key,
  {{ dbt.datediff("date '2023-12-31'", 'changed_at', 'month') }} as months,
  {{ dbt.dateadd('day', 14, dbt.date_trunc('day', 'changed_at')) }} as due
from {{ ref('library', 'loans') }}
