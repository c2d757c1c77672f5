select * from ({{ dbt_utils.date_spine('month', "'2024-01-01'", "'2024-03-01'") }})
