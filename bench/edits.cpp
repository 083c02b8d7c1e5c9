// Changing a mesh, on one thread.
//
//     bench_edits NAME crates LEVEL UNITS_PER_METRE COPIES   adding and removing a crate, on COPIES x COPIES of a level
//     bench_edits NAME tile LEVEL UNITS_PER_METRE COPIES     replacing one tile of such a world
//     bench_edits NAME radius MESH SCEN RADIUS               deriving the ground for larger agents, and paths on it
#include "support/harness.h"
#include "support/path_workload.h"
#include "support/tile_cache.h"

#include <level.h>

#include <algorithm>
#include <array>

namespace {

constexpr size_t CRATES = 1000;
constexpr int ROUNDS = 5;

using Mesh = std::shared_ptr<bw_mesh>;

// The times of one engine, and how often the ground under a crate was not gone, or did not come back.
struct Tally {
    std::string engine;
    std::vector<double> edits = {}, paths = {};
    double wrong = 0;
};

double percentile(std::vector<double> times, size_t share) {
    std::sort(times.begin(), times.end());
    return times[times.size() * share / 100];
}

Mesh bake_copies(const bw_geometry &level, const bw_bake_def &def, size_t copies, bw_vec3 pitch) {
    std::vector<bw_geometry> parts(copies * copies, level);
    std::vector<std::array<double, 12>> moves(parts.size());
    for (size_t i = 0; i < parts.size(); i++) {
        const size_t column = i % copies, row = i / copies;
        moves[i] = {1, 0, 0, double(column) * pitch.x, 0, 1, 0, 0, 0, 0, 1, double(row) * pitch.z};
        parts[i].transform = moves[i].data();
        parts[i].next = i + 1 < parts.size() ? &parts[i + 1] : nullptr;
    }
    bw_error error;
    return bench::own(bw_bake(parts.data(), &def, &error), bw_mesh_destroy, error);
}

// The copies keep well apart.
bw_vec3 pitch_of(const Mesh &mesh, double scale) {
    const bw_mesh_info &info = *bw_mesh_get_info(mesh.get());
    return {info.high.x - info.low.x + 20 * scale, 0, info.high.z - info.low.z + 20 * scale};
}

void drop_crates(const Mesh &mesh, const std::vector<bw_vec3> &spots, double size, Tally &tally) {
    bw_error error;
    const auto query = bench::own(bw_query_create(mesh.get(), nullptr, &error), bw_query_destroy, error);
    bw_probe_def probe = bw_default_probe_def();
    probe.snap_distance = size / 2;
    const auto has_ground = [&](bw_vec3 at) {
        return bw_ground_point(query.get(), at, &probe)->status == BW_HIT_FOUND;
    };
    const auto commit = [&] {
        if (bw_mesh_commit(mesh.get(), &error) != BW_OK) bench::fail(error.message);
    };
    for (const bw_vec3 &spot : spots) {
        const bw_shape crate = bw_box({spot.x, spot.y + size / 2, spot.z}, {size, size, size}, 0);
        const bw_vec3 from = bw_slide(query.get(), spot, {spot.x - 2 * size, 0, spot.z}, nullptr)->position;
        const bw_vec3 to = bw_slide(query.get(), spot, {spot.x + 2 * size, 0, spot.z}, nullptr)->position;
        const bool was_there = has_ground(spot);
        bw_obstacle_id id;
        tally.edits.push_back(bench::seconds_of([&] {
            id = bw_mesh_add_obstacle(mesh.get(), &crate, &error);
            commit();
        }));
        tally.paths.push_back(bench::seconds_of([&] { bw_find_path(query.get(), from, to, nullptr); }));
        tally.wrong += has_ground(spot);
        tally.edits.push_back(bench::seconds_of([&] {
            bw_mesh_remove_obstacle(mesh.get(), id, &error);
            commit();
        }));
        tally.wrong += has_ground(spot) != was_there;
    }
}

void drop_crates(bench::TileCache &cache, const std::vector<bw_vec3> &spots, double size, Tally &tally) {
    for (const bw_vec3 &spot : spots) {
        const bool was_there = cache.has_ground_at(spot);
        dtObstacleRef id = 0;
        tally.edits.push_back(bench::seconds_of([&] {
            id = cache.add_cube({spot.x, spot.y + size / 2, spot.z}, size);
        }));
        tally.wrong += cache.has_ground_at(spot);
        tally.edits.push_back(bench::seconds_of([&] { cache.remove(id); }));
        tally.wrong += cache.has_ground_at(spot) != was_there;
    }
}

void race_crates(const std::string &name, const char *path, double scale, size_t copies) {
    bw_error error;
    const auto level = bench::own(level_load(&path, 1, {1, false}, nullptr, &error), level_destroy, error);
    const bw_bake_def def = bench::scaled_bake_def(scale);
    const Mesh mesh = bake_copies(*level, def, 1, {});
    const Mesh world = bake_copies(*level, def, copies, pitch_of(mesh, scale));
    const auto query = bench::own(bw_query_create(mesh.get(), nullptr, &error), bw_query_destroy, error);
    std::vector<bw_vec3> spots;
    for (uint64_t seed = 1; spots.size() < CRATES;) spots.push_back(bw_random_point(query.get(), &seed)->position);

    const bench::Triangles triangles = bench::triangles_of(*level);
    bench::TileCache usual(triangles, def, 48), small(triangles, def, 32);
    std::array<Tally, 4> tallies = {Tally{"DetourTileCache"}, Tally{"DetourTileCache, tiles of 32"}, Tally{"Byway"},
                                    Tally{"Byway, " + std::to_string(copies * copies) + " times the world"}};
    for (int round = 0; round < ROUNDS; round++) {
        drop_crates(usual, spots, scale, tallies[0]);
        drop_crates(small, spots, scale, tallies[1]);
        drop_crates(mesh, spots, scale, tallies[2]);
        drop_crates(world, spots, scale, tallies[3]);
    }
    for (const Tally &tally : tallies) {
        const double wrong = 100 * tally.wrong / double(tally.edits.size());
        bench::Row row = {name, tally.engine, percentile(tally.edits, 50), 0, wrong <= (tally.paths.empty() ? 2 : 0),
                          {}};
        row.quality = {{"99th percentile µs", 1e6 * percentile(tally.edits, 99)}, {"wrong %", wrong}};
        if (!tally.paths.empty()) row.quality.emplace_back("next short path µs", 1e6 * percentile(tally.paths, 50));
        bench::print(row);
    }
}

// The tile is baked beforehand, and is the same as the one that it replaces.
void time_tile(const std::string &name, const char *path, double scale, size_t copies) {
    bw_error error;
    const auto level = bench::own(level_load(&path, 1, {1, false}, nullptr, &error), level_destroy, error);
    bw_bake_def def = bench::scaled_bake_def(scale);
    const bw_vec3 pitch = pitch_of(bake_copies(*level, def, 1, {}), scale);
    for (const size_t side : {size_t{1}, copies}) {
        const Mesh mesh = bake_copies(*level, def, side, pitch);
        bw_mesh_tile first;
        bw_bake_def on_grid = def;
        if (!bw_mesh_get_tile(mesh.get(), 0, &first)) bench::fail(name + " has no ground");
        if (bw_mesh_get_bake_def(mesh.get(), &on_grid, &error) != BW_OK) bench::fail(error.message);
        const auto tile = bench::own(bw_bake_tiles(level.get(), {first.column, first.row, 1, 1}, &on_grid, &error),
                                     bw_buffer_destroy, error);
        const auto replace = [&] {
            if (bw_mesh_set_tiles(mesh.get(), tile->bytes, tile->size, &error) != BW_OK ||
                bw_mesh_commit(mesh.get(), &error) != BW_OK) {
                bench::fail(error.message);
            }
        };
        const uint32_t polygons = bw_mesh_get_info(mesh.get())->polygon_count;
        const double seconds = bench::race({replace}, 0.2)[0];
        bench::print({side > 1 ? name + ", " + std::to_string(side * side) + " times the world" : name,
                      "Byway",
                      seconds,
                      0,
                      bw_mesh_get_info(mesh.get())->polygon_count == polygons,
                      {{"polygons", double(polygons)}}});
    }
}

void time_radius(const std::string &name, const bench::PathWorkload &workload, double radius) {
    const Mesh mesh = workload.open(bench::heap::allocator());
    bw_error error;
    if (bw_mesh_prepare(mesh.get(), nullptr, &error) != BW_OK) bench::fail(error.message);
    bw_query_def def = bw_default_query_def();
    def.radius = radius;
    std::shared_ptr<bw_query> query;
    const size_t before = bench::heap::in_use();
    const double deriving = bench::seconds_of(
        [&] { query = bench::own(bw_query_create(mesh.get(), &def, &error), bw_query_destroy, error); });
    bench::Row row = {name, "Byway", deriving, bench::heap::in_use() - before, true, {}};
    const double searching = bench::seconds_of([&] {
        for (size_t i = 0; i < workload.starts.size(); i++) {
            row.valid &= bw_find_path(query.get(), workload.starts[i], workload.goals[i], nullptr)->error == nullptr;
        }
    });
    row.quality.emplace_back("path µs", 1e6 * searching / double(workload.starts.size()));
    bench::print(row);
}

} // namespace

int main(int argc, char **argv) {
    const std::vector<std::string> args(argv + 1, argv + argc);
    if (args.size() != 5) bench::fail("see the top of bench/edits.cpp for usage");
    if (args[1] == "crates") {
        race_crates(args[0], args[2].c_str(), std::stod(args[3]), std::stoul(args[4]));
    } else if (args[1] == "tile") {
        time_tile(args[0], args[2].c_str(), std::stod(args[3]), std::stoul(args[4]));
    } else {
        time_radius(args[0], bench::scenario_workload(args[2], args[3]), std::stod(args[4]));
    }
}
