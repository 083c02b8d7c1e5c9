// Times a round of planning among agents beside plain online paths, and walks a crowd through two doors.
//
// usage: bench_mang NAME scenario MESH QUERIES | NAME level LEVEL UNITS | NAME throng | NAME doors
#include "support/harness.h"
#include "support/path_workload.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace {

constexpr uint32_t round_agents = 1000, door_agents = 200;
constexpr double usual_radius = 0.3, dt = 0.05, deadline = 600;

struct Errands {
    std::shared_ptr<bw_mesh> mesh;
    std::vector<bw_vec3> starts, goals;
    double radius = usual_radius;
};

// Evenly through the queries, since scenarios are sorted by length.
Errands errands_of(const bench::PathWorkload &workload, double units) {
    Errands errands{workload.open(), {}, {}, usual_radius * units};
    for (size_t i = 0; i < round_agents; i++) {
        errands.starts.push_back(workload.starts[i * workload.starts.size() / round_agents]);
        errands.goals.push_back(workload.goals[i * workload.starts.size() / round_agents]);
    }
    return errands;
}

// Two rooms of 30 by 40. For agents' centres the door at Z = 0 is 0.4 wide, and the one at Z = 14 is 4 wide.
std::shared_ptr<bw_mesh> two_rooms() {
    const std::array<std::array<double, 4>, 4> floors = {
        {{-30, -20, -0.5, 20}, {0.5, -20, 30, 20}, {-0.5, -0.2, 0.5, 0.2}, {-0.5, 12, 0.5, 16}}};
    std::vector<bw_vec3> corners;
    for (const auto &[x0, z0, x1, z1] : floors)
        corners.insert(corners.end(), {{x0, 0, z0}, {x0, 0, z1}, {x1, 0, z1}, {x1, 0, z0}});
    std::vector<uint32_t> indices(corners.size()), sizes(floors.size(), 4);
    std::iota(indices.begin(), indices.end(), 0);
    bw_geometry geometry{};
    geometry.vertices = corners.data();
    geometry.vertex_count = geometry.index_count = corners.size();
    geometry.indices = indices.data();
    geometry.face_sizes = sizes.data();
    geometry.face_count = sizes.size();
    bw_error error;
    return bench::own(bw_mesh_create(&geometry, nullptr, &error), bw_mesh_destroy, error);
}

// A block of agents, about 1 apart, before the narrow door. Each has the mirror image of its start for a goal.
Errands throng(uint32_t count, uint32_t per_row, uint64_t seed) {
    Errands errands{two_rooms(), {}, {}};
    const auto jitter = [&] {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        return 0.3 * (static_cast<double>(seed >> 40) / (1 << 24) - 0.5);
    };
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / per_row;
        const bw_vec3 start = {-4.0 - row + jitter(), 0, i % per_row - (per_row - 1) / 2.0 + jitter()};
        errands.starts.push_back(start);
        errands.goals.push_back({-start.x, 0, start.z});
    }
    return errands;
}

// With `row`, it checks each path against the plain one and the mesh.
void run_round(const Errands &e, const std::vector<bw_site> &sites, bw_mang *mang, bw_query *query, bench::Row *row) {
    bw_error error;
    if (bw_mang_update(mang, sites.data(), round_agents, &error) != BW_OK) bench::fail(error.message);
    bw_mover mover = bw_default_mover(mang);
    mover.radius = e.radius;
    double changed = 0;
    for (mover.site = 0; mover.site < round_agents; mover.site++) {
        const bw_vec3 start = e.starts[mover.site], goal = e.goals[mover.site];
        const bw_path *path = bw_find_path_among(query, &mover, start, goal, nullptr);
        if (row == nullptr) continue;
        const bw_path found = *path;
        const std::vector<bw_vec3> points(found.points, found.points + found.point_count);
        const bw_path plain = *bw_find_path(query, start, goal, nullptr);
        row->valid &= found.status == plain.status && found.length >= plain.length * (1 - 1e-9);
        row->valid &=
            bw_path_from_polyline(query, points.data(), found.point_count, nullptr)->status == BW_PATH_COMPLETE;
        changed += found.length > plain.length * (1 + 1e-6) ? 1 : 0;
    }
    if (row != nullptr) row->quality.emplace_back("changed %", 100 * changed / round_agents);
}

