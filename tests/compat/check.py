"""Compares the public interfaces with their record in api/, or renews it if nothing would break.

The exit status is 0 if the record is current, 1 for a break, and 3 if there are only additions to record.
"""

import argparse
import difflib
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import c_api
import program_api
import python_api
import typescript_api
from record import Judge, Record, breaks, parse, text_of

ROOT = Path(__file__).resolve().parents[2]
CURRENT, BROKEN, OUTDATED = 0, 1, 3


def compare(file: Path, text: str, judge: Judge, renews: bool) -> int:
    old = file.read_text("utf-8") if file.exists() else ""
    if faults := breaks(parse(old), parse(text), judge):
        print(f"This breaks what {file.name} promises:", *faults, sep="\n  ")
        return BROKEN
    if old == text:
        return CURRENT
    if renews:
        file.write_text(text, "utf-8")
        return CURRENT
    print(*difflib.unified_diff(old.splitlines(), text.splitlines(), file.name, "now", lineterm="", n=1), sep="\n")
    print("This is compatible. To promise it for ever, run scripts/check-api --renew, and commit the record.")
    return OUTDATED


def built(folder: Path, *names: str) -> Path:
    for name in names:
        if (folder / name).exists():
            return (folder / name).resolve()
    raise SystemExit(f"{folder / names[0]} is missing: run make first")


def read_package() -> Record:
    subprocess.run(["node", typescript_api.TOOLS / "generate.js"], check=True)
    package = typescript_api.TOOLS.parent
    exports = json.loads((package / "package.json").read_text("utf-8"))["exports"].values()
    declarations = [entry["types"] for entry in exports if isinstance(entry, dict)]
    return typescript_api.read(*(package / name.replace("dist/", "src/").replace(".d.", ".") for name in declarations))


def main() -> int:
    parser = argparse.ArgumentParser("scripts/check-api", description=__doc__)
    parser.add_argument("parts", nargs="*", help="any of c, program, python and typescript; by default all")
    parser.add_argument("--renew", action="store_true", help="record compatible changes")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="has the program and the shared library")
    given = parser.parse_args()
    readers: dict[str, Callable[[], Record]] = {
        "c": lambda: c_api.read(ROOT / "include", built(given.build, "libbyway.so", "libbyway.dylib")),
        "program": lambda: program_api.read(built(given.build, "byway")),
        "python": lambda: python_api.read(ROOT / "python" / "byway"),
        "typescript": read_package,
    }
    modules = {"c": c_api, "program": program_api, "python": python_api, "typescript": typescript_api}
    if unknown := set(given.parts) - set(modules):
        parser.error(f"there is no part {min(unknown)!r}")
    outcomes = set()
    for part in given.parts or modules:
        text = text_of(readers[part](), modules[part].TITLE)
        outcomes.add(compare(ROOT / "api" / f"{part}.txt", text, modules[part].judge, given.renew))
    return BROKEN if BROKEN in outcomes else max(outcomes)


if __name__ == "__main__":
    sys.exit(main())
