// The steps of a path in Detour, on the polygons of a Byway mesh and with a node for each.
#pragma once

#include <DetourNavMeshQuery.h>
#include <byway/byway.h>

#include <memory>
#include <span>
#include <vector>

namespace bench {

class DetourPaths {
  public:
    explicit DetourPaths(const bw_mesh *source, const dtQueryFilter &filter = {});

    // Both give the straightened path, three numbers a point, or nothing if it is not complete. It is valid until the
    // next search.
    std::span<const float> find(bw_vec3 start, bw_vec3 goal);
    std::span<const float> finish();

    // The same search in slices, before `finish`. `advance` returns whether there is more to do.
    void begin(bw_vec3 start, bw_vec3 goal);
    bool advance(int nodes);

  private:
    void locate(bw_vec3 start, bw_vec3 goal);
    std::span<const float> straighten(int count);

    std::shared_ptr<dtNavMesh> mesh_;
    std::shared_ptr<dtNavMeshQuery> query_;
    dtQueryFilter filter_;
    int polygons_;
    float reach_;
    std::vector<dtPolyRef> corridor_;
    std::vector<float> points_;
    float ends_[2][3] = {};
    dtPolyRef refs_[2] = {};
};

// In plan view; infinite without points.
double length_of(std::span<const float> points);

} // namespace bench