void time_rounds(const std::string &name, const Errands &e) {
    bw_error error;
    const auto query = bench::own(bw_query_create(e.mesh.get(), nullptr, &error), bw_query_destroy, error);
    bw_mang_def def = bw_default_mang_def();
    def.allocator = bench::heap::allocator();
    def.spacing = 2 * e.radius;
    std::shared_ptr<bw_mang> mang;
    const size_t before = bench::heap::in_use();
    const double creating = bench::seconds_of(
        [&] { mang = bench::own(bw_mang_create(e.mesh.get(), &def, &error), bw_mang_destroy, error); });
    std::vector<bw_site> solid(round_agents), yielding;
    for (size_t i = 0; i < round_agents; i++) solid[i] = {e.starts[i], e.radius, 4 * e.radius, false, 0, 0};
    yielding = solid;
    for (bw_site &site : yielding) site.gives_way = true;

    const std::vector<double> seconds =
        bench::race({[&] {
                         for (size_t i = 0; i < round_agents; i++)
                             bw_find_path(query.get(), e.starts[i], e.goals[i], nullptr);
                     },
                     [&] { run_round(e, solid, mang.get(), query.get(), nullptr); },
                     [&] { run_round(e, yielding, mang.get(), query.get(), nullptr); },
                     [&] { bw_mang_update(mang.get(), solid.data(), round_agents, nullptr); }},
                    0.5);
    bench::print({name, "Plain paths", seconds[0], 0, true, {}});
    for (size_t i = 1; i < 3; i++) {
        bench::Row row = {name, i == 1 ? "Among solid agents" : "Among agents that give way", seconds[i], 0, true, {}};
        row.quality.emplace_back("times plain", seconds[i] / seconds[0]);
        run_round(e, i == 1 ? solid : yielding, mang.get(), query.get(), &row);
        bench::print(row);
    }
    bench::print({name,
                  "The graph alone",
                  seconds[3],
                  bench::heap::in_use() - before,
                  true,
                  {{"creating, ms", 1e3 * creating}}});
}

struct Exodus {
    double simulated = 0, seconds = 0, longest_step = 0;
    bool has_ended = false;
};

Exodus walk(const Errands &e, const bw_request_table *planner) {
    bw_error error;
    const auto crowd = bench::own(bw_crowd_create(e.mesh.get(), nullptr, &error), bw_crowd_destroy, error);
    bw_profile_def profile = bw_default_profile_def();
    profile.table = planner;
    bw_crowd_set_profile(crowd.get(), 0, &profile);
    bw_agent_def def = bw_default_agent_def();
    def.leave_on_arrival = true;
    for (size_t i = 0; i < e.starts.size(); i++) {
        bw_crowd_set_goal(crowd.get(), bw_crowd_add_agent(crowd.get(), e.starts[i], &def), e.goals[i]);
    }
    Exodus exodus;
    while (bw_crowd_active_count(crowd.get()) > 0 && bw_crowd_time(crowd.get()) < deadline) {
        const double seconds = bench::seconds_of([&] { bw_crowd_step(crowd.get(), dt); });
        exodus.seconds += seconds;
        exodus.longest_step = std::max(exodus.longest_step, seconds);
    }
    exodus.simulated = bw_crowd_time(crowd.get());
    exodus.has_ended = bw_crowd_last_error(crowd.get())->status == BW_OK && exodus.simulated < deadline;
    return exodus;
}

// A row's time is the simulated one until the last agent has arrived: the median of five seeds.
void walk_through_doors(const std::string &name) {
    for (const bw_request_table *planner : {bw_path_table(), bw_mang_table()}) {
        std::vector<Exodus> runs;
        for (uint64_t seed = 1; seed <= 5; seed++) runs.push_back(walk(throng(door_agents, 14, seed), planner));
        std::ranges::sort(runs, {}, &Exodus::simulated);
        const Exodus &median = runs[2];
        bench::print({name,
                      planner == bw_mang_table() ? "Among agents" : "Plain paths",
                      median.simulated,
                      0,
                      std::ranges::all_of(runs, &Exodus::has_ended),
                      {{"soonest", runs.front().simulated},
                       {"latest", runs.back().simulated},
                       {"mean step, ms", 1e3 * median.seconds * dt / median.simulated},
                       {"longest step, ms", 1e3 * median.longest_step}}});
    }
}

} // namespace

int main(int argc, char **argv) {
    const std::string mode = argc > 2 ? argv[2] : "";
    if (mode == "scenario" && argc == 5) {
        time_rounds(argv[1], errands_of(bench::scenario_workload(argv[3], argv[4]), 1));
    } else if (mode == "level" && argc == 5) {
        const double units = std::stod(argv[4]);
        time_rounds(argv[1], errands_of(bench::level_workload(argv[3], units, round_agents), units));
    } else if (mode == "throng") {
        time_rounds(argv[1], throng(round_agents, 40, 1));
    } else if (mode == "doors") {
        walk_through_doors(argv[1]);
    } else {
        bench::fail("usage: bench_mang NAME scenario MESH QUERIES | NAME level LEVEL UNITS | NAME throng | NAME doors");
    }
}
