"""generate.py OUTPUT HEADER...: writes the C source of `byway._c`, which exposes all that the headers declare."""

import contextlib
import io
import re
import sys
from pathlib import Path

import cffi


def in_order_of_inclusion(headers: list[Path]) -> list[Path]:
    by_name = {header.name: header for header in headers}
    ordered: dict[Path, None] = {}

    def visit(header: Path) -> None:
        for name in re.findall(r'^#include ["<](?:byway/)?(\w+\.h)', header.read_text("utf-8"), re.MULTILINE):
            if name in by_name and by_name[name] not in ordered:
                visit(by_name[name])
        ordered[header] = None

    for header in headers:
        visit(header)
    return list(ordered)


def declarations(header: Path) -> str:
    """The header as cffi reads it: without bodies, and with no directives but the whole numbers."""
    text = re.sub(r"//.*", "", header.read_text("utf-8")).replace("\\\n", "")
    numbers = re.findall(r"^#define (BW\w+) +\(?(?:\d+U?\b(?!\.)|UINT\d+_MAX)", text, re.MULTILINE)
    text = re.sub(r"^#.*|\bBW_API\b", "", text, flags=re.MULTILINE)
    text = re.sub(r"^static inline ([^{]*) \{$.*?^\}", r"\1;", text, flags=re.MULTILINE | re.DOTALL)
    return text + "".join(f"#define {name} ...\n" for name in numbers)


def main(output: str, *paths: str) -> None:
    headers = in_order_of_inclusion(sorted(map(Path, paths)))
    builder = cffi.FFI()
    for header in headers:
        builder.cdef(declarations(header))
    builder.set_source("byway._c", "".join(f'#include "{header.as_posix()}"\n' for header in headers))
    with contextlib.redirect_stdout(io.StringIO()):
        builder.emit_c_code(output)
    Path(output).touch()


if __name__ == "__main__":
    main(*sys.argv[1:])
