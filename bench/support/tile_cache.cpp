#include "tile_cache.h"

#include "harness.h"

#include <DetourNavMeshBuilder.h>
#include <DetourTileCacheBuilder.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace bench {

struct TileCache::Hooks : dtTileCacheAlloc, dtTileCacheCompressor, dtTileCacheMeshProcess {
    std::vector<std::max_align_t> stack = std::vector<std::max_align_t>(1 << 18);
    size_t used = 0;

    void reset() override {
        used = 0;
    }
    void *alloc(size_t size) override {
        const size_t first = std::exchange(used, used + size / sizeof(std::max_align_t) + 1);
        return used <= stack.size() ? &stack[first] : nullptr;
    }
    void free(void * /*block*/) override {}

    int maxCompressedSize(int size) override {
        return size;
    }
    dtStatus compress(const unsigned char *from, int size, unsigned char *to, int /*room*/, int *written) override {
        std::copy_n(from, *written = size, to);
        return DT_SUCCESS;
    }
    dtStatus decompress(const unsigned char *from, int size, unsigned char *to, int room, int *written) override {
        return compress(from, size, to, room, written);
    }

    void process(dtNavMeshCreateParams *params, unsigned char * /*areas*/, unsigned short *flags) override {
        std::fill_n(flags, params->polyCount, 1);
    }
};

namespace {

void check(dtStatus status) {
    if (dtStatusFailed(status)) fail("DetourTileCache has failed");
}

dtTileCacheLayerHeader header_of(const RecastLayers &tile, int number) {
    const rcHeightfieldLayer &layer = tile.layers->layers[number];
    const auto byte = [](int value) { return static_cast<unsigned char>(value); };
    return {DT_TILECACHE_MAGIC,
            DT_TILECACHE_VERSION,
            tile.column,
            tile.row,
            number,
            {layer.bmin[0], layer.bmin[1], layer.bmin[2]},
            {layer.bmax[0], layer.bmax[1], layer.bmax[2]},
            static_cast<unsigned short>(layer.hmin),
            static_cast<unsigned short>(layer.hmax),
            byte(layer.width),
            byte(layer.height),
            byte(layer.minx),
            byte(layer.maxx),
            byte(layer.miny),
            byte(layer.maxy)};
}

} // namespace

TileCache::TileCache(const Triangles &level, const bw_bake_def &settings, int tile_cells)
    : def(settings), hooks(std::make_shared<Hooks>()), cache(dtAllocTileCache(), dtFreeTileCache),
      mesh(dtAllocNavMesh(), dtFreeNavMesh), query(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {
    const std::vector<RecastLayers> tiles = recast_layers(level, def, tile_cells);
    int count = 0;
    for (const RecastLayers &tile : tiles) count += tile.layers->nlayers;
    float low[3], high[3];
    rcCalcBounds(level.vertices.data(), int(level.vertices.size() / 3), low, high);
    const auto width = float(tile_cells * def.cell_size);
    const dtTileCacheParams params = {{low[0], low[1], low[2]},
                                      float(def.cell_size),
                                      float(def.cell_height),
                                      tile_cells,
                                      tile_cells,
                                      float(def.agent_height),
                                      float(def.agent_radius),
                                      float(def.agent_max_climb),
                                      float(def.edge_max_error),
                                      count,
                                      4};
    const dtNavMeshParams layout = {{low[0], low[1], low[2]}, width, width, count, 1024};
    check(cache->init(&params, hooks.get(), hooks.get(), hooks.get()));
    check(mesh->init(&layout));
    for (const RecastLayers &tile : tiles) {
        for (int i = 0; i < tile.layers->nlayers; i++) {
            const rcHeightfieldLayer &layer = tile.layers->layers[i];
            dtTileCacheLayerHeader header = header_of(tile, i);
            unsigned char *bytes = nullptr;
            int size = 0;
            check(dtBuildTileCacheLayer(hooks.get(), &header, layer.heights, layer.areas, layer.cons, &bytes, &size));
            check(cache->addTile(bytes, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr));
        }
        check(cache->buildNavMeshTilesAt(tile.column, tile.row, mesh.get()));
    }
    check(query->init(mesh.get(), 64));
}

void TileCache::settle() {
    for (bool is_settled = false; !is_settled;) check(cache->update(0, mesh.get(), &is_settled));
}

dtObstacleRef TileCache::add_cube(bw_vec3 center, double size) {
    const double half = size / 2 + def.agent_radius;
    const float low[] = {float(center.x - half), float(center.y - size), float(center.z - half)};
    const float high[] = {float(center.x + half), float(center.y + size / 2), float(center.z + half)};
    dtObstacleRef obstacle = 0;
    check(cache->addBoxObstacle(low, high, &obstacle));
    settle();
    return obstacle;
}

void TileCache::remove(dtObstacleRef obstacle) {
    check(cache->removeObstacle(obstacle));
    settle();
}

bool TileCache::has_ground_at(bw_vec3 position) const {
    const dtQueryFilter filter;
    const float at[] = {float(position.x), float(position.y), float(position.z)};
    const float extents[] = {float(def.cell_size), float(def.agent_height / 2), float(def.cell_size)};
    float nearest[3];
    dtPolyRef polygon = 0;
    query->findNearestPoly(at, extents, &filter, &polygon, nearest);
    return polygon != 0 && std::hypot(nearest[0] - at[0], nearest[2] - at[2]) < extents[0];
}

} // namespace bench
