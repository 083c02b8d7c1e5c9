// Recast's whole pipeline with watershed regions and height detail, as one solo mesh or in tiles.
#pragma once

#include <byway/bake.h>

#include <Recast.h>

#include <memory>
#include <vector>

namespace bench {

// A level in the form that Recast takes.
struct Triangles {
    std::vector<float> vertices;
    std::vector<int> indices;
};

// Faces are cut into fans. `level` is as level_load gives it.
Triangles triangles_of(const bw_geometry &level);

struct RecastTile {
    std::shared_ptr<rcPolyMesh> polygons;
    std::shared_ptr<rcPolyMeshDetail> detail;
};

// `tile_cells` is 0 for a solo mesh. A tile that Recast fails to build is left out.
std::vector<RecastTile> recast_bake(const Triangles &level, const bw_bake_def &def, int tile_cells);

struct RecastLayers {
    int column, row;
    std::shared_ptr<rcHeightfieldLayerSet> layers;
};

// The same as far as eroding, and then split into the layers that DetourTileCache takes.
std::vector<RecastLayers> recast_layers(const Triangles &level, const bw_bake_def &def, int tile_cells);

} // namespace bench
