"""Staging jobs on many shapes of data. The hand-written job has no gate, and counts no rows."""
from dataclasses import replace
from pathlib import Path

from harness import Bench, Step, by_hand, digest, require_equal, save, sluice, view
from orders import Orders

CASES = {
    **{format: Orders(format=format) for format in ("json", "csv", "parquet", "orc", "avro", "text")},
    "xml": Orders(1_000_000, "xml"),
    "parquet-payload": Orders(format="parquet", payload=True),
    "200-columns": Orders(200_000, more_columns=190),
    "deep-nesting": Orders(1_000_000, depth=12),
    "50-kb-payloads": Orders(15_000, payload=True, unread_items=1300),
    "no-duplicates": Orders(key="id"),
    "72-copies": Orders(key="id % (ROWS div 72)", days=3, files=72),
    "hot-key": Orders(key="if(id % 2 = 0, 0, id)"),
    "one-partition": Orders(days=1),
    "3000-partitions": Orders(600_000, days=3000),
    "20000-files": Orders(400_000, files=20_000),
    "one-gzip": Orders(files=1, compression="gzip"),
    "rejects": Orders(bad_rows=True),
    "moving-keys": Orders(6_000_000, "parquet", key="id", days=100, key_has_day=False),
}


def move_orders(bench: Bench, project: Path, orders: Orders) -> list[Step]:
    """Adds a load that moves some orders of two days to another, and returns the steps that take it in by hand."""
    columns = orders.columns.replace("ordered_at", "timestamp '2024-03-01' as ordered_at").replace("loaded_at, day", "loaded_at + interval 1 year as loaded_at")
    bench.prepare(save(f"select /*+ coalesce(1) */ {columns} from parquet.`{project}/by-hand` where day in ('2024-03-05', '2024-03-06') and order_id % 2 = 0",
                       path=project / "data/later"))
    touched = f"(select {orders.columns} from stored where day in (select day from days) union all select * from typed)"
    return [*orders.read_by_hand(project / "data/later"), view("stored", project / "by-hand"),
            "cache table days as select day from typed union select day from stored left semi join typed using (order_id)",
            save(orders.latest(touched), "day", path=project / "by-hand")]


def compare(name: str, bench: Bench) -> bool:
    shape = CASES[name]

    def pair(rows: int) -> tuple[float, float]:
        orders = replace(shape, days=min(shape.days, max(20, rows // 100)))
        with bench.project() as project:
            orders.generate(bench, project / "data", rows)
            orders.define(project)
            steps = orders.stage_by_hand(project)
            if not orders.key_has_day:
                bench.sluice(project, "run")
                bench.prepare("drop view if exists typed", *steps)
                steps = move_orders(bench, project, orders)
            theirs, ours = by_hand(*steps)[0], sluice(project, "run")[0]
            require_equal(bench.prepare(digest(orders.columns, f"parquet.`{project}/by-hand`")),
                          bench.query(project, digest(orders.columns, "staged.orders")))
            return theirs, ours

    return bench.race(name, shape.rows, pair)
