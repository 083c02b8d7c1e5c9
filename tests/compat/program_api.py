"""The program's commands and options, from its help, and the fields of its output, from running it."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from record import Entry, Record, changes

TITLE = "The program: its options, and its exit status and JSON for the files in tests/compat/samples."
SAMPLES = Path(__file__).parent / "samples"
ACROSS = "floor.obj --from 1,0,7 --to 7,0,1"
# Between them, these show every field.
RUNS = [
    "bake floor.obj -o floor.byway",
    "bake floor.obj -o floor.byway --agent-radius 9",
    "info floor.obj",
    f"path {ACROSS}",
    f"path {ACROSS} --to 7,0,2 --world scene.json --margin 9 --tags --surface --corridor",
    f"path {ACROSS} --polyline",
    "path floor.obj --from 1,0,1 --to 21,0,1",
    "path floor.obj --from 1,0,1 --to 21,0,1 --no-partial",
    "path floor.obj --from 1,0,1 --to 21,0,1 --world scene.json",
    "path floor.obj --from 1,0,1 --to 2,0,1 --forbid 0",
    "path floor.obj --queries queries.txt --length-only",
    "path floor.obj --queries queries.txt --time",
    "simulate scene.json --trace trace.csv",
    "nearest floor.obj --at 1,1,1",
    "nearest floor.obj --at 1,9,1 --within 1",
    "height floor.obj --at 1,1,1",
    f"connected {ACROSS}",
    "connected floor.obj --from 1,0,1 --to 21,0,1",
    "ray floor.obj --from 1,0,1 --to 2,0,2",
    "ray floor.obj --from 1,0,1 --to 21,0,1",
    "slide floor.obj --from 1,0,1 --to -1,0,2",
    "wall floor.obj --at 1,0,2",
    "pick floor.obj --from 1,5,1 --direction 0,-1,0",
    "pick floor.obj --from 1,5,1 --direction 0,1,0",
    "random floor.obj",
    "polygons floor.obj --at 1,0,1 --within 1",
    "border floor.obj",
]


def _run(program: Path, words: list[str], folder: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([program, *words], cwd=folder, capture_output=True, text=True, check=False)


def _command(program: Path, name: str) -> Entry:
    text = _run(program, [name, "--help"]).stdout
    options = re.sub(r"\n {4,}", "  ", text.partition("\nOptions:\n")[2].partition("\n\n")[0])
    entry = Entry(re.findall(rf"^Usage: byway {name} (.*?)(?: \[OPTION...\])?$", text, re.MULTILINE)[0])
    for option, value, meaning in re.findall(r"^  (\S+)(?: (\S+))?  +(.*)", options, re.MULTILINE):
        entry.members[option] = ", ".join([value or "flag", *re.findall(r"\((default .*)\)$", meaning)])
    return entry


def _fields(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _fields(item, f"{path}.{name}")
    elif isinstance(value, list):
        for item in value:
            yield from _fields(item, f"{path}[]")
    elif path in (".status", ".fault"):
        yield path, json.dumps(value)
    else:
        yield path, {bool: "boolean", str: "text", int: "number", float: "number"}.get(type(value), "null")


def _output(program: Path, words: list[str], folder: str) -> Entry:
    done = _run(program, [*words, "--json"], folder)
    entry = Entry(f"exit {done.returncode}")
    for line in done.stdout.splitlines()[:1]:
        entry.members |= _fields(json.loads(line), "")
    if "scene.json" in words and done.stderr:  # as for a field that is no longer known
        entry.value += ", with a warning"
    if "--trace" in words and done.returncode == 0:
        header = (Path(folder) / "trace.csv").read_text().partition("\n")[0]
        entry.members |= {f"column {number}": name for number, name in enumerate(header.split(","))}
    return entry


def read(program: Path) -> Record:
    names = re.findall(r"^  (\w+)  +[A-Z]", _run(program, ["--help"]).stdout, re.MULTILINE)
    record = {f"command {name}": _command(program, name) for name in names}
    with tempfile.TemporaryDirectory() as folder:
        for sample in SAMPLES.iterdir():
            (Path(folder) / sample.name).write_bytes(sample.read_bytes())
        return record | {f"output of {run}": _output(program, run.split(), folder) for run in RUNS}


def _offers_more_choices(old: str, new: str) -> bool:
    (before, _, old_default), (after, _, new_default) = old.partition(", "), new.partition(", ")
    return "|" in before and set(before.split("|")) <= set(after.split("|")) and old_default == new_default


def judge(_: str, old: Entry, new: Entry) -> Iterator[str]:
    return changes(old, new, _offers_more_choices)
