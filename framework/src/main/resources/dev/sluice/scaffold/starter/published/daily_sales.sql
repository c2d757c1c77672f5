-- A run rebuilds only the days whose orders have changed.
{{ config(partition_by=['order_date']) }}
select order_date, count(*) as orders, sum(amount) as sales
from staged.orders
where status <> 'cancelled'
group by order_date
