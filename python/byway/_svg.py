"""The picture of a mesh that a notebook shows. It needs no matplotlib."""

import html
import re
from typing import TYPE_CHECKING

import numpy as np

from ._arrays import Floats

if TYPE_CHECKING:
    from .polygons import Polygons

WALL_COLOUR, LINK_COLOUR = "#26343f", "#8e44ad"
_LOW, _HIGH = np.array((0x9C, 0xC7, 0xE0)), np.array((0xF6, 0xE7, 0xB4))
_TINTS = np.array([(40, 90, 200), (150, 90, 30), (40, 150, 60), (210, 50, 50), (150, 60, 180)])
_WIDTH, _MARGIN, _BANDS = 640, 8, 32
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def _colour(band: int, tag: int) -> str:
    """Higher ground is warmer, and tagged ground is tinted."""
    colour = _LOW + (_HIGH - _LOW) * band // _BANDS
    if tag:
        colour = (colour + _TINTS[tag % len(_TINTS)]) // 2
    return "#" + bytes(colour.tolist()).hex()


def height_bands(polygons: "Polygons") -> list[tuple[str, list[Floats], Floats]]:
    """From the lowest up, so that upper floors cover lower ones: a colour, polygons and walls, in (x, z)."""
    if len(polygons.starts) < 2:
        return []
    sizes, plan = np.diff(polygons.starts), polygons.vertices[:, ::2]
    heights = np.add.reduceat(polygons.vertices[polygons.indices, 1], polygons.starts[:-1].astype(np.intp)) / sizes
    bands = np.round((heights - heights.min()) / max(np.ptp(heights), 1e-3) * _BANDS).astype(np.int64)
    bands = bands << 32 | polygons.tags
    faces, walls, wall_bands = polygons.faces, polygons.edges[polygons.walls], bands.repeat(sizes)[polygons.walls]
    return [
        (
            _colour(*divmod(band, 1 << 32)),
            [plan[faces[p]] for p in np.flatnonzero(bands == band)],
            plan[walls[wall_bands == band]],
        )
        for band in np.unique(bands).tolist()
    ]


def picture(polygons: "Polygons", links: Floats, title: str) -> str:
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
    if len(links):
        parts.append(f'<path d="{"".join(map(line, links[:, :, ::2]))}" stroke="{LINK_COLOUR}" stroke-dasharray="4"/>')
    return "\n".join([*parts, "</svg>"])
