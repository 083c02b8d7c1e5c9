// Writes the Detour tile that the native benchmarks make of a mesh, for Detour's WebAssembly build to load.
//
// usage: bench_detour_tile MESH_FILE TILE_FILE
#include "support/detour_mesh.h"
#include "support/harness.h"

#include <fstream>

int main(int argc, char **argv) {
    if (argc != 3) bench::fail("usage: bench_detour_tile MESH_FILE TILE_FILE");
    bw_error error;
    const auto mesh = bench::own(bw_mesh_load(argv[1], nullptr, &error), bw_mesh_destroy, error);
    const auto detour = bench::to_detour(mesh.get());
    const dtMeshTile &tile = *std::as_const(*detour).getTile(0);
    std::ofstream file(argv[2], std::ios::binary);
    file << std::string(tile.data, tile.data + tile.dataSize) << std::flush;
    if (!file) bench::fail("the tile cannot be written");
}
