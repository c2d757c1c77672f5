"""Commands on a built project of 100 small jobs, against one of 5; `query` and `maintain` on a table of orders."""
import shutil
from dataclasses import replace
from pathlib import Path

from harness import Bench, Step, by_hand, require_equal, save, sluice, view, write
from orders import PLAIN, staged
from scaling import add_day, add_staging

SUMMARY = "select day, shop, sum(amount) + {step} as amount from {parent} group by day, shop"


def define(project: Path, groups: int) -> list[Step]:
    """Each group is a staging job of 200 rows and four SQL jobs, each with a check. Returns the same by hand."""
    steps: list[Step] = []
    for group in range(groups):
        add_staging(project, f"s{group}", ["{ check = not-null, column = shop }"])
        add_day(project, f"s{group}", 0, 200)
        steps += [view("raw", project / f"data/s{group}", "json", "id bigint, day date, shop string, amount int"),
                  save("select id, day, shop, amount from (select *, row_number() over (partition by day, id order by id) as place from raw) where place = 1",
                       "day", path=project / f"by-hand/s{group}")]
        parent = f"s{group}"
        for step in range(5):
            steps += [view(parent, project / f"by-hand/{parent}"), f"select count_if(shop is null) from {parent}"]
            if step < 4:
                name = f"p{group}_{step}"
                write(project, f"published/{name}.sql", SUMMARY.format(step=step, parent=f"{{{{ ref('{parent}') }}}}"))
                write(project, f"published/{name}.conf", "checks = [{ check = not-null, column = shop }]")
                steps.append(save(SUMMARY.format(step=step, parent=parent), path=project / f"by-hand/{name}"))
                parent = name
    shutil.copytree(project / "data", project / "fixtures/all/input")
    write(project, "fixtures/all/expected/published.p0_3.csv", "shop\n" + "".join(f"s{shop}\n" for shop in range(17)))
    return steps


def first_run(bench: Bench, groups: int) -> tuple[float, float]:
    project = bench.enter_context(bench.project())
    theirs, ours = by_hand(*define(project, groups))[0], sluice(project, "run")[0]
    total = "select count(*), sum(amount) from "
    require_equal(bench.prepare(f"{total} parquet.`{project}/by-hand/p0_3`"), bench.query(project, total + "published.p0_3"))
    bench.shared["jobs", groups] = project
    return theirs, ours


def on_jobs(*words: str):
    def pair(bench: Bench, groups: int) -> tuple[None, float]:
        def build() -> Path:
            project = bench.enter_context(bench.project())
            define(project, groups)
            bench.sluice(project, "run")
            return project

        project = bench.once(("jobs", groups), build)
        return None, sluice(project, *(word.replace("PROJECT", str(project)) for word in words))[0]

    return pair


def query(bench: Bench, rows: int) -> tuple[float, float]:
    project, sql = staged(bench, rows), "select status, sum(amount), count(distinct customer) from {} group by status order by status limit 1"
    theirs, expected = by_hand(view("orders", project / "by-hand"), sql.format("orders"))
    ours, found = sluice(project, "query", sql.format("staged.orders"), "--format", "csv")
    require_equal(expected, found.split()[-1])
    return theirs, ours


def compaction(bench: Bench, rows: int) -> tuple[float, float]:
    """Six loads were appended to the same twenty days."""
    with bench.project() as project:
        PLAIN.define(project, "key = null\norder-by = null")
        for load in range(6):
            replace(PLAIN, files=1).generate(bench, project / f"data/{load}", rows // 6, load * rows)
            bench.sluice(project, "run")
        bench.prepare(save(f"select *, to_date(ordered_at) as day from parquet.`{project}/data/*`", "day", path=project / "by-hand"))
        theirs = by_hand(view("orders", project / "by-hand"), save("select * from orders distribute by day", "day", path=project / "compact"))[0]
        ours, report = sluice(project, "maintain")
        assert "compacted" in report, report
        return theirs, ours


# Each case, and its size when large.
CASES = {
    "run": (first_run, 20), "run-unchanged": (on_jobs("run"), 20), "plan": (on_jobs("plan"), 20), "test": (on_jobs("test"), 20),
    "check": (on_jobs("check"), 20), "docs": (on_jobs("docs", "--out", "PROJECT/site"), 20), "history": (on_jobs("history"), 20),
    "maintain": (on_jobs("maintain"), 20), "compaction": (compaction, PLAIN.rows), "query": (query, PLAIN.rows),
}


def compare(name: str, bench: Bench) -> bool:
    case, size = CASES[name]
    return bench.race(name, size, lambda scaled: case(bench, scaled))
