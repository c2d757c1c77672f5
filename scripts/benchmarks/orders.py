"""The benchmarks' data: loads of orders in many shapes, and the job that stages them, in Sluice and by hand."""
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from harness import Bench, Step, remove, save, view, write

ORDER = [
    ("order_id", "bigint", "k"),
    ("ordered_at", "timestamp", "timestamp_seconds(1709251200 + pmod(xxhash64(k), 86400L * DAYS))"),
    ("customer", "string", "concat('C', pmod(xxhash64(k, 1), 900000) + 100000)"),
    ("status", "string", "array('Placed', 'Shipped', 'Delivered', 'Returned')[pmod(hash(id), 4)]"),
    ("quantity", "int", "1 + pmod(hash(k), 12)"),
    ("amount", "decimal(9,2)", "cast(pmod(hash(id, 2), 100000) / 100 as decimal(9,2))"),
    ("gift", "boolean", "pmod(hash(id, 3), 9) = 0"),
    ("note", "string", "array('none', 'leave at the door', 'ring twice, then wait', '6\" box', 'Größe M')[pmod(hash(id, 4), 5)]"),
]
MEASURES = [("int", "pmod(hash(id, {0}), 1000)"), ("string", "concat('v', pmod(hash(id, {0}), 50))"),
            ("double", "pmod(hash(id, {0}), 100000) / 100"), ("boolean", "hash(id, {0}) > 0")]
WRITING = {"csv": {"header": "true", "escape": '"'}}


