"""The picture of a mesh that a notebook shows. It needs no matplotlib."""

import html
import re
from typing import TYPE_CHECKING

import numpy as np

from ._arrays import Floats

if TYPE_CHECKING:
    from .mesh import Polygons

WALL_COLOUR = "#26343f"
_LOW, _HIGH = np.array((0x9C, 0xC7, 0xE0)), np.array((0xF6, 0xE7, 0xB4))
_WIDTH, _MARGIN, _BANDS = 640, 8, 32
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def height_bands(polygons: "Polygons") -> list[tuple[str, list[Floats], Floats]]:
    """From the lowest up, so that upper floors cover lower ones: a colour, polygons and walls, in (x, z)."""
    if len(polygons.starts) < 2:
        return []
    sizes, plan = np.diff(polygons.starts), polygons.vertices[:, ::2]
    heights = np.add.reduceat(polygons.vertices[polygons.indices, 1], polygons.starts[:-1].astype(np.intp)) / sizes
    bands = np.round((heights - heights.min()) / max(np.ptp(heights), 1e-3) * _BANDS).astype(int)
    faces, walls, wall_bands = polygons.faces, polygons.edges[polygons.walls], bands.repeat(sizes)[polygons.walls]
    return [
        (
            "#" + (_LOW + (_HIGH - _LOW) * band // _BANDS).astype(np.uint8).tobytes().hex(),
            [plan[faces[p]] for p in np.flatnonzero(bands == band)],
            plan[walls[wall_bands == band]],
        )
        for band in np.unique(bands)
    ]


def picture(polygons: "Polygons", title: str) -> str:
    plan = polygons.vertices[:, ::2] if len(polygons.vertices) else np.zeros((1, 2))
    low, extent = plan.min(axis=0), np.ptp(plan, axis=0)
    scale = _WIDTH / (extent.max() or 1)
    width, height = np.ceil(extent * scale).astype(int) + 2 * _MARGIN

    def line(points: Floats) -> str:
        return "M" + " ".join(f"{x:.1f} {z:.1f}" for x, z in ((points - low) * scale + _MARGIN).tolist())

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
    ]
    if title:
        parts.append(f"<title>{html.escape(_NOT_IN_XML.sub(' ', title))}</title>")
    for colour, faces, walls in height_bands(polygons):
        outlines = "".join(line(face) + "Z" for face in faces)
        parts.append(f'<path d="{outlines}" fill="{colour}" stroke="#fff" stroke-width="0.4"/>')
        parts.append(f'<path d="{"".join(map(line, walls))}" stroke="{WALL_COLOUR}" stroke-linecap="round"/>')
    return "\n".join([*parts, "</svg>"])
