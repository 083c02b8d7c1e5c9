"""Fails if test_every_call leaves out a public function, or a floating-point field that a caller fills in."""

import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[1] / "include" / "byway"

# Structs that a caller fills in, besides those that begin with their size.
OTHER_INPUTS = {
    "bw_height_map",
    "bw_occupancy_grid",
    "bw_path_end",
    "bw_shape",
    "bw_site",
    "bw_tag_cost",
    "bw_tile_grid",
}


def code_of(files: list[Path]) -> str:
    return re.sub(r"//.*", "", "\n".join(file.read_text() for file in files))


def input_numbers(api: str) -> list[tuple[str, str]]:
    """Each as its struct and its field."""
    return [
        (struct, field)
        for struct, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", api, re.DOTALL)
        if struct in OTHER_INPUTS or body.split()[:2] == ["size_t", "size;"]
        for fields in re.findall(r"^ *(?:double|float|bw_vec3) ([\w, ]+);", body, re.MULTILINE)
        for field in fields.split(", ")
    ]


def is_marked(struct: str, field: str, functions: list[str]) -> bool:
    """Many structs share a field's name, so one with a size counts only in a function that names it."""
    mark = re.compile(rf"SPOIL_\w+\([^;]*[.>]{field}\b|[.>]{field} = (POINT|NUMBER|REACH)\(")
    return any(mark.search(function) and (struct in OTHER_INPUTS or struct in function) for function in functions)


def main() -> int:
    api = code_of(sorted(HEADERS.glob("*.h")))
    tests = code_of([*sorted(HERE.glob("*.c")), HERE.parent / "test_every_call.c"])
    functions, numbers = re.findall(r"^BW_API [^(;]*\b(bw_\w+)\(", api, re.MULTILINE), input_numbers(api)
    missing = sorted(set(functions) - set(re.findall(r"\w+", tests)))
    missing += [f"{struct}.{field}" for struct, field in numbers if not is_marked(struct, field, tests.split("\n}\n"))]
    for name in missing:
        print(f"{name} is missing from tests/calls")
    print(f"{len(functions)} functions and {len(numbers)} fields, of which {len(missing)} are missing")
    return bool(missing or not functions or not numbers)


if __name__ == "__main__":
    sys.exit(main())
