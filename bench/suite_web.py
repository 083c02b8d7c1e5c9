"""The npm package, beside the recast-navigation package in one run of Node."""

import gzip
from collections.abc import Iterator

from harness import ROOT, Context, Table, rows_of

PACKAGE = ROOT / "web" / "package"
PEER = "recast-navigation"


def run(context: Context) -> Iterator[Table]:
    arguments: list[object] = ["--tile-maker", context.build / "bench" / "bench_detour_tile"]
    for _, level, units in context.levels():
        if level.suffix == ".obj":
            arguments += ["--level", level, "--units", units]
    if mesh := context.public("meshes/scene_mp_2p_01.mesh"):
        arguments += ["--iron-harvest", mesh]
    modules = [PACKAGE / "dist" / name for name in ("byway.wasm", "byway-full.wasm")]
    sizes = " and ".join(f"{path.name} is {len(gzip.compress(path.read_bytes())) / 1000:.0f} KB" for path in modules)
    rows = rows_of("node", PACKAGE / "bench" / "compare.js", *arguments)
    yield Table(f"WebAssembly under Node; {sizes} gzipped", PEER, rows)
