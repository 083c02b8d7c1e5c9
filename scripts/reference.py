"""Writes docs/reference.md from the public headers. With --check, fails if the page is not up to date."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "reference.md"
# In the order of reading. Any other header follows.
ORDER = (
    "base mesh bake io tiles edit graph path traverse index probe best_vertex request queue "
    "crowd flock profile mang draw record"
)
TOP = """<!-- Written by scripts/reference.py from include/byway. Change the headers, and run make format. -->

# C reference

`#include <byway/byway.h>` brings in all of this. For [Python](python.md) the docstrings are the reference, and for
[TypeScript](web.md) the type declarations.
"""
# Preprocessor lines and helpers that a user never writes.
PLUMBING = re.compile(r"#(?!define \w+ \S)|#define BW_(API|LINKAGE)\b|BW_API void bw_init_")


@dataclass
class Entry:
    """A declaration and its comment. Either may be empty."""

    comment: list[str]
    code: str
    follows_gap: bool


def entries(lines: list[str], ends: str) -> Iterator[Entry]:
    """Splits lines into declarations, which end outside braces with one of the characters `ends`."""
    comment: list[str] = []
    code: list[str] = []
    follows_gap = True
    for line in [*lines, ""]:
        text = line.strip()
        if not code and text.startswith("//"):
            comment.append(text[2:].strip())
        elif not code and not text:
            if comment:
                yield Entry(comment, "", True)
            comment, follows_gap = [], True
        else:
            code.append(line)
            bare = re.sub(r"\s*//.*", "", "\n".join(code))
            if text.startswith("#") or (bare.count("{") == bare.count("}") and bare.endswith(tuple(ends))):
                yield Entry(comment, "\n".join(code), follows_gap)
                comment, code, follows_gap = [], [], False


def prose(lines: list[str]) -> str:
    """Markdown for a comment, with names as code."""
    text = "\n".join(lines)
    return re.sub(r"`[^`]*`|\b((?:bw|BW)_[\w.]*\w(?:\(\))?)", lambda m: f"`{m[1]}`" if m[1] else m[0], text)


def table(heading: str, body: list[str], ends: str) -> str:
    """A row for each field of a struct, or value of an enum."""
    rows = [f"| {heading} | |", "|---|---|"]
    for entry in entries(body, ends):
        notes = entry.comment + re.findall(r"//\s*(.*)", entry.code)
        name = " ".join(re.sub(r"//.*", "", entry.code).split()).rstrip(ends)
        if name != "size_t size" or notes:
            cells = (f"`{name}`" if name else "", prose(notes).replace("\n", " "))
            rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(rows)


def signature(code: str) -> str:
    """A declaration as a user reads it, without its linkage or its body."""
    if code.startswith("static inline "):
        return code.removeprefix("static inline ").split(" {")[0] + ";"
    if code.startswith("BW_API "):
        return code.removeprefix("BW_API ").replace("\n" + " " * len("BW_API "), "\n")
    return code


def section(header: Path) -> str:
    """The part of the page for one header."""
    blocks = [f"## {header.name}"]
    joins = False
    for entry in entries(header.read_text("utf-8").splitlines(), ";}"):
        lines = entry.code.splitlines()
        if entry.comment and entry.comment[0].startswith("----"):
            entry.comment[0] = "### " + entry.comment[0].lstrip("- ")
        if kind := re.match(r"typedef (struct|enum) (\w+) \{", entry.code):
            rows = table("Field", lines[1:-1], ";") if kind[1] == "struct" else table("Value", lines[1:-1], ",")
            blocks += [f"**`{kind[1]} {kind[2]}`**", prose(entry.comment), rows]
            joins = False
        elif not entry.code or PLUMBING.match(entry.code):
            blocks.append(prose(entry.comment))
            joins = False
        elif joins and not entry.comment and not entry.follows_gap:
            blocks[-1] = blocks[-1].removesuffix("```") + signature(entry.code) + "\n```"
        else:
            blocks += [prose(entry.comment), f"```c\n{signature(entry.code)}\n```"]
            joins = True
    return "\n\n".join(filter(None, blocks)) + "\n"


def page() -> str:
    """The whole reference."""
    headers = {path.stem: path for path in sorted((ROOT / "include" / "byway").glob("*.h")) if path.stem != "byway"}
    names = list(dict.fromkeys([*ORDER.split(), *headers]))
    contents = " ·\n".join(f"[{name}.h](#{name}h)" for name in names) + "\n"
    return "\n".join([TOP, contents, *(section(headers[name]) for name in names)])


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(page(), "utf-8")
    elif PAGE.read_text("utf-8") != page():
        sys.exit("docs/reference.md is behind the headers: run make format")
