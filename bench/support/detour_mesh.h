// The polygons of a Byway mesh as a Detour mesh, so that both engines answer on the same ground.
#pragma once

#include <DetourNavMesh.h>
#include <byway/byway.h>

#include <memory>

namespace bench {

// One tile with its BV tree. Polygons are first merged as Recast would: strictly convex, of up to 6 vertices, longest
// shared edge first. Only those with the same tag are merged. A tag, which must be under 16, becomes the area, and the
// number of the one flag.
std::shared_ptr<dtNavMesh> to_detour(const bw_mesh *mesh);

} // namespace bench
