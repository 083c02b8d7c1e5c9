"""What a bake is told, whether it bakes a whole level or some tiles."""

from typing import NamedTuple, TypedDict

from ._native import CData, fields_of


class TileGrid(NamedTuple):
    """Where the tiles lie. Tile (column, row) begins at (low_x + column * tile_width, low_z + row * tile_width)."""

    low_x: float
    low_z: float
    tile_width: float
    columns: int
    rows: int


def grid_of(c: CData) -> TileGrid:
    return TileGrid(c.low_x, c.low_z, c.tile_width, c.columns, c.rows)


class BakeSettings(TypedDict, total=False):
    """The keywords of a bake, with the names and units that they have in Recast's demo."""

    cell_size: float
    """The width of the columns in which the level is examined. Default: 0.3."""
    cell_height: float
    """The unit of errors in height. Default: 0.2."""
    agent_height: float
    """The headroom that is needed. Default: 2."""
    agent_radius: float
    """The distance to keep from walls and ledges. Default: 0.6."""
    agent_max_climb: float
    """The highest step. Default: 0.9."""
    agent_max_slope: float
    """Of a floor, in degrees. Default: 45."""
    region_min_size: float
    """Islands with less area than a square of this many cells a side are left out. Default: 8."""
    region_merge_size: float
    """Has no effect."""
    edge_max_len: float
    """Longer walls are split; 0 means never. Default: 12."""
    edge_max_error: float
    """How many cells a straightened wall may be off. Default: 1.3."""
    verts_per_poly: int
    """The most corners of a polygon. Default: 6."""
    detail_sample_distance: float
    """The cells between samples of the ground's height; 0 means no height detail. Default: 6."""
    detail_sample_maximum_error: float
    """How many cell heights the surface may stray from a sample. Default: 1."""
    grid: TileGrid
    """The grid to bake on, as from `tile_grid`; what lies outside is left out. Default: one over the floors."""


def settings_of(definition: CData) -> BakeSettings:
    """All of the settings in a `bw_bake_def`."""
    settings: BakeSettings = fields_of(definition, BakeSettings)
    return settings | {"grid": grid_of(definition.grid)}
