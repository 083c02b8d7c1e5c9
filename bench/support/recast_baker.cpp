#include "recast_baker.h"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

// The conversions are those that rcConfig's documentation gives.
rcConfig config_of(const Triangles &level, const bw_bake_def &def) {
    rcConfig config{};
    config.cs = float(def.cell_size);
    config.ch = float(def.cell_height);
    config.walkableSlopeAngle = float(def.agent_max_slope);
    config.walkableHeight = int(std::ceil(def.agent_height / def.cell_height - 1e-6));
    config.walkableClimb = int(std::floor(def.agent_max_climb / def.cell_height + 1e-6));
    config.walkableRadius = int(std::ceil(def.agent_radius / def.cell_size - 1e-6));
    config.maxEdgeLen = int(def.edge_max_len / def.cell_size);
    config.maxSimplificationError = float(def.edge_max_error);
    config.minRegionArea = int(def.region_min_size * def.region_min_size);
    config.mergeRegionArea = int(def.region_merge_size * def.region_merge_size);
    config.maxVertsPerPoly = int(def.verts_per_poly);
    config.detailSampleDist = float(def.detail_sample_distance * def.cell_size);
    config.detailSampleMaxError = float(def.detail_sample_maximum_error * def.cell_height);
    rcCalcBounds(level.vertices.data(), int(level.vertices.size() / 3), config.bmin, config.bmax);
    rcCalcGridSize(config.bmin, config.bmax, config.cs, &config.width, &config.height);
    return config;
}

bool voxelise(rcContext &context, const rcConfig &c, const std::vector<float> &vertices,
              const std::vector<int> &indices, rcCompactHeightfield &open) {
    Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    const int vertex_count = int(vertices.size() / 3), count = int(indices.size() / 3);
    std::vector<unsigned char> areas(indices.size() / 3, RC_NULL_AREA);
    rcMarkWalkableTriangles(&context, c.walkableSlopeAngle, vertices.data(), vertex_count, indices.data(), count,
                            areas.data());
    if (!rcCreateHeightfield(&context, *solid, c.width, c.height, c.bmin, c.bmax, c.cs, c.ch) ||
        !rcRasterizeTriangles(&context, vertices.data(), vertex_count, indices.data(), areas.data(), count, *solid,
                              c.walkableClimb)) {
        return false;
    }
    rcFilterLowHangingWalkableObstacles(&context, c.walkableClimb, *solid);
    rcFilterLedgeSpans(&context, c.walkableHeight, c.walkableClimb, *solid);
    rcFilterWalkableLowHeightSpans(&context, c.walkableHeight, *solid);
    return rcBuildCompactHeightfield(&context, c.walkableHeight, c.walkableClimb, *solid, open);
}

void add_tile(const rcConfig &c, const std::vector<float> &vertices, const std::vector<int> &indices,
              std::vector<RecastTile> &tiles) {
    rcContext context(false);
    Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    RecastTile tile{{rcAllocPolyMesh(), rcFreePolyMesh}, {rcAllocPolyMeshDetail(), rcFreePolyMeshDetail}};
    if (voxelise(context, c, vertices, indices, *open) && rcErodeWalkableArea(&context, c.walkableRadius, *open) &&
        rcBuildDistanceField(&context, *open) &&
        rcBuildRegions(&context, *open, c.borderSize, c.minRegionArea, c.mergeRegionArea) &&
        rcBuildContours(&context, *open, c.maxSimplificationError, c.maxEdgeLen, *contours) &&
        rcBuildPolyMesh(&context, *contours, c.maxVertsPerPoly, *tile.polygons) &&
        rcBuildPolyMeshDetail(&context, *tile.polygons, *open, c.detailSampleDist, c.detailSampleMaxError,
                              *tile.detail)) {
        tiles.push_back(tile);
    }
}

