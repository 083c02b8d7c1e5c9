#!/usr/bin/env python3
"""Reports how many of the library's lines the tests of the coverage preset have run, and fails below 90%."""

import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES, BUILD = ROOT / "src", ROOT / "build" / "coverage"
LEAST_PERCENT = 90


def measure() -> dict[Path, dict[int, bool]]:
    """For each file, whether each line has run. One of a header has if any file that includes it ran it."""
    objects = sorted((BUILD / "src").rglob("*.gcno"))
    command = ["gcov", "--json-format", "--stdout", *map(str, objects)]
    reports = subprocess.run(command, cwd=BUILD, check=True, capture_output=True, text=True).stdout
    files: dict[Path, dict[int, bool]] = defaultdict(dict)
    for report in reports.splitlines():
        for file in json.loads(report)["files"]:
            path = (BUILD / file["file"]).resolve()
            if path.is_relative_to(SOURCES) and path.is_file():
                lines = files[path.relative_to(ROOT)]
                for line in file["lines"]:
                    lines[line["line_number"]] = lines.get(line["line_number"], False) or line["count"] > 0
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missed", action="store_true", help="list the lines that have not run")
    wants_missed = parser.parse_args().missed
    run: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for path, lines in sorted(measure().items()):
        for part in (path.parts[1], "all"):
            run[part] += sum(lines.values())
            total[part] += len(lines)
        if wants_missed:
            text = (ROOT / path).read_text().splitlines()
            for number in sorted(number for number, has_run in lines.items() if not has_run):
                print(f"{path}:{number}: {text[number - 1].strip()}")
    for part in sorted(total, key=lambda part: (part == "all", part)):
        print(f"{part:8}{run[part]:7,} of {total[part]:6,} lines, {100 * run[part] / total[part]:.1f}%")
    if total and 100 * run["all"] >= LEAST_PERCENT * total["all"]:
        return 0
    print(f"That is below {LEAST_PERCENT}%")
    return 1


if __name__ == "__main__":
    sys.exit(main())