@dataclass(frozen=True)
class Orders:
    """A row's `id` is its number, and `key` makes its order's of that. By default one in five restates an order."""
    rows: int = 3_000_000
    format: str = "json"
    key: str = "if(id % 5 = 4, id div 10 * 5, id)"
    days: int = 20
    files: int = 10
    compression: str = ""
    more_columns: int = 0
    depth: int = 0
    payload: bool = False
    unread_items: int = 0
    bad_rows: bool = False
    key_has_day: bool = True

    @property
    def fields(self) -> list[tuple[str, str, str]]:
        return ORDER + [(f"m{i}", MEASURES[i % 4][0], MEASURES[i % 4][1].format(i)) for i in range(self.more_columns)]

    @property
    def columns(self) -> str:
        return ", ".join(name for name, _, _ in self.fields) + ", loaded_at, day"

    @property
    def keys(self) -> str:
        return "day, order_id" if self.key_has_day else "order_id"

    @property
    def prefix(self) -> str:
        return ("payload." if self.payload else "") + "inner." * self.depth

    def generate(self, bench: Bench, folder: Path, rows: int, first: int = 0) -> None:
        values = {name: sql.replace("DAYS", str(self.days)) for name, _, sql in self.fields}
        if self.bad_rows:
            values["quantity"] = f"if(id % 10 = 7, 'many', string({values['quantity']}))"
        if self.unread_items:
            values["items"] = f"transform(sequence(1, {self.unread_items}), i -> named_struct('sku', hash(id, i), 'title', concat('Item ', i)))"
        record = "named_struct(" + ", ".join(f"'{name}', {sql}" for name, sql in values.items()) + ")"
        for level in range(self.depth):
            record = f"named_struct('level', {level}, 'inner', {record}, 'tags', array('a', 'b'))"
        files = self.files if self.files <= 100 else 1
        sql = (f"select {'to_json(r) as payload' if self.payload else 'r.*'}, timestamp_seconds(1711000000 + id) as loaded_at from"
               f" (select id, {record} as r from (select id, {self.key.replace('ROWS', str(rows))} as k from range({first}, {first + rows}, 1, {files})))")
        if self.format == "text":
            sql = f"select to_json(struct(*)) from ({sql})"
        elif self.format == "xml":
            elements = ", ".join(f"'<{name}>', {name}, '</{name}>'" for name in [*values, "loaded_at"])
            sql = f"select concat('<order>', {elements}, '</order>') from ({sql})"
        options = {**WRITING.get(self.format, {}), **({"compression": self.compression} if self.compression else {})}
        bench.prepare(save(sql, format="text" if self.format == "xml" else self.format, path=folder, **options))
        for file in list(folder.glob("part-*")):
            if self.format == "xml":
                file.write_bytes(b"<orders>\n" + file.read_bytes() + b"</orders>\n")
            elif files != self.files:
                cut(file, max(1, self.rows // self.files))

    def define(self, project: Path, more: str = "") -> None:
        write(project, "raw/orders.conf", f"path = data\nformat = {self.format}\n" + ("row-tag = order\n" if self.format == "xml" else ""))
        line = "value." if self.format == "text" else ""
        columns = "".join(f'{{ name = {name}, field = {line}{self.prefix}{name}, type = "{type}"'
                          + (', sql = "lower(value)"' if name == "status" else "") + " }\n" for name, type, _ in self.fields)
        write(project, "staged/orders.conf", f"""from = raw.orders
columns = [{columns}{{ name = loaded_at, field = {line}loaded_at, type = timestamp }}, {{ name = day, sql = "to_date(ordered_at)" }}]
key = [{self.keys}]
order-by = ["loaded_at desc"]
partition-by = [day]
max-rejects = "{20 if self.bad_rows else 0}%"
{more}
""")

    def read_by_hand(self, folder: Path) -> list[Step]:
        """Steps that end in the view `typed`. The schema is given, so nothing is inferred."""
        inner = ", ".join(f"{name} {'string' if self.bad_rows and name == 'quantity' else type}" for name, type, _ in self.fields)
        for _ in range(self.depth):
            inner = f"inner struct<{inner}>"
        schema = f"{'payload string' if self.payload else inner}, loaded_at timestamp"
        options = {**WRITING.get(self.format, {}), **({"rowTag": "order"} if self.format == "xml" else {})}
        records = (f"(select from_json(value, '{schema}') as r from raw)" if self.format == "text"
                   else f"(select from_json(payload, '{inner}') as payload, loaded_at from raw)" if self.payload else "raw")
        line = "r." if self.format == "text" else ""
        values = ", ".join(f"lower({line}{self.prefix}status) as status" if name == "status" else line + self.prefix + name for name, _, _ in self.fields)
        return [view("raw", folder, self.format, "" if self.format == "text" else schema, **options),
                f"create temp view typed as select {values}, {line}loaded_at, to_date({line}{self.prefix}ordered_at) as day from {records}"]

    def latest(self, rows: str) -> str:
        """One shuffle serves the window and the write, where the key allows that."""
        spread = self.keys if self.days == 1 or not self.key_has_day else "day"
        return (f"select {'' if self.key_has_day else '/*+ repartition(day) */'} {self.columns} from"
                f" (select *, row_number() over (partition by {self.keys} order by loaded_at desc) as place"
                f" from (select /*+ repartition({spread}) */ * from {rows})) where place = 1")

    def stage_by_hand(self, project: Path) -> list[Step]:
        steps, rows = self.read_by_hand(project / "data"), "typed"
        if self.bad_rows:
            steps += ["cache lazy table typed", save("select * from typed where try_cast(quantity as int) is null", path=project / "bad")]
            rows = f"(select {self.columns.replace('quantity', 'int(quantity) as quantity')} from typed where try_cast(quantity as int) is not null)"
        remove(project / "by-hand")
        return [*steps, save(self.latest(rows), "day", path=project / "by-hand", partitionOverwriteMode="static")]


def cut(file: Path, lines_per_file: int) -> None:
    with file.open() as lines:
        for number, piece in enumerate(iter(lambda: "".join(islice(lines, lines_per_file)), "")):
            write(file.parent, f"{number}.json", piece)
    file.unlink()


PLAIN = Orders(format="parquet", key="id")


def staged(bench: Bench, rows: int) -> Path:
    """A project with only staged.orders, which is built, and the same rows as plain Parquet in by-hand/."""
    def build() -> Path:
        project = bench.enter_context(bench.project())
        PLAIN.generate(bench, project / "data", rows)
        PLAIN.define(project)
        bench.sluice(project, "run")
        bench.prepare("drop view if exists typed", *PLAIN.stage_by_hand(project))
        return project

    project = bench.once(rows, build)
    PLAIN.define(project)
    remove(project / "published")
    return project