// For each tile, the indices of the triangles whose boxes reach it or its border.
std::vector<std::vector<int>> sort_into_tiles(const Triangles &level, const rcConfig &c, int columns, int rows) {
    std::vector<std::vector<int>> bins(size_t(columns) * size_t(rows));
    for (auto triangle = level.indices.begin(); triangle != level.indices.end(); triangle += 3) {
        const auto tiles_along = [&](size_t axis, int count) {
            const auto at = [&](int i) {
                return (level.vertices[3 * size_t(triangle[i]) + axis] - c.bmin[axis]) / c.cs;
            };
            const auto [low, high] = std::minmax({at(0), at(1), at(2)});
            return std::pair{std::max((int(low) - c.borderSize) / c.tileSize, 0),
                             std::min((int(high) + c.borderSize) / c.tileSize, count - 1)};
        };
        const auto [first_x, last_x] = tiles_along(0, columns);
        const auto [first_z, last_z] = tiles_along(2, rows);
        for (int z = first_z; z <= last_z; z++) {
            for (int x = first_x; x <= last_x; x++) {
                auto &bin = bins[size_t(z) * size_t(columns) + size_t(x)];
                bin.insert(bin.end(), triangle, triangle + 3);
            }
        }
    }
    return bins;
}

template <class Visit> void for_each_tile(const Triangles &level, rcConfig whole, int tile_cells, const Visit &visit) {
    whole.tileSize = tile_cells;
    whole.borderSize = whole.walkableRadius + 3;
    const int columns = (whole.width + tile_cells - 1) / tile_cells,
              rows = (whole.height + tile_cells - 1) / tile_cells;
    const auto bins = sort_into_tiles(level, whole, columns, rows);
    for (int i = 0; i < columns * rows; i++) {
        if (bins[size_t(i)].empty()) continue;
        rcConfig tile = whole;
        tile.width = tile.height = tile_cells + 2 * whole.borderSize;
        for (const auto &[axis, place] : {std::pair{0, i % columns}, std::pair{2, i / columns}}) {
            tile.bmin[axis] += float(place * tile_cells - whole.borderSize) * whole.cs;
            tile.bmax[axis] = tile.bmin[axis] + float(tile.width) * whole.cs;
        }
        visit(tile, i % columns, i / columns, bins[size_t(i)]);
    }
}

} // namespace

Triangles triangles_of(const bw_geometry &level) {
    Triangles triangles;
    const auto *vertices = static_cast<const bw_vec3 *>(level.vertices);
    for (const bw_vec3 *v = vertices; v != vertices + level.vertex_count; v++) {
        triangles.vertices.insert(triangles.vertices.end(), {float(v->x), float(v->y), float(v->z)});
    }
    const uint32_t *ring = level.indices;
    for (size_t face = 0; face < level.face_count; ring += level.face_sizes[face++]) {
        for (uint32_t i = 2; i < level.face_sizes[face]; i++) {
            triangles.indices.insert(triangles.indices.end(), {int(ring[0]), int(ring[i - 1]), int(ring[i])});
        }
    }
    return triangles;
}

std::vector<RecastTile> recast_bake(const Triangles &level, const bw_bake_def &def, int tile_cells) {
    std::vector<RecastTile> tiles;
    const rcConfig whole = config_of(level, def);
    if (tile_cells == 0) {
        add_tile(whole, level.vertices, level.indices, tiles);
        return tiles;
    }
    for_each_tile(level, whole, tile_cells, [&](const rcConfig &tile, int, int, const std::vector<int> &indices) {
        add_tile(tile, level.vertices, indices, tiles);
    });
    return tiles;
}

std::vector<RecastLayers> recast_layers(const Triangles &level, const bw_bake_def &def, int tile_cells) {
    std::vector<RecastLayers> tiles;
    const auto add = [&](const rcConfig &c, int column, int row, const std::vector<int> &indices) {
        rcContext context(false);
        Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        const RecastLayers tile{column, row, {rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet}};
        if (voxelise(context, c, level.vertices, indices, *open) &&
            rcErodeWalkableArea(&context, c.walkableRadius, *open) &&
            rcBuildHeightfieldLayers(&context, *open, c.borderSize, c.walkableHeight, *tile.layers)) {
            tiles.push_back(tile);
        }
    };
    for_each_tile(level, config_of(level, def), tile_cells, add);
    return tiles;
}

} // namespace bench
