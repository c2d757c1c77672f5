"""Starts and times the two sides of a benchmark, and prepares their data in a Spark process that is idle meanwhile."""
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent.parent
LAUNCHER = SCRIPTS.parent / "target/launcher"
CLASSES = SCRIPTS.parent / "target/benchmarks"
# By how much a size divides a case's rows.
SIZES = {"small": 300, "large": 1}
# The hand-written side needs these for the formats that Spark does not bring.
READERS = ["org.apache.spark:spark-avro_2.12:3.5.10", "com.databricks:spark-xml_2.12:0.18.0"]

# A statement for Steps.java: SQL alone, or what `save` returns.
Step = str | dict


def write(project: Path, name: str, text: str) -> None:
    (project / name).parent.mkdir(parents=True, exist_ok=True)
    (project / name).write_text(text)


def save(sql: str, partition_by: str = "", format: str = "parquet", **options: object) -> Step:
    return {"sql": sql, "format": format, "partitionBy": partition_by.split(), "options": {key: str(value) for key, value in options.items()}}


def view(name: str, path: Path, format: str = "parquet", schema: str = "", **options: object) -> Step:
    settings = ", ".join(f"{key} '{value}'" for key, value in {"path": path, **options}.items())
    return f"create or replace temp view {name} {schema and f'({schema})'} using {format} options ({settings})"


def timed(command: list, stdin: str = "") -> tuple[float, str]:
    start = time.monotonic()
    result = subprocess.run([str(word) for word in command], input=stdin, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stdout[-3000:] + result.stderr[-6000:])
    return time.monotonic() - start, result.stdout


def sluice(project: Path, *words: object) -> tuple[float, str]:
    return timed([SCRIPTS / "sluice", *words, "-p", project])


def jvm(program: str, *words: object) -> list:
    return ["java", f"@{SCRIPTS}/spark.jvm-options", "-Xmx4g", "-XX:+UseParallelGC", "-Dfile.encoding=UTF-8",
            "-cp", f"{CLASSES}:{CLASSES}/*:{LAUNCHER}/lib/*:{LAUNCHER}/sluice.jar", program, *words]


def java(program: str, *words: object) -> str:
    return timed(jvm(program, *words))[1]


def line(step: Step) -> str:
    return json.dumps({"sql": step} if isinstance(step, str) else step) + "\n"


def by_hand(*steps: Step) -> tuple[float, str]:
    """The seconds of a Spark application that takes these steps, and the last one's first row."""
    seconds, out = timed(jvm("Steps"), "".join(map(line, steps)))
    return seconds, out.splitlines()[-1]


def digest(columns: str, table: str) -> str:
    return f"select count(*), bit_xor(xxhash64({columns})) from {table}"


def require_equal(theirs: str, ours: str) -> None:
    if theirs != ours or ours.startswith("0,"):
        sys.exit(f"The results differ, or are empty: by hand {theirs}, Sluice {ours}")


class Bench(ExitStack):
    def __init__(self, repeats: int, sizes: list[str]) -> None:
        super().__init__()
        self.repeats = repeats
        self.sizes = sizes
        self.shared: dict[object, object] = {}
        timed([SCRIPTS / "sluice", "--version"])
        for artifact in READERS:
            if not list(CLASSES.glob(artifact.split(":")[1] + "*")):
                timed(["mvn", "-B", "-q", "-N", "dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={CLASSES}"])
        timed(["javac", "-proc:none", "-cp", f"{LAUNCHER}/lib/*:{LAUNCHER}/sluice.jar", "-d", CLASSES, *SCRIPTS.glob("benchmarks/*.java")])
        self.errors = self.enter_context(tempfile.TemporaryFile("w+"))
        self.spark = self.enter_context(subprocess.Popen(
            jvm("Steps", "untimed"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors, text=True))
        self.prepare("select 1")

    def prepare(self, *steps: Step) -> str:
        """Takes steps that are not timed, and returns the last one's first row."""
        answer = ""
        for step in steps:
            print(line(step), end="", file=self.spark.stdin, flush=True)
            if not (answer := self.spark.stdout.readline()):
                self.errors.seek(0)
                sys.exit(self.errors.read()[-6000:])
        return answer.strip()

    def sluice(self, project: Path, *words: str) -> str:
        """A command that is not timed. It returns the last line of the output."""
        return self.prepare({"sluice": [*words, "-p", str(project)]})

    def query(self, project: Path, sql: str) -> str:
        return self.sluice(project, "query", sql, "--format", "csv")

    @contextmanager
    def project(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="sluice-benchmark-") as folder:
            yield Path(folder)

    def once(self, key: object, make: Callable[[], object]):
        """Something that several cases share."""
        if key not in self.shared:
            self.shared[key] = make()
        return self.shared[key]

    def race(self, name: str, rows: int, pair: Callable[[int], tuple[float | None, float]]) -> bool:
        """Prints the seconds by hand and with Sluice for each size, and tells whether Sluice kept up."""
        cells, kept_up = [], True
        for size in self.sizes:
            pairs = [pair(max(1, rows // SIZES[size])) for _ in range(self.repeats)]
            ours = statistics.median(second for _, second in pairs)
            if pairs[0][0] is None:
                cells.append(f"{size}: {'':8}  Sluice {ours:5.1f} s {'':6}")
                continue
            theirs = statistics.median(first for first, _ in pairs)
            cells.append(f"{size}: {theirs:6.1f} s  Sluice {ours:5.1f} s {theirs / ours:5.2f}x")
            kept_up &= ours <= theirs
        print(f"{name:22} " + "    ".join(cells), flush=True)
        return kept_up


def remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
