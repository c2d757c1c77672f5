"""`sluice check` with one check, beside one query in plain Spark that counts the offenders."""
import json

from harness import Bench, by_hand, sluice, view
from orders import PLAIN, staged

CASES = {
    "not-null": ("columns = [customer, note]", "select count_if(customer is null or note is null) from orders"),
    "accepted-values": ("column = status, values = [placed, shipped, delivered, returned]",
                        "select count_if(status not in ('placed', 'shipped', 'delivered', 'returned')) from orders"),
    "range": ("column = amount, min = 0, max = 1000", "select count_if(amount not between 0 and 1000) from orders"),
    "pattern": ('column = customer, regex = "^C[0-9]{6}$"', "select count_if(customer not rlike '^C[0-9]{6}$') from orders"),
    "rule": ('sql = "amount * quantity < 20000"', "select count_if(amount * quantity >= 20000) from orders"),
    "unique": ("column = order_id", "select count(*) - count(distinct order_id) from orders"),
    "references": ("column = quantity, to = staged.orders.order_id",
                   "select count(*) from orders a left anti join orders b on a.quantity = b.order_id"),
    "row-count": ("min = 1", "select int(count(*) < 1) from orders"),
    "freshness": ("column = loaded_at, max-age = 9999w", "select int(max(loaded_at) < now() - interval 9999 weeks) from orders"),
    "no-gaps": ("column = ordered_at, every = hour",
                "select (max(hour) - min(hour) + 1) - count(distinct hour) from (select unix_seconds(ordered_at) div 3600 as hour from orders)"),
    "reconcile": ('sql = "sum(amount)", to = raw.orders', "select int((select sum(amount) from orders) != (select sum(amount) from raw))"),
    "query": ('sql = "select customer from staged.orders group by customer having sum(quantity) > 1000"',
              "select count(*) from (select customer from orders group by customer having sum(quantity) > 1000)"),
    "metric": ("analyzer = standard-deviation, column = amount, max = 1000", "select int(stddev_pop(amount) > 1000) from orders"),
    "anomaly": ('metric = "sum(amount)", strategy = rate-of-change, max-decrease = "30%"',
                "select count_if(total < 0.7 * earlier) from (select sum(amount) as total, lag(sum(amount)) over (order by day) as earlier from orders group by day)"),
}


def compare(name: str, bench: Bench) -> bool:
    keys, sql = CASES[name]

    def pair(rows: int) -> tuple[float, float]:
        project = staged(bench, rows)
        PLAIN.define(project, f"checks = [{{ check = {name}, {keys} }}]")
        theirs, offenders = by_hand(view("orders", project / "by-hand"), *([view("raw", project / "data")] if "from raw" in sql else []), sql)
        ours, report = sluice(project, "check", "--json")
        (result,) = [check for job in json.loads(report)["jobs"] for check in job["checks"] if check["name"].startswith(name)]
        assert (result["status"], offenders) == ("pass", "0"), (report, offenders)
        return theirs, ours

    return bench.race(name, PLAIN.rows, pair)
