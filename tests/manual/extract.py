"""extract.py FOLDER: writes each C snippet of the manual there as PAGE/HEADING.inc, for snippets.c to include."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The reference holds declarations, copied from the headers.
PAGES = [ROOT / "README.md", *sorted(page for page in (ROOT / "docs").glob("*.md") if page.stem != "reference")]


def snippets(page: Path, language: str) -> Iterator[tuple[str, int, str]]:
    """The name, first line and text of each fenced block in a language."""
    text = page.read_text("utf-8")
    heading, seen = "", Counter[str]()
    for match in re.finditer(r"^#+ ([^\n]*)|^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if match[1]:
            heading = re.sub(r"\W+", "_", match[1].lower()).strip("_")
        elif match[2] == language:
            seen[heading] += 1
            name = f"{page.stem}/{heading}" + (f"_{seen[heading]}" if seen[heading] > 1 else "")
            yield name, text.count("\n", 0, match.start(3)) + 1, match[3]


def extract(folder: Path) -> None:
    """Fails if a snippet is not included, so that none goes untested."""
    tests = Path(__file__).with_name("snippets.c").read_text("utf-8")
    for page in PAGES:
        for name, line, code in snippets(page, "c"):
            if f'#include "{name}.inc"' not in tests:
                sys.exit(f"{page}:{line}: tests/manual/snippets.c does not include {name}.inc")
            (folder / page.stem).mkdir(parents=True, exist_ok=True)
            (folder / f"{name}.inc").write_text(f'#line {line} "{page.as_posix()}"\n{code}', "utf-8")


if __name__ == "__main__":
    extract(Path(sys.argv[1]))
