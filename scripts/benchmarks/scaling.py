"""How a command's time grows with the project. Each case has two sizes, and a limit for the ratio of their times."""
import json
import shutil
import statistics
from datetime import date, timedelta
from pathlib import Path
from xml.etree import ElementTree

from harness import Bench, java, sluice, write

COLUMNS = "columns = [{ name = id, type = bigint }, { name = day, type = date }, { name = shop }, { name = amount, type = int }]\n"


def add_day(project: Path, source: str, number: int, rows: int) -> None:
    day = date(2020, 1, 1) + timedelta(number)
    write(project, f"data/{source}/{day}.jsonl", "".join(
        f'{{"id":{number * rows + i},"day":"{day}","shop":"s{i % 17}","amount":{i * 31 % 997}}}\n' for i in range(rows)))


def add_staging(project: Path, name: str, checks: list[str]) -> None:
    write(project, f"raw/{name}.conf", f'path = "data/{name}"\nformat = json\n')
    write(project, f"staged/{name}.conf",
          f"from = raw.{name}\n{COLUMNS}key = [day, id]\npartition-by = [day]\nchecks = [{', '.join(checks)}]\n")


def plan(project: Path, jobs: int, repeats: int) -> list[float]:
    """Each group of five is a staging job and four templated SQL jobs, all with checks, not yet built."""
    write(project, "macros/total.sql", "{% macro total(column) %}cast(sum({{ column }}) as int){% endmacro %}")
    for group in range(jobs // 5):
        add_staging(project, f"s{group}", ["{ check = unique, columns = [day, id] }", "{ check = range, column = amount, min = 0 }"])
        add_day(project, f"s{group}", 0, 1)
        for step in range(4):
            parent = f"p{group}_{step - 1}" if step else f"s{group}"
            write(project, f"published/p{group}_{step}.sql",
                  "{{ config(partition_by=['day']) }}\nselect day, shop, {{ total('a.amount') }} as amount, count(*) as n\n"
                  f"from {{{{ ref('{parent}') }}}} a join {{{{ ref('s{group // 2}') }}}} b using (day, shop)\n"
                  f"where b.amount > {group + step} group by day, shop")
            write(project, f"published/p{group}_{step}.conf", "checks = [{ check = not-null, columns = [day] }]")
    return [sluice(project, "plan")[0] for _ in range(repeats)]


def partitions(project: Path, days: int, repeats: int) -> list[float]:
    """A day is 2,000 rows. It goes through a staging job and a daily summary, both gated."""
    add_staging(project, "sales", ["{ check = unique, columns = [day, id] }", "{ check = not-null, columns = [shop] }"])
    write(project, "published/daily.sql", "select day, shop, sum(amount) as amount from staged.sales group by day, shop")
    write(project, "published/daily.conf", "partition-by = [day]\nchecks = [{ check = unique, columns = [day, shop] }]")
    for day in range(days):
        add_day(project, "sales", day, 2000)
    sluice(project, "run")
    times = []
    for day in range(days, days + repeats):
        add_day(project, "sales", day, 2000)
        seconds, report = sluice(project, "run", "--json")
        assert all(len(job["partitions"]) == 1 for job in json.loads(report)["jobs"]), report
        times.append(seconds)
    return times


def checks(project: Path, count: int, repeats: int) -> list[float]:
    """Three million rows are staged once. Then each run has new checks to judge on them, and nothing else to do."""
    kinds = ["check = range, column = amount, max = {n}", 'check = rule, sql = "id + amount > -{n}"',
             'check = not-null, column = shop, where = "amount < {n}"', 'check = pattern, column = shop, regex = "^s[0-9]{{1,{n}}}$"',
             "check = accepted-values, column = shop, values = [" + ", ".join(f"s{i}" for i in range(17)) + ", s{n}]"]
    add_staging(project, "sales", [])
    for day in range(10):
        add_day(project, "sales", day, 300_000)
    sluice(project, "run")
    times = []
    for repeat in range(repeats):
        add_staging(project, "sales", ["{ " + kinds[i % 5].format(n=1000 + 100 * repeat + i) + " }" for i in range(count)])
        seconds, report = sluice(project, "run", "--json")
        assert len(json.loads(report)["jobs"][0]["checks"]) == count, report
        times.append(seconds)
    return times


def fixtures(project: Path, scenarios: int, repeats: int) -> list[float]:
    """With no scenario, a first run of two gated jobs on 20 rows. Otherwise the same as a scenario, in a warm process."""
    add_staging(project, "sales", ["{ check = unique, columns = [day, id] }", "{ check = not-null, columns = [shop] }"])
    write(project, "published/daily.sql", "select day, count(*) as sales from staged.sales group by day")
    write(project, "published/daily.conf", "checks = [{ check = not-null, columns = [day] }]")
    add_day(project, "sales", 0, 20)
    for number in range(scenarios):
        shutil.copytree(project / "data", project / f"fixtures/s{number}/input")
        write(project, f"fixtures/s{number}/expected/published.daily.csv", "day,sales\n2020-01-01,20\n")
    times = []
    for _ in range(repeats):
        shutil.rmtree(project / "warehouse", ignore_errors=True)
        if scenarios:
            sluice(project, "test", "--junit-xml", str(project / "report.xml"))
            times.append(statistics.median(float(case.get("time")) for case in ElementTree.parse(project / "report.xml").getroot()[1:]))
        else:
            times.append(sluice(project, "run")[0])
    return times


def age(project: Path, runs: int, repeats: int) -> list[float]:
    """Each earlier run took in one file, and the last of them 200 more for each run. Listing the files is not counted."""
    add_staging(project, "sales", ["{ check = not-null, columns = [shop] }"])
    write(project, "published/daily.sql", "select day, count(*) as sales from staged.sales group by day")
    write(project, "published/daily.conf", "partition-by = [day]")
    for day in range(runs):
        add_day(project, "waiting", day, 20)
    (project / "data/sales").mkdir()
    java("Veteran", "run", project, project / "data/waiting", project / "data/sales")
    for number in range(200 * runs):
        write(project, f"data/sales/{number // 1000}/{number}.jsonl", f'{{"id":{number},"day":"2019-12-31","shop":"s","amount":1}}\n')
    sluice(project, "run")
    times = []
    for day in range(runs, runs + repeats):
        add_day(project, "sales", day, 20)
        seconds, report = sluice(project, "run", "--json")
        assert json.loads(report)["jobs"][0]["rows"]["read"] == 20, report
        listing = float(java("Veteran", "list", project / "data/sales"))
        print(f"  after {runs} runs: {seconds:.1f} s, of which listing {listing:.1f} s", flush=True)
        times.append(seconds - listing)
    return times


def compare(name: str, bench: Bench) -> bool:
    case, small, large, limit = CASES[name]
    medians = []
    for size in (small, large):
        with bench.project() as project:
            medians.append(statistics.median(case(project, size, bench.repeats)))
    ratio = medians[1] / medians[0]
    print(f"{name:22} {small}: {medians[0]:5.1f} s   {large}: {medians[1]:5.1f} s   ratio {ratio:.2f}, at most {limit}", flush=True)
    return ratio <= limit


# Each case's two sizes, and the most that the second may take of the first one's time.
CASES = {
    "plan": (plan, 5, 500, 3.0),
    "partitions": (partitions, 30, 1000, 1.3),
    "checks": (checks, 5, 50, 2.0),
    "fixtures": (fixtures, 0, 10, 0.25),
    "age": (age, 1, 500, 2.0),
}
