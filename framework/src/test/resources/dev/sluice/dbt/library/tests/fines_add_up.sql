select * from (select sum(fines) as total from {{ ref('member_totals') }})
where total != (select sum(fine) from {{ ref('stg_loans') }})
