#include "path_workload.h"

#include "../../tests/support/plan.h"
#include "harness.h"
#include "level.h"

#include <algorithm>

namespace bench {
namespace {

std::string bytes_of(const bw_mesh *mesh) {
    bw_error error;
    const auto buffer = own(bw_mesh_save_memory(mesh, nullptr, &error), bw_buffer_destroy, error);
    return {buffer->bytes, buffer->size};
}

std::shared_ptr<bw_mesh> bake(const std::string &level, double scale) {
    bw_error error;
    const char *path = level.c_str();
    const auto geometry = own(level_load(&path, 1, {1, false}, nullptr, &error), level_destroy, error);
    bw_bake_def def = bw_default_bake_def();
    for (double *length : {&def.cell_size, &def.cell_height, &def.agent_height, &def.agent_radius, &def.agent_max_climb,
                           &def.edge_max_len}) {
        *length *= scale;
    }
    return own(bw_bake(geometry.get(), &def, &error), bw_mesh_destroy, error);
}

} // namespace

std::shared_ptr<bw_mesh> PathWorkload::open(const bw_allocator &allocator) const {
    bw_error error;
    bw_load_def def = bw_default_load_def();
    def.allocator = allocator;
    return own(bw_mesh_load_memory(mesh_bytes.data(), mesh_bytes.size(), &def, &error), bw_mesh_destroy, error);
}

PathWorkload scenario_workload(const std::string &mesh, const std::string &scenario) {
    bw_error error;
    const auto file = own(bw_query_file_load(scenario.c_str(), nullptr, &error), bw_query_file_destroy, error);
    if (file->lengths == nullptr) fail(scenario + " states no lengths");
    return {bytes_of(own(bw_mesh_load(mesh.c_str(), nullptr, &error), bw_mesh_destroy, error).get()),
            {file->starts, file->starts + file->count},
            {file->goals, file->goals + file->count},
            {file->lengths, file->lengths + file->count}};
}

PathWorkload level_workload(const std::string &level, double scale, size_t count) {
    bw_error error;
    const auto mesh = bake(level, scale);
    const auto query = own(bw_query_create(mesh.get(), nullptr, &error), bw_query_destroy, error);
    const bw_polygons *polygons = bw_mesh_get_polygons(mesh.get());
    const double step = bw_mesh_get_info(mesh.get())->resolution;
    plan *oracle = plan_create(polygons, step);
    PathWorkload workload = {bytes_of(mesh.get()), {}, {}, {}};

    // Points are rounded to the lattice, where brute force is exact too.
    uint64_t seed = 1;
    const auto random_place = [&](bw_vec3 &position) {
        for (;;) {
            const bw_hit hit = *bw_random_point(query.get(), &seed);
            if (hit.status != BW_HIT_FOUND) fail(level + " has no ground");
            const plan_place place = {plan_point_at(oracle, hit.position), hit.polygon};
            position = {polygons->vertices[0].x + static_cast<double>(place.at.x) * step, hit.position.y,
                        polygons->vertices[0].z + static_cast<double>(place.at.z) * step};
            if (plan_holds(oracle, place.polygon, place.at)) return place;
        }
    };
    while (workload.lengths.size() < count) {
        bw_vec3 from, to;
        const plan_place start = random_place(from), goal = random_place(to);
        if (polygons->islands[start.polygon] != polygons->islands[goal.polygon]) continue;
        workload.starts.push_back(from);
        workload.goals.push_back(to);
        workload.lengths.push_back(plan_distance(oracle, start, goal));
    }
    return workload;
}

PathWorkload short_paths_of(const PathWorkload &all) {
    std::vector<double> sorted = all.lengths;
    std::sort(sorted.begin(), sorted.end());
    PathWorkload shortest = {all.mesh_bytes, {}, {}, {}};
    for (size_t i = 0; i < all.lengths.size(); i++) {
        if (all.lengths[i] > sorted[sorted.size() / 10]) continue;
        shortest.starts.push_back(all.starts[i]);
        shortest.goals.push_back(all.goals[i]);
        shortest.lengths.push_back(all.lengths[i]);
    }
    return shortest;
}

} // namespace bench
