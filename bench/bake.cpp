// Bakes one level with Byway and with Recast, and judges each mesh against the level's own floors.
//
// Usage: bench_bake NAME LEVEL UNITS_PER_METRE CELL_SIZE ENGINE...
// The agent and the other settings are the defaults, scaled to the level's units. CELL_SIZE is in metres.
#include "support/harness.h"
#include "support/recast_baker.h"

#include <level.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

namespace {

constexpr int BYWAY_TILE_CELLS = 128;
constexpr double RACE_SECONDS = 1;

using Triangle = std::array<bw_vec3, 3>;

// Positive for a triangle that faces up.
double plan_area(const Triangle &t) {
    return ((t[1].z - t[0].z) * (t[2].x - t[0].x) - (t[1].x - t[0].x) * (t[2].z - t[0].z)) / 2;
}

std::optional<double> height_under(const Triangle &t, bw_vec3 p) {
    const double area = plan_area(t);
    double y = 0;
    for (size_t i = 0; i < 3; i++) {
        const double weight = plan_area({p, t[(i + 1) % 3], t[(i + 2) % 3]}) / area;
        if (!(weight > -1e-3)) return std::nullopt;
        y += weight * t[i].y;
    }
    return y;
}

bw_vec3 point_at(const float *numbers) {
    return {numbers[0], numbers[1], numbers[2]};
}

// A point of a mesh's surface, and the area that it stands for.
struct Sample {
    bw_vec3 at;
    double area;
};

struct Answer {
    size_t polygon_count = 0;
    std::vector<Sample> samples;
};

// The samples lie at no corner or edge, where a mesh is fitted best.
void add_samples(Answer &answer, const Triangle &t, const std::function<bw_vec3(bw_vec3)> &onto_surface) {
    for (size_t i = 0; i < 3; i++) {
        const bw_vec3 a = t[i], b = t[(i + 1) % 3], c = t[(i + 2) % 3];
        const bw_vec3 at = {(4 * a.x + b.x + c.x) / 6, (4 * a.y + b.y + c.y) / 6, (4 * a.z + b.z + c.z) / 6};
        answer.samples.push_back({onto_surface(at), std::abs(plan_area(t)) / 3});
    }
}

Answer answer_of(const bw_mesh *mesh) {
    bw_error error;
    const auto query = bench::own(bw_query_create(mesh, nullptr, &error), bw_query_destroy, error);
    bw_path_def def = bw_default_path_def();
    def.snap_distance = 2 * bw_mesh_get_info(mesh)->agent_height;
    const auto onto_surface = [&](bw_vec3 p) {
        const bw_path *path = bw_find_path(query.get(), p, p, &def);
        return path->point_count ? path->points[0] : p;
    };
    const bw_polygons &polygons = *bw_mesh_get_polygons(mesh);
    Answer answer{polygons.polygon_count, {}};
    for (uint32_t p = 0; p < polygons.polygon_count; p++) {
        const auto corner = [&](uint32_t c) { return polygons.vertices[polygons.indices[c]]; };
        for (uint32_t c = polygons.starts[p] + 2; c < polygons.starts[p + 1]; c++) {
            add_samples(answer, {corner(polygons.starts[p]), corner(c - 1), corner(c)}, onto_surface);
        }
    }
    return answer;
}

Answer answer_of(const std::vector<bench::RecastTile> &tiles) {
    Answer answer;
    for (const auto &[polygons, detail] : tiles) {
        answer.polygon_count += size_t(polygons->npolys);
        for (int p = 0; p < detail->nmeshes; p++) {
            const unsigned *part = &detail->meshes[4 * p];
            for (unsigned t = part[2]; t < part[2] + part[3]; t++) {
                const auto corner = [&, d = detail.get()](unsigned i) {
                    return point_at(&d->verts[3 * (part[0] + d->tris[4 * t + i])]);
                };
                add_samples(answer, {corner(0), corner(1), corner(2)}, [](bw_vec3 at) { return at; });
            }
        }
    }
    return answer;
}

// The faces of the level that point up, listed by the squares of a grid.
class Floors {
  public:
    Floors(const bench::Triangles &level, double square) : square_(square) {
        for (size_t i = 0; i < level.indices.size(); i += 3) {
            Triangle t;
            for (size_t k = 0; k < 3; k++) t[k] = point_at(&level.vertices[3 * size_t(level.indices[i + k])]);
            if (plan_area(t) <= 0) continue;
            const auto [low_x, high_x] = std::minmax({square_of(t[0].x), square_of(t[1].x), square_of(t[2].x)});
            const auto [low_z, high_z] = std::minmax({square_of(t[0].z), square_of(t[1].z), square_of(t[2].z)});
            for (long z = low_z; z <= high_z; z++) {
                for (long x = low_x; x <= high_x; x++) squares_[{x, z}].push_back(t);
            }
        }
    }

