#include "detour_paths.h"

#include "detour_mesh.h"
#include "harness.h"

#include <algorithm>
#include <cmath>

namespace bench {

DetourPaths::DetourPaths(const bw_mesh *source, const dtQueryFilter &filter)
    : mesh_(to_detour(source)), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery), filter_(filter),
      polygons_(std::as_const(*mesh_).getTile(0)->header->polyCount),
      reach_(static_cast<float>(std::max(bw_mesh_get_info(source)->agent_height, 2.0))),
      corridor_(static_cast<size_t>(polygons_)), points_(3 * corridor_.size() + 6) {
    if (dtStatusFailed(query_->init(mesh_.get(), polygons_ + 1))) fail("Detour has no query");
}

void DetourPaths::locate(bw_vec3 start, bw_vec3 goal) {
    const float extents[] = {reach_ / 20, reach_, reach_ / 20}; // the ends are over the mesh, so a narrow box will do
    for (int i = 0; i < 2; i++) {
        const bw_vec3 end = i == 0 ? start : goal;
        const float at[] = {static_cast<float>(end.x), static_cast<float>(end.y), static_cast<float>(end.z)};
        query_->findNearestPoly(at, extents, &filter_, &refs_[i], ends_[i]);
    }
}

std::span<const float> DetourPaths::straighten(int count) {
    if (count == 0 || corridor_[static_cast<size_t>(count - 1)] != refs_[1]) return {};
    int point_count = 0;
    query_->findStraightPath(ends_[0], ends_[1], corridor_.data(), count, points_.data(), nullptr, nullptr,
                             &point_count, polygons_ + 2);
    return {points_.data(), 3 * static_cast<size_t>(point_count)};
}

std::span<const float> DetourPaths::find(bw_vec3 start, bw_vec3 goal) {
    locate(start, goal);
    int count = 0;
    query_->findPath(refs_[0], refs_[1], ends_[0], ends_[1], &filter_, corridor_.data(), &count, polygons_);
    return straighten(count);
}

void DetourPaths::begin(bw_vec3 start, bw_vec3 goal) {
    locate(start, goal);
    query_->initSlicedFindPath(refs_[0], refs_[1], ends_[0], ends_[1], &filter_);
}

bool DetourPaths::advance(int nodes) {
    return dtStatusInProgress(query_->updateSlicedFindPath(nodes, nullptr));
}

std::span<const float> DetourPaths::finish() {
    int count = 0;
    query_->finalizeSlicedFindPath(corridor_.data(), &count, polygons_);
    return straighten(count);
}

double length_of(std::span<const float> points) {
    double length = points.empty() ? HUGE_VAL : 0;
    for (size_t i = 3; i < points.size(); i += 3) {
        const float x = points[i] - points[i - 3], z = points[i + 2] - points[i - 1];
        length += std::sqrt(x * x + z * z);
    }
    return length;
}

} // namespace bench
