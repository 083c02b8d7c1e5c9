// Times one engine's crowd step on agents that suite_crowds.py has laid out.
//
// usage: bench_crowd plain|whole|detour THREADS AGENTS_FILE POSITIONS_FILE
// The first file has x, z, goal x and goal z of each agent; the second receives their last x and z.
#include "support/detour_mesh.h"
#include "support/harness.h"

#include <DetourCrowd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <numeric>

namespace {

// suite_crowds.py has the same numbers.
constexpr float dt = 0.05F, radius = 0.3F, speed = 1.4F, neighbour_distance = 3.4F;
constexpr int warm_steps = 80, timed_steps = 21, pillar_pitch = 10;
constexpr double pillar_half_width = 0.8;

struct Walker {
    bw_vec3 start, goal;
};

using Walkers = std::vector<Walker>;

struct Outcome {
    double seconds = 0;
    std::vector<bw_vec3> positions;
    size_t bytes_besides_paths = 0;
};

Walkers read_walkers(const std::string &path) {
    std::ifstream file(path);
    Walkers walkers;
    for (Walker w{}; file >> w.start.x >> w.start.z >> w.goal.x >> w.goal.z;) walkers.push_back(w);
    if (walkers.empty()) bench::fail("no agents in " + path);
    return walkers;
}

// A square round all starts and goals, with a pillar at each multiple of the pitch.
std::shared_ptr<bw_mesh> hall_of_pillars(const Walkers &walkers) {
    double reach = 0;
    for (const Walker &w : walkers) reach = std::max({reach, std::abs(w.goal.x), std::abs(w.goal.z)});
    const int last = static_cast<int>(reach / pillar_pitch) + 1;
    std::vector<bw_vec3> corners;
    auto add_square = [&](double x, double z, double half) {
        corners.insert(
            corners.end(),
            {{x - half, 0, z - half}, {x + half, 0, z - half}, {x + half, 0, z + half}, {x - half, 0, z + half}});
    };
    add_square(0, 0, (last + 0.5) * pillar_pitch);
    for (int row = -last; row <= last; row++) {
        for (int column = -last; column <= last; column++)
            add_square(column * pillar_pitch, row * pillar_pitch, pillar_half_width);
    }
    std::vector<uint32_t> indices(corners.size()), sizes(corners.size() / 4, 4);
    std::iota(indices.begin(), indices.end(), 0);
    bw_geometry outlines{};
    outlines.vertices = corners.data();
    outlines.vertex_count = outlines.index_count = corners.size();
    outlines.indices = indices.data();
    outlines.face_sizes = sizes.data();
    outlines.face_count = sizes.size();
    bw_error error;
    return bench::own(bw_mesh_from_outlines(&outlines, nullptr, &error), bw_mesh_destroy, error);
}

double median_step(const std::function<void()> &step) {
    for (int i = 0; i < warm_steps; i++) step();
    std::array<double, timed_steps> seconds{};
    for (double &each : seconds) each = bench::seconds_of(step);
    std::ranges::sort(seconds);
    return seconds[timed_steps / 2];
}

// Without a mesh it is plain ORCA, and each agent keeps the direction of its goal.
Outcome run_byway(const bw_mesh *mesh, const Walkers &walkers, uint32_t threads) {
    const size_t held_before = bench::heap::in_use();
    bw_error error;
    auto pool = bench::own(bw_pool_create(threads, nullptr, &error), bw_pool_destroy, error);
    bw_crowd_def def = bw_default_crowd_def();
    def.allocator = bench::heap::allocator();
    def.expected_agents = static_cast<uint32_t>(walkers.size());
    def.tasks = bw_pool_tasks(pool.get());
    def.avoidance = mesh != nullptr ? BW_AVOID_CROWD : BW_AVOID_PLAIN_ORCA;
    auto crowd = bench::own(bw_crowd_create(mesh, &def, &error), bw_crowd_destroy, error);
    bw_agent_def agent = bw_default_agent_def();
    agent.neighbour_distance = neighbour_distance;
    for (const Walker &w : walkers) {
        const bw_agent_id id = bw_crowd_add_agent(crowd.get(), w.start, &agent);
        const double x = w.goal.x - w.start.x, z = w.goal.z - w.start.z, scale = speed / std::hypot(x, z);
        const bw_status status = mesh != nullptr
                                     ? bw_crowd_set_goal(crowd.get(), id, w.goal)
                                     : bw_crowd_set_preferred_velocity(crowd.get(), id, {x * scale, 0, z * scale});
        if (status != BW_OK) bench::fail(bw_crowd_last_error(crowd.get())->message);
    }
    Outcome outcome{median_step([&] { bw_crowd_step(crowd.get(), dt); }), std::vector<bw_vec3>(walkers.size())};
    bw_agent_arrays arrays{};
    arrays.capacity = static_cast<uint32_t>(walkers.size());
    arrays.positions = outcome.positions.data();
    std::vector<bw_agent_id> ids(walkers.size());
    arrays.ids = ids.data();
    bw_crowd_read_agents(crowd.get(), &arrays);
    // This frees their paths and the def that they share. Their slots stay, and so does all scratch memory.
    for (const bw_agent_id id : ids) bw_crowd_remove_agent(crowd.get(), id);
    outcome.bytes_besides_paths = bench::heap::in_use() - held_before;
    return outcome;
}

std::array<float, 3> floats(bw_vec3 p) {
    return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

// It keeps the library's default avoidance, and does none of the optional path optimising.
Outcome run_detour(dtNavMesh *mesh, const Walkers &walkers) {
    dtCrowd crowd;
    if (!crowd.init(static_cast<int>(walkers.size()), radius, mesh)) bench::fail("DetourCrowd did not start");
    dtCrowdAgentParams params{};
    params.radius = radius;
    params.height = 2;
    params.maxSpeed = speed;
    params.maxAcceleration = 4 * speed;
    params.collisionQueryRange = neighbour_distance;
    params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE;
    for (const Walker &w : walkers) {
        const int index = crowd.addAgent(floats(w.start).data(), &params);
        dtPolyRef polygon = 0;
        std::array<float, 3> goal{};
        crowd.getNavMeshQuery()->findNearestPoly(floats(w.goal).data(), crowd.getQueryHalfExtents(), crowd.getFilter(0),
                                                 &polygon, goal.data());
        if (!crowd.requestMoveTarget(index, polygon, goal.data())) bench::fail("DetourCrowd refused a goal");
    }
    Outcome outcome{median_step([&] { crowd.update(dt, nullptr); }), {}};
    for (int i = 0; i < crowd.getAgentCount(); i++)
        outcome.positions.push_back({crowd.getAgent(i)->npos[0], 0, crowd.getAgent(i)->npos[2]});
    return outcome;
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 5) bench::fail("usage: bench_crowd plain|whole|detour THREADS AGENTS_FILE POSITIONS_FILE");
    const std::string mode = argv[1];
    const Walkers walkers = read_walkers(argv[3]);
    const auto mesh = mode == "plain" ? nullptr : hall_of_pillars(walkers);
    const auto detour_mesh = mode == "detour" ? bench::to_detour(mesh.get()) : nullptr;
    Outcome outcome;
    bench::Row row;
    row.peak_bytes = bench::heap::peak_of([&] {
        outcome = detour_mesh ? run_detour(detour_mesh.get(), walkers)
                              : run_byway(mesh.get(), walkers, static_cast<uint32_t>(std::stoul(argv[2])));
    });
    row.seconds = outcome.seconds;
    if (outcome.bytes_besides_paths != 0) {
        row.quality.emplace_back("bytes an agent besides paths", static_cast<double>(outcome.bytes_besides_paths) /
                                                                     static_cast<double>(walkers.size()));
    }
    bench::print(row);
    std::ofstream positions(argv[4]);
    positions.precision(9);
    for (const bw_vec3 &p : outcome.positions) positions << p.x << ' ' << p.z << '\n';
}
