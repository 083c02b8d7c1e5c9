// Cheapest paths over tagged ground on one thread, beside Detour with area costs, judged by a Steiner-point search.
//
//     bench_costs NAME MESH STARTS
#include "../tests/support/steiner.h"
#include "support/detour_paths.h"
#include "support/harness.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr size_t goals_per_start = 50;
constexpr uint32_t patch_count = 150, steiner_parts = 32;
constexpr double largest_patch = 0.05; // its radius, as a share of the root of the area

struct End {
    bw_vec3 position;
    uint32_t polygon;
};

struct Pair {
    End start, goal;
    double best; // the oracle's cost
};

// Writes the points of a path, or none if it is not complete.
using Finder = std::function<void(const Pair &, std::vector<bw_vec3> &)>;

// The mesh of a file, with seeded round patches of tags.
std::shared_ptr<bw_mesh> load_and_paint(const std::string &path) {
    bw_error error;
    const auto plain = bench::own(bw_mesh_load(path.c_str(), nullptr, &error), bw_mesh_destroy, error);
    bw_polygons polygons = *bw_mesh_get_polygons(plain.get());
    uint64_t seed = 1;
    tariff_paint(&polygons, &seed, patch_count, largest_patch * std::sqrt(bw_mesh_get_info(plain.get())->area));
    std::vector<uint32_t> sizes(polygons.polygon_count);
    for (size_t p = 0; p < sizes.size(); p++) sizes[p] = polygons.starts[p + 1] - polygons.starts[p];
    bw_geometry geometry = {};
    geometry.vertices = polygons.vertices;
    geometry.vertex_count = polygons.vertex_count;
    geometry.indices = polygons.indices;
    geometry.index_count = polygons.starts[polygons.polygon_count];
    geometry.face_sizes = sizes.data();
    geometry.face_count = sizes.size();
    geometry.face_tags = polygons.tags;
    bw_mesh_def def = bw_default_mesh_def();
    def.weld = false;
    def.walls = polygons.walls;
    return bench::own(bw_mesh_create(&geometry, &def, &error), bw_mesh_destroy, error);
}

// Connected pairs of seeded random points. No two in a row share their start.
std::vector<Pair> draw_pairs(bw_query *query, steiner *oracle, size_t start_count) {
    uint64_t seed = 2;
    const auto draw = [&] {
        const bw_hit *hit = bw_random_point(query, &seed);
        return End{hit->position, hit->polygon};
    };
    std::vector<Pair> pairs(start_count * goals_per_start);
    for (size_t s = 0; s < start_count;) {
        const End start = draw();
        steiner_spread(oracle, start.polygon, start.position);
        size_t count = 0;
        for (size_t tries = 0; tries < 4 * goals_per_start && count < goals_per_start; tries++) {
            const End goal = draw();
            const double best = steiner_cost_to(oracle, goal.polygon, goal.position);
            if (!std::isinf(best)) pairs[count++ * start_count + s] = {start, goal, best};
        }
        s += count / goals_per_start;
    }
    return pairs;
}

// Detour's heuristic takes no cost to be under 1, so they are scaled to make that the lowest.
dtQueryFilter filter_for(const tariff &rules) {
    dtQueryFilter filter;
    const double lowest = *std::min_element(rules.costs, rules.costs + TARIFF_TAGS);
    for (int tag = 0; tag < TARIFF_TAGS; tag++) {
        if (std::isinf(rules.costs[tag])) {
            filter.setExcludeFlags(static_cast<unsigned short>(filter.getExcludeFlags() | 1U << tag));
        } else {
            filter.setAreaCost(tag, static_cast<float>(rules.costs[tag] / lowest));
        }
    }
    return filter;
}

