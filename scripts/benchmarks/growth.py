"""Stages 8.7 million JSON payloads, ten times as many, and then one more day on top of each, with the default heap."""
import json
import os
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from harness import Bench, sluice, write
from orders import Orders

CASES = {"tenfold": Orders(8_700_000, payload=True, key="id div 3", days=30, files=30)}
LIMIT = 1.3


def stages(log: Path) -> None:
    """From Spark's event log: how each stage's time is shared out, and what it sends to the driver."""
    tasks = defaultdict(list)
    for event in map(json.loads, log.open()):
        if event["Event"] == "SparkListenerTaskEnd":
            tasks[event["Stage ID"]].append((event["Task Metrics"]["Executor Run Time"] / 1000, event["Task Metrics"]["Result Size"]))
    for stage, own in sorted(tasks.items()):
        seconds = [time for time, _ in own]
        print(f"  stage {stage:2}: {len(own):4} tasks, {sum(seconds):6.1f} s, longest {max(seconds):5.1f} s,"
              f" {sum(size for _, size in own) / 1000:7.0f} kB to the driver")


def compare(name: str, bench: Bench) -> bool:
    """The same files, linked into the folders of ten shops, are ten times the keys at no cost in disk space."""
    orders, times = CASES[name], []
    with bench.project() as raw:
        orders.generate(bench, raw / "first", orders.rows)
        replace(orders, days=1, files=1).generate(bench, raw / "later", 300_000)
        for file in (raw / "later").glob("part-*"):
            file.write_text(file.read_text().replace("2024-03-01T", "2024-05-01T"))
        for shops in (1, 10):
            with bench.project() as project:
                orders.define(project, "columns += { name = shop, type = int }\nkey += shop\nsurrogate-key = order_key\n"
                                       "checks = [{ check = unique, column = order_key }, { check = range, column = amount, min = 0 }]")
                write(project, "published/daily.sql", "{{ config(partition_by=['day']) }} select day, status, sum(amount) as amount from staged.orders group by day, status")
                write(project, "sluice.conf", f'spark {{ spark.eventLog.enabled = true, spark.eventLog.dir = "{project}/events" }}')
                (project / "events").mkdir()
                for shop in range(shops):
                    shutil.copytree(raw / "first", project / f"data/shop={shop}", copy_function=os.link)
                full, report = sluice(project, "run", "--json")
                assert json.loads(report)["jobs"][0]["rows"]["written"] == shops * orders.rows // 3, report
                (log,) = (project / "events").glob("local*")
                shutil.copytree(raw / "later", project / "data/shop=0/later", copy_function=os.link)
                times.append((full / shops, sluice(project, "run")[0]))
                print(f"{shops * orders.rows:,} rows: {full:.1f} s; one more day: {times[-1][1]:.1f} s", flush=True)
                stages(log)
    per_row, increment = (large / small for small, large in zip(*times))
    print(f"{name:22} time per row {per_row:.2f}, increment {increment:.2f}, each at most {LIMIT}", flush=True)
    return max(per_row, increment) <= LIMIT
