// A level in DetourTileCache, set up for speed: layers are stored without compression, and scratch is a stack.
#pragma once

#include "recast_baker.h"

#include <DetourNavMeshQuery.h>
#include <DetourTileCache.h>

namespace bench {

class TileCache {
  public:
    TileCache(const Triangles &level, const bw_bake_def &settings, int tile_cells);

    // Both rebuild every tile that is touched. The cube is grown by the agents' radius, which the peer leaves to us.
    dtObstacleRef add_cube(bw_vec3 center, double size);
    void remove(dtObstacleRef obstacle);

    bool has_ground_at(bw_vec3 position) const;

  private:
    struct Hooks;
    void settle();

    bw_bake_def def;
    std::shared_ptr<Hooks> hooks;
    std::shared_ptr<dtTileCache> cache;
    std::shared_ptr<dtNavMesh> mesh;
    std::shared_ptr<dtNavMeshQuery> query;
};

} // namespace bench