    // To the nearest floor straight over or under the point.
    double distance(bw_vec3 p) const {
        double nearest = INFINITY;
        const auto found = squares_.find({square_of(p.x), square_of(p.z)});
        if (found == squares_.end()) return nearest;
        for (const Triangle &t : found->second) {
            if (const auto y = height_under(t, p)) nearest = std::min(nearest, std::abs(*y - p.y));
        }
        return nearest;
    }

  private:
    long square_of(double coordinate) const {
        return std::lround(coordinate / square_);
    }

    double square_;
    std::map<std::pair<long, long>, std::vector<Triangle>> squares_;
};

// A mesh is valid if it has area, and nearly all of that is within a step's height of a floor.
void judge(bench::Row &row, const Answer &answer, const Floors &floors, double climb, double metre) {
    double area = 0, grounded = 0, error = 0;
    for (const Sample &sample : answer.samples) {
        const double distance = floors.distance(sample.at);
        area += sample.area;
        grounded += distance <= climb ? sample.area : 0;
        error += distance <= climb ? sample.area * distance : 0;
    }
    row.valid = grounded > 0.95 * area;
    row.quality = {{"polygons", double(answer.polygon_count)},
                   {"area m²", area / (metre * metre)},
                   {"mean height error mm", row.valid ? 1000 * error / grounded / metre : 0}};
}

struct Engine {
    std::string name;
    std::function<void()> bake;
    std::function<Answer()> answer;
};

Engine byway_engine(const std::string &name, const bw_geometry &level, bw_bake_def def, uint32_t threads) {
    bw_error error;
    const auto pool = bench::own(bw_pool_create(threads, nullptr, &error), bw_pool_destroy, error);
    def.tasks = bw_pool_tasks(pool.get());
    def.allocator = bench::heap::allocator();
    const auto bake = [&level, def, pool] {
        bw_error bake_error;
        return bench::own(bw_bake(&level, &def, &bake_error), bw_mesh_destroy, bake_error);
    };
    return {name, bake, [bake] { return answer_of(bake().get()); }};
}

Engine recast_engine(const std::string &name, const bench::Triangles &level, const bw_bake_def &def, int tile_cells) {
    const auto bake = [&level, def, tile_cells] { return bench::recast_bake(level, def, tile_cells); };
    return {name, bake, [bake] { return answer_of(bake()); }};
}

bw_bake_def scaled_def(double metre, double cell_size) {
    bw_bake_def def = bw_default_bake_def();
    def.cell_size = cell_size;
    for (double *length : {&def.cell_size, &def.cell_height, &def.agent_height, &def.agent_radius, &def.agent_max_climb,
                           &def.edge_max_len}) {
        *length *= metre;
    }
    return def;
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 6) bench::fail("usage: bench_bake NAME LEVEL UNITS_PER_METRE CELL_SIZE ENGINE...");
    const double metre = std::strtod(argv[3], nullptr);
    const bw_bake_def def = scaled_def(metre, std::strtod(argv[4], nullptr));
    bw_error error;
    const auto level = bench::own(level_load(&argv[2], 1, {1, false}, nullptr, &error), level_destroy, error);
    const bench::Triangles triangles = bench::triangles_of(*level);

    std::vector<Engine> engines = {
        byway_engine("Byway", *level, def, 1), byway_engine("Byway, 2 threads", *level, def, 2),
        recast_engine("Recast", triangles, def, 0), recast_engine("Recast, tiled", triangles, def, BYWAY_TILE_CELLS)};
    std::erase_if(engines, [&](const Engine &e) { return std::find(argv + 5, argv + argc, e.name) == argv + argc; });
    std::vector<std::function<void()>> bakes(engines.size());
    std::ranges::transform(engines, bakes.begin(), &Engine::bake);
    const std::vector<double> seconds = bench::race(bakes, RACE_SECONDS);

    const Floors floors(triangles, 8 * metre);
    for (size_t i = 0; i < engines.size(); i++) {
        bench::Row row{argv[1], engines[i].name, seconds[i], bench::heap::peak_of(bakes[i]), true, {}};
        judge(row, engines[i].answer(), floors, def.agent_max_climb, metre);
        bench::print(row);
    }
}
