// How time and memory grow, on one thread: a generated town, and one with ten times the area and all that is in it.
#include "support/harness.h"

#include <array>
#include <cmath>

namespace {

// Each lot has a house, and gets a crate and an agent.
constexpr double LOT = 10;
constexpr std::array<size_t, 2> LOTS_ALONG_X = {32, 128}, LOTS_ALONG_Z = {32, 80};
constexpr double SECONDS_EACH = 0.5;

using Mesh = std::shared_ptr<bw_mesh>;

struct Town {
    std::vector<bw_vec3> lots; // their low corners, which are in the streets
    std::string text;          // of the level, as OBJ
    std::shared_ptr<bw_geometry> level;
    Mesh mesh;
};

void require(bool holds, const bw_error &error) {
    if (!holds) bench::fail(error.message);
}

void add_vertex(std::string &text, double x, double y, double z) {
    text += "v " + std::to_string(x) + " " + std::to_string(y) + " " + std::to_string(z) + "\n";
}

// The ground of a lot, and a house that is turned by an angle of its own.
void add_lot(std::string &text, bw_vec3 low, double angle) {
    constexpr std::array<std::array<double, 2>, 4> SQUARE = {{{-1, -1}, {-1, 1}, {1, 1}, {1, -1}}};
    const double x = low.x + LOT / 2, z = low.z + LOT / 2, c = 2 * std::cos(angle), s = 2 * std::sin(angle);
    for (const auto &[u, v] : SQUARE) add_vertex(text, x + u * LOT / 2, 0, z + v * LOT / 2);
    text += "f -4 -3 -2 -1\n";
    for (const double y : {0, 4}) {
        for (const auto &[u, v] : SQUARE) add_vertex(text, x + u * c - v * s, y, z + u * s + v * c);
    }
    text += "f -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
}

bw_load_def load_def(bw_format format) {
    bw_load_def def = bw_default_load_def();
    def.allocator = bench::heap::allocator();
    def.format = format;
    return def;
}

std::shared_ptr<bw_geometry> load_level(const Town &town) {
    bw_error error;
    const bw_load_def def = load_def(BW_FORMAT_OBJ);
    return bench::own(bw_geometry_load_memory(town.text.data(), town.text.size(), &def, &error), bw_geometry_destroy,
                      error);
}

Mesh bake(const Town &town) {
    bw_error error;
    bw_bake_def def = bw_default_bake_def();
    def.allocator = bench::heap::allocator();
    return bench::own(bw_bake(town.level.get(), &def, &error), bw_mesh_destroy, error);
}

Town make_town(size_t size) {
    Town town;
    for (size_t row = 0; row < LOTS_ALONG_Z[size]; row++) {
        for (size_t column = 0; column < LOTS_ALONG_X[size]; column++) {
            town.lots.push_back({LOT * double(column), 0, LOT * double(row)});
            add_lot(town.text, town.lots.back(), double(town.lots.size()));
        }
    }
    town.level = load_level(town);
    town.mesh = bake(town);
    return town;
}

// Does the work once, and says whether the result is right. It holds what it needs.
using Work = std::function<bool()>;

bool has_ground_of(const Town &town, const Mesh &mesh) {
    return std::abs(bw_mesh_get_info(mesh.get())->area / bw_mesh_get_info(town.mesh.get())->area - 1) < 1e-3;
}

Work loading(const Town &town, bw_format format) {
    bw_error error;
    bw_save_def save = bw_default_save_def();
    save.format = format;
    const bw_buffer *saved = bw_mesh_save_memory(town.mesh.get(), &save, &error);
    require(saved != nullptr, error);
    const std::string bytes(saved->bytes, saved->size);
    bw_buffer_destroy(saved);
    return [&town, bytes, def = load_def(format)] {
        bw_error fault;
        bw_mesh *mesh = bw_mesh_load_memory(bytes.data(), bytes.size(), &def, &fault);
        return has_ground_of(town, bench::own(mesh, bw_mesh_destroy, fault));
    };
}

// Adds crates to the first lots in one commit, and removes them in another.
Work editing(const Town &town, size_t count) {
    const Mesh mesh = bake(town);
    return [&town, mesh, count] {
        bw_error error;
        std::vector<bw_obstacle_id> crates;
        const uint64_t revision = bw_mesh_revision(mesh.get());
        for (size_t i = 0; i < count; i++) {
            const bw_shape crate = bw_box({town.lots[i].x + 1, 0.5, town.lots[i].z + 1}, {1, 1, 1}, 30);
            crates.push_back(bw_mesh_add_obstacle(mesh.get(), &crate, &error));
        }
        require(bw_mesh_commit(mesh.get(), &error) == BW_OK, error);
        for (const bw_obstacle_id crate : crates)
            require(bw_mesh_remove_obstacle(mesh.get(), crate, &error) == BW_OK, error);
        require(bw_mesh_commit(mesh.get(), &error) == BW_OK, error);
        return bw_mesh_revision(mesh.get()) == revision + 2;
    };
}

// Each agent walks to a lot that is 16 further along both axes, or as far back. Timing begins when all have a path.
Work stepping(const Town &town) {
    bw_error error;
    const auto crowd = bench::own(bw_crowd_create(town.mesh.get(), nullptr, &error), bw_crowd_destroy, error);
    const auto across = [](double at) { return at + (std::fmod(at, 32 * LOT) < 16 * LOT ? 16 : -16) * LOT; };
    const double last_z = town.lots.back().z;
    bw_agent_id last = {};
    for (const bw_vec3 &lot : town.lots) {
        const double z = across(lot.z) > last_z ? lot.z - 16 * LOT : across(lot.z);
        last = bw_crowd_add_agent(crowd.get(), lot, nullptr);
        require(bw_crowd_set_goal(crowd.get(), last, {across(lot.x), 0, z}) == BW_OK,
                *bw_crowd_last_error(crowd.get()));
    }
    while (bw_crowd_agent_state(crowd.get(), last) == BW_AGENT_PLANNING) bw_crowd_step(crowd.get(), 1.0 / 60);
    return [&town, crowd] {
        return bw_crowd_step(crowd.get(), 1.0 / 60) == BW_OK && bw_crowd_active_count(crowd.get()) == town.lots.size();
    };
}

// Memory is the most that the work holds, with what `prepare` made for it.
void measure(const std::string &name, const std::array<Town, 2> &towns,
             const std::function<Work(const Town &)> &prepare) {
    std::array<bench::Row, 2> rows = {{{name, "usual", 0, 0, true, {}}, {name, "ten times", 0, 0, true, {}}}};
    std::array<Work, 2> works;
    std::vector<std::function<void()>> contenders;
    for (size_t i = 0; i < 2; i++) {
        const size_t before = bench::heap::in_use();
        works[i] = prepare(towns[i]);
        const size_t prepared = bench::heap::in_use() - before;
        contenders.emplace_back([&, i] { rows[i].valid = works[i]() && rows[i].valid; });
        rows[i].peak_bytes = prepared + bench::heap::peak_of(contenders[i]);
    }
    const std::vector<double> seconds = bench::race(contenders, SECONDS_EACH);
    rows[1].quality = {{"times the time", seconds[1] / seconds[0]},
                       {"times the memory", double(rows[1].peak_bytes) / double(rows[0].peak_bytes)}};
    for (size_t i = 0; i < 2; i++) {
        rows[i].seconds = seconds[i];
        bench::print(rows[i]);
    }
}

} // namespace

int main() {
    const std::array<Town, 2> towns = {make_town(0), make_town(1)};
    measure("Loading the level from OBJ", towns, [](const Town &town) -> Work {
        return [&town] { return load_level(town)->face_count == 6 * town.lots.size(); };
    });
    measure("Baking", towns,
            [](const Town &town) -> Work { return [&town] { return has_ground_of(town, bake(town)); }; });
    measure("Loading the mesh from .byway", towns, [](const Town &town) { return loading(town, BW_FORMAT_BYWAY); });
    measure("Loading the mesh from OBJ", towns, [](const Town &town) { return loading(town, BW_FORMAT_OBJ); });
    measure("Adding and removing one crate", towns, [](const Town &town) { return editing(town, 1); });
    measure("Adding and removing a crate on each lot", towns,
            [](const Town &town) { return editing(town, town.lots.size()); });
    measure("A step, with an agent for each lot", towns, stepping);
}