Finder detour_finder(const bw_mesh *source, const tariff &rules) {
    const auto detour = std::make_shared<bench::DetourPaths>(source, filter_for(rules));
    return [detour](const Pair &pair, std::vector<bw_vec3> &points) {
        const std::span<const float> found = detour->find(pair.start.position, pair.goal.position);
        points.clear();
        for (size_t i = 0; i < found.size(); i += 3) points.push_back({found[i], found[i + 1], found[i + 2]});
    };
}

Finder byway_finder(bw_query *query, const tariff &rules) {
    bw_path_def def = bw_default_path_def();
    def.traversal = tariff_as_tables(&rules);
    return [query, def](const Pair &pair, std::vector<bw_vec3> &points) {
        const bw_path *path = bw_find_path(query, pair.start.position, pair.goal.position, &def);
        points.assign(path->points, path->points + (path->status == BW_PATH_COMPLETE ? path->point_count : 0));
    };
}

// The oracle prices each path from its points. One that is cheaper than the oracle's own counts as no excess.
void judge(const Finder &find, const std::vector<Pair> &pairs, steiner *oracle, double slack, bench::Row &row) {
    double failed = 0, excess = 0, worst = 0;
    std::vector<bw_vec3> points;
    for (const Pair &pair : pairs) {
        find(pair, points);
        const double cost = steiner_price(oracle, pair.start.polygon, points.data(),
                                          static_cast<uint32_t>(points.size()), pair.goal.polygon, slack);
        if (points.empty() || std::isinf(cost)) {
            failed++;
            continue;
        }
        excess += std::max(cost / pair.best - 1, 0.0);
        worst = std::max(cost / pair.best - 1, worst);
    }
    const auto count = static_cast<double>(pairs.size());
    const double mean = excess / (count - failed);
    row.valid = row.engine == "Detour" ? failed <= count / 100 : failed == 0 && mean <= 0.01 && worst <= 0.03;
    row.quality = {{"mean excess %", 100 * mean}, {"worst excess %", 100 * worst}};
    if (failed > 0) row.quality.emplace_back("failed %", 100 * failed / count);
}

void compare(const std::string &name, const bw_mesh *mesh, const tariff &rules, size_t start_count) {
    bw_error error;
    const auto query = bench::own(bw_query_create(mesh, nullptr, &error), bw_query_destroy, error);
    steiner *oracle = steiner_create(bw_mesh_get_polygons(mesh), &rules, steiner_parts);
    const std::vector<Pair> pairs = draw_pairs(query.get(), oracle, start_count);
    const std::vector<Finder> finders = {detour_finder(mesh, rules), byway_finder(query.get(), rules)};
    std::vector<bw_vec3> points;
    std::vector<std::function<void()>> passes;
    passes.reserve(finders.size());
    for (const Finder &find : finders) {
        passes.emplace_back([&] {
            for (const Pair &pair : pairs) find(pair, points);
        });
    }
    const std::vector<double> seconds = bench::race(passes, 2);
    for (size_t e = 0; e < finders.size(); e++) {
        bench::Row row = {name, e == 0 ? "Detour" : "Byway", seconds[e] / static_cast<double>(pairs.size()), 0, true,
                          {}};
        judge(finders[e], pairs, oracle, 8 * bw_mesh_get_info(mesh)->resolution, row);
        bench::print(row);
    }
}

} // namespace

int main(int argc, char **argv) {
    const std::vector<std::string> args(argv + 1, argv + argc);
    if (args.size() != 3) bench::fail("see the top of bench/costs.cpp for usage");
    const auto mesh = load_and_paint(args[1]);
    const size_t start_count = std::stoul(args[2]);
    compare(args[0] + ", avoided", mesh.get(), {{1, 1.5, 2, 3, 5, 10}, {}}, start_count);
    compare(args[0] + ", preferred too", mesh.get(), {{1, 0.5, 0.5, 2, 4, BW_FORBIDDEN}, {}}, start_count);
    compare(args[0] + ", forbidden", mesh.get(), {{1, 1, 1, 1, BW_FORBIDDEN, BW_FORBIDDEN}, {}}, start_count);
}
