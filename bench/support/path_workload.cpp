#include "path_workload.h"

extern "C" {
#include "../../tests/support/maze.h"
}
#include "../../tests/support/plan.h"
#include "harness.h"
#include "level.h"

#include <algorithm>
#include <cmath>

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
    const bw_bake_def def = scaled_bake_def(scale);
    return own(bw_bake(geometry.get(), &def, &error), bw_mesh_destroy, error);
}

struct Link {
    bw_vec3 from, to;
    bool is_one_way;
};

std::vector<Link> random_links(bw_query *query, size_t count, double span) {
    std::vector<Link> links;
    for (uint64_t seed = 1; links.size() < count;) {
        Link link = {bw_random_point(query, &seed)->position, {}, links.size() % 2 == 0};
        do link.to = bw_random_point(query, &seed)->position;
        while (gap(link.from, link.to) > span);
        links.push_back(link);
    }
    return links;
}

// Bellman and Ford's search over the ways across links.
class LinkOracle {
  public:
    LinkOracle(bw_query *without_links, const std::vector<Link> &links) : query(without_links), ways(links) {
        def.want_points = def.want_partial = false;
        for (const Link &link : links) {
            if (!link.is_one_way) ways.push_back({link.to, link.from, false});
        }
        for (const Link &first : ways) {
            for (const Link &second : ways) onward.push_back(through(first.to, second));
        }
    }

    double shortest(bw_vec3 start, bw_vec3 goal, double on_foot) const {
        std::vector<double> costs(ways.size()), before;
        std::transform(ways.begin(), ways.end(), costs.begin(), [&](const Link &way) { return through(start, way); });
        while (costs != before) {
            before = costs;
            for (size_t i = 0; i < onward.size(); i++) {
                costs[i % ways.size()] = std::min(costs[i % ways.size()], costs[i / ways.size()] + onward[i]);
            }
        }
        for (size_t i = 0; i < ways.size(); i++) {
            if (costs[i] + gap(ways[i].to, goal) < on_foot)
                on_foot = std::min(on_foot, costs[i] + walk(ways[i].to, goal));
        }
        return on_foot;
    }

  private:
    double walk(bw_vec3 from, bw_vec3 to) const {
        const bw_path *path = bw_find_path(query, from, to, &def);
        return path->status == BW_PATH_COMPLETE ? path->length : HUGE_VAL;
    }

    double through(bw_vec3 from, const Link &way) const {
        return walk(from, way.from) + gap(way.from, way.to);
    }

    bw_query *query;
    bw_path_def def = bw_default_path_def();
    std::vector<Link> ways;
    std::vector<double> onward; // from the end of each way to the end of each
};

} // namespace

bw_bake_def scaled_bake_def(double scale) {
    bw_bake_def def = bw_default_bake_def();
    for (double *length : {&def.cell_size, &def.cell_height, &def.agent_height, &def.agent_radius, &def.agent_max_climb,
                           &def.edge_max_len}) {
        *length *= scale;
    }
    return def;
}

std::shared_ptr<bw_mesh> without_cuts(const std::shared_ptr<bw_mesh> &mesh) {
    if (bw_mesh_stamp_count(mesh.get()) == 0) return mesh;
    bw_error error;
    const auto ground = own(bw_mesh_copy_ground(mesh.get(), 0, &error), bw_polygons_destroy, error);
    return own(mesh_of(ground.get(), nullptr, &error), bw_mesh_destroy, error);
}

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

PathWorkload with_links(const PathWorkload &plain, size_t count, double span) {
    bw_error error;
    const auto ground = plain.open(), mesh = plain.open();
    if (bw_mesh_build_index(ground.get(), nullptr, &error) != BW_OK) fail(error.message);
    const auto query = own(bw_query_create(ground.get(), nullptr, &error), bw_query_destroy, error);
    const std::vector<Link> links = random_links(query.get(), count, span);
    for (const Link &link : links) {
        bw_link_def def = bw_default_link_def();
        def.one_way = link.is_one_way;
        if (bw_mesh_add_link(mesh.get(), link.from, link.to, &def, &error).generation == 0) fail(error.message);
    }
    if (bw_mesh_commit(mesh.get(), &error) != BW_OK) fail(error.message);
    PathWorkload linked = {bytes_of(mesh.get()), plain.starts, plain.goals, {}};
    const LinkOracle oracle(query.get(), links);
    for (size_t i = 0; i < plain.lengths.size(); i++) {
        linked.lengths.push_back(oracle.shortest(plain.starts[i], plain.goals[i], plain.lengths[i]));
    }
    return linked;
}

PathWorkload with_crates(const PathWorkload &plain, size_t count) {
    bw_error error;
    const auto mesh = plain.open();
    const auto placer = own(bw_query_create(mesh.get(), nullptr, &error), bw_query_destroy, error);
    for (uint64_t seed = 1, i = 0; i < count; i++) {
        const bw_vec3 spot = bw_random_point(placer.get(), &seed)->position;
        const bw_shape crate = bw_box({spot.x, spot.y + 0.5, spot.z}, {1, 1, 1}, 0);
        if (bw_mesh_add_obstacle(mesh.get(), &crate, &error).generation == 0) fail(error.message);
    }
    if (bw_mesh_commit(mesh.get(), &error) != BW_OK) fail(error.message);
    const auto ground = without_cuts(mesh);
    const auto query = own(bw_query_create(ground.get(), nullptr, &error), bw_query_destroy, error);
    bw_path_def def = bw_default_path_def();
    def.snap_distance = 1e-4;
    PathWorkload cut = {bytes_of(mesh.get()), {}, {}, {}};
    for (size_t i = 0; i < plain.lengths.size(); i++) {
        const bw_path *path = bw_find_path(query.get(), plain.starts[i], plain.goals[i], &def);
        if (path->status != BW_PATH_COMPLETE) continue;
        cut.starts.push_back(plain.starts[i]);
        cut.goals.push_back(plain.goals[i]);
        cut.lengths.push_back(path->length);
    }
    return cut;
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
