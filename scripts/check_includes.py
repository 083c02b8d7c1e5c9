"""Checks that includes go one way: between the library's layers, among headers, and from its users to the API alone."""

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer may include those that it lists, and all that they may.
LAYERS: dict[str, list[str]] = {
    "base": [],
    "geom": ["base"],
    "mesh": ["geom"],
    "bake": ["mesh"],
    "path": ["mesh"],
    "query": ["path"],
    "crowd": ["query"],
    "io": ["bake", "path"],
    "debug": ["crowd", "io"],
}
USERS = ["include", "cli", "examples", "tests", "fuzz", "bench", "python/native", "web/package/native"]
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def reach(layer: str) -> set[str]:
    """The layers that one may include."""
    return {layer}.union(*map(reach, LAYERS[layer]))


def includes(root: Path, source: Path) -> set[Path]:
    """The files of the project that a source includes. All paths are relative to `root`."""
    found = set()
    for name in INCLUDE.findall((root / source).read_text("utf-8")):
        places = (Path(os.path.normpath(folder / name)) for folder in (source.parent, Path("src"), Path("include")))
        if place := next((place for place in places if (root / place).is_file()), None):
            found.add(place)
    return found


def faults(root: Path) -> Iterator[str]:
    """A line for each include that goes the wrong way."""
    files = (path for folder in ["src", *USERS] for path in sorted((root / folder).rglob("*")))
    sources = [path.relative_to(root) for path in files if path.suffix in {".c", ".h", ".cpp"}]
    graph = {source: includes(root, source) for source in sources}
    for source, targets in graph.items():
        layer = source.parts[1] if source.parts[0] == "src" else None
        if layer and layer not in LAYERS:
            yield f"{source}: {layer} is not a known layer"
            continue
        for target in sorted(targets):
            if target.parts[0] == "src" and not (layer and target.parts[1] in reach(layer)):
                yield f"{source} may not include {target}"
            elif source.parts[0] in {"src", "include"} and target.parts[0] not in {"src", "include"}:
                yield f"{source} may not include {target}, which is outside the library"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield "these include each other: " + ", ".join(map(str, error.args[1][1:]))


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).resolve().parent.parent)) or None)
