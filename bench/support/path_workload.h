// A mesh and pairs of points to find paths between.
#pragma once

#include <byway/byway.h>

#include <memory>
#include <string>
#include <vector>

namespace bench {

struct PathWorkload {
    std::string mesh_bytes; // a .byway file, so that each engine can have a copy of its own
    std::vector<bw_vec3> starts, goals;
    std::vector<double> lengths; // the shortest ones

    std::shared_ptr<bw_mesh> open(const bw_allocator &allocator = {}) const;
};

// A mesh file with the queries and the published lengths of a .scen file.
PathWorkload scenario_workload(const std::string &mesh, const std::string &scenario);

// A level, baked with the default settings times `scale`, and seeded random pairs that are connected. Their lengths are
// found by brute force.
PathWorkload level_workload(const std::string &level, double scale, size_t count);

// The same with `count` links between seeded random points up to `span` apart, every other one of them one-way. The
// lengths come from the paths without links between all ends, by brute force.
PathWorkload with_links(const PathWorkload &plain, size_t count, double span);

// The same with `count` unit cubes at seeded random points, less the queries that those block. The lengths come from a
// mesh made afresh of the ground that is left.
PathWorkload with_crates(const PathWorkload &plain, size_t count);

// Such a mesh, whose own polygons have the holes.
std::shared_ptr<bw_mesh> without_cuts(const std::shared_ptr<bw_mesh> &mesh);

// The default settings, for a level with so many units to a metre.
bw_bake_def scaled_bake_def(double scale);

// The queries whose paths are the shortest tenth.
PathWorkload short_paths_of(const PathWorkload &all);

} // namespace bench
