"""What else a run does with a staged table of orders, beside plain Spark on the same rows in Parquet."""
import os
import shutil
import socket
import subprocess
from glob import glob
from itertools import count
from pathlib import Path

from harness import Bench, by_hand, digest, remove, require_equal, save, sluice, view, write
from orders import PLAIN, staged

COLUMNS = "order_id, customer, status, quantity, amount, day"
RAISED = COLUMNS.replace("amount", "cast(amount + if(order_id % 20 = 0, RISE, 0) as decimal(9,2)) as amount")
NAMES = (f"t{number}" for number in count())


def change(bench: Bench, project: Path, config: str, where: str, hand_written: str, columns: str) -> tuple[float, float]:
    """A job is built, and then one amount in twenty rises."""
    name = next(NAMES)
    write(project, f"published/{name}.sql", f"{{{{ config({config}) }}}}\nselect {RAISED} from staged.orders {where}".replace("RISE", "{{ var('rise') }}"))
    bench.sluice(project, "run", "--var", "rise=0", "--now", "2024-04-01T00:00:00Z")
    bench.prepare(save(f"select {COLUMNS}, timestamp '2024-04-01' as valid_from, timestamp(null) as valid_to from parquet.`{project}/by-hand`", path=project / "old"))
    theirs = by_hand(view("orders", project / "by-hand"), view("old", project / "old"),
                     f"create temp view new as select {RAISED.replace('RISE', '1')} from orders", save(hand_written, path=project / "new"))[0]
    ours = sluice(project, "run", "--var", "rise=1", "--now", "2024-04-02T00:00:00Z")[0]
    require_equal(bench.prepare(digest(columns, f"parquet.`{project}/new`")),
                  bench.sluice(project, "query", digest(columns, f"published.{name}"), "--format", "csv", "--var", "rise=1"))
    return theirs, ours


def merge(bench: Bench, project: Path) -> tuple[float, float]:
    return change(bench, project, "materialized='incremental', strategy='merge', key=['order_id']",
                  "{% if is_incremental() %}where order_id % 20 = 0{% endif %}",
                  f"with batch as (select * from new where order_id % 20 = 0) select {COLUMNS} from old left anti join batch using (order_id) union all select * from batch", COLUMNS)


def snapshot(bench: Bench, project: Path) -> tuple[float, float]:
    def version(side: str, valid_from: str, valid_to: str) -> str:
        return "struct(" + ", ".join(f"{side}.{column}" for column in COLUMNS.split(", ")) + f", {valid_from} as valid_from, {valid_to} as valid_to)"

    same = " and ".join(f"o.{column} <=> n.{column}" for column in COLUMNS.split(", "))
    now = "timestamp '2024-04-02'"
    return change(bench, project, "materialized='snapshot', key=['order_id']", "",
                  f"select v.* from (select explode(filter(array({version('o', 'o.valid_from', f'if({same}, null, {now})')},"
                  f" if({same}, null, {version('n', now, 'timestamp(null)')})), v -> v.order_id is not null)) as v"
                  " from old o full join new n on o.order_id = n.order_id)", COLUMNS + ", valid_from, valid_to")


def summary(bench: Bench, project: Path) -> tuple[float, float]:
    name, sql = next(NAMES), "select day, customer, sum(amount) as amount, count(*) as orders from {} group by day, customer"
    write(project, f"published/{name}.sql", "{{ config(partition_by=['day']) }}\n" + sql.format("staged.orders"))
    theirs = by_hand(view("orders", project / "by-hand"), save(sql.format("orders") + " distribute by day", "day", path=project / name))[0]
    ours = sluice(project, "run")[0]
    require_equal(bench.prepare(digest("day, customer, amount", f"parquet.`{project}/{name}`")), bench.query(project, digest("day, customer, amount", f"published.{name}")))
    return theirs, ours


def export(format: str, **options: str):
    def pair(bench: Bench, project: Path) -> tuple[float, float]:
        folder = project / next(NAMES)
        PLAIN.define(project, f'exports = [{{ type = files, path = "{folder}/ours", format = {format} }}]')
        theirs = by_hand(view("orders", project / "by-hand"), save("select * from orders", "day", format, path=folder / "theirs", **options))[0]
        ours = sluice(project, "run")[0]
        require_equal(*(bench.prepare(view("copy", folder / side, format, **options), digest("order_id, customer, note, day", "copy")) for side in ("theirs", "ours")))
        remove(folder)
        return theirs, ours

    return pair


def postgres(bench: Bench) -> str:
    """Starts a server that lasts as long as the bench, and returns its URL."""
    programs = Path(shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"))).parent
    folder, user = bench.enter_context(bench.project()), "postgres" if os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    if user:
        shutil.chown(folder, user)

    def call(program: str, *words: str) -> None:
        subprocess.run([programs / program, "-D", folder, *words], user=user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    call("initdb", "-U", "bench", "-A", "trust", "-E", "UTF8")
    call("pg_ctl", "-w", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "start")
    bench.callback(call, "pg_ctl", "-m", "immediate", "stop")
    return f"jdbc:postgresql://127.0.0.1:{port}/postgres?user=bench&reWriteBatchedInserts=true"


def table(name: str, url: str, dbtable: str, more: str = "") -> str:
    return f"create or replace temp view {name} using jdbc options (url '{url}', dbtable '{dbtable}', driver 'org.postgresql.Driver'{more})"


def jdbc_export(bench: Bench, project: Path) -> tuple[float, float]:
    url, names = bench.once("postgres", lambda: postgres(bench)), (next(NAMES), next(NAMES))
    PLAIN.define(project, f'exports = [{{ type = jdbc, url = "{url}", table = {names[1]} }}]')
    theirs = by_hand(view("orders", project / "by-hand"), save("select * from orders", "", "jdbc", url=url, dbtable=names[0], driver="org.postgresql.Driver"))[0]
    ours = sluice(project, "run")[0]
    require_equal(*(bench.prepare(table("copy", url, f"(select count(*), sum(hashtext(order_id || note || amount)) from {name}) t"), "select * from copy") for name in names))
    return theirs, ours


def jdbc_source(bench: Bench, orders: Path) -> tuple[float, float]:
    url, name = bench.once("postgres", lambda: postgres(bench)), next(NAMES)
    rows = bench.prepare(save(f"select * from parquet.`{orders}/data`", "", "jdbc", url=url, dbtable=name, driver="org.postgresql.Driver"),
                         f"select count(*) from parquet.`{orders}/data`")
    with bench.project() as project:
        PLAIN.define(project)
        write(project, "raw/orders.conf", f'format = jdbc\nurl = "{url}"\ntable = {name}\ncursor = order_id\n')
        source = table("raw", url, name, f", fetchsize 10000, partitionColumn 'order_id', lowerBound 0, upperBound {rows}, numPartitions 4")
        theirs, ours = by_hand(source, *PLAIN.stage_by_hand(project)[1:])[0], sluice(project, "run")[0]
        require_equal(bench.prepare(digest(PLAIN.columns, f"parquet.`{project}/by-hand`")), bench.query(project, digest(PLAIN.columns, "staged.orders")))
        return theirs, ours


CASES = {"sql-job": summary, "merge": merge, "snapshot": snapshot, "export-parquet": export("parquet"),
         "export-csv": export("csv", header="true", escape='"'), "export-jdbc": jdbc_export, "jdbc-source": jdbc_source}


def compare(name: str, bench: Bench) -> bool:
    return bench.race(name, PLAIN.rows, lambda rows: CASES[name](bench, staged(bench, rows)))
