// What it takes to get a mesh ready for paths.
//
//     bench_preparation file NAME MESH     from the file's bytes to the first path, and building the index
//     bench_preparation size POLYGONS      the same for a generated mesh of about that many, without the index
#include "support/harness.h"

#include <cmath>

namespace {

using Loader = std::function<bw_mesh *(const bw_allocator &, bw_error *)>;

// Loads, and finds a path across the middle. Returns its length.
double first_path(const Loader &load, const bw_allocator &allocator, bw_query_def def) {
    bw_error error;
    const auto mesh = bench::own(load(allocator, &error), bw_mesh_destroy, error);
    const auto query = bench::own(bw_query_create(mesh.get(), &def, &error), bw_query_destroy, error);
    const bw_mesh_info *info = bw_mesh_get_info(mesh.get());
    const auto along = [info](double share) {
        return bw_vec3{std::lerp(info->low.x, info->high.x, share), 0, std::lerp(info->low.z, info->high.z, share)};
    };
    bw_path_def anywhere = bw_default_path_def();
    anywhere.snap_distance = HUGE_VAL;
    return bw_find_path(query.get(), along(0.25), along(0.75), &anywhere)->length;
}

void measure(const std::string &name, const std::string &engine, const Loader &load, const bw_query_def &def) {
    double length = 0;
    const size_t peak = bench::heap::peak_of([&] { length = first_path(load, bench::heap::allocator(), def); });
    const double seconds = bench::race({[&] { first_path(load, {}, def); }}, 0.5)[0];
    bench::print({name, engine, seconds, peak, length > 0, {{"path length", length}}});
}

Loader loader_of(const bw_buffer *file, const char *name) {
    return [file, name](const bw_allocator &allocator, bw_error *error) {
        bw_load_def def = bw_default_load_def();
        def.allocator = allocator;
        def.name = name;
        return bw_mesh_load_memory(file->bytes, file->size, &def, error);
    };
}

void measure_searches(const std::string &name, const Loader &load) {
    bw_query_def def = bw_default_query_def();
    measure(name, "with landmarks", load, def);
    def.use_landmarks = false;
    measure(name, "without landmarks", load, def);
}

void measure_file(const std::string &name, const char *path) {
    bw_error error;
    const auto text = bench::own(bw_text_load(path, nullptr, &error), bw_buffer_destroy, error);
    const Loader load = loader_of(text.get(), path);
    measure_searches(name, load);

    const auto pool = bench::own(bw_pool_create(2, nullptr, &error), bw_pool_destroy, error);
    const auto mesh = bench::own(load({}, &error), bw_mesh_destroy, error);
    const auto counted = bench::own(load(bench::heap::allocator(), &error), bw_mesh_destroy, error);
    bw_index_def def = bw_default_index_def();
    def.tasks = bw_pool_tasks(pool.get());
    const auto build = [&](bw_mesh *on) {
        if (bw_mesh_build_index(on, &def, &error) != BW_OK) bench::fail(error.message);
    };
    const size_t peak = bench::heap::peak_of([&] { build(counted.get()); });
    const double seconds = bench::race({[&] { build(mesh.get()); }}, 1)[0];
    const double megabytes = static_cast<double>(bw_mesh_get_info(mesh.get())->index_bytes) / 1e6;

    const auto saved = bench::own(bw_mesh_save_memory(mesh.get(), nullptr, &error), bw_buffer_destroy, error);
    measure(name, "from .byway with index", loader_of(saved.get(), nullptr), bw_default_query_def());
    bench::print({name, "building the index, 2 threads", seconds, peak, true, {{"index MB", megabytes}}});
}

// A grid of triangles with its vertices moved at random, and a fifth of its squares left out.
void measure_size(size_t polygons) {
    const auto side = static_cast<uint32_t>(std::sqrt(static_cast<double>(polygons) / 1.6));
    uint64_t state = 1;
    const auto random = [&state] {
        state = state * 6364136223846793005U + 1442695040888963407U;
        return std::ldexp(static_cast<double>(state >> 40), -24);
    };
    std::vector<bw_vec3> vertices;
    std::vector<uint32_t> indices;
    for (uint32_t z = 0; z <= side; z++) {
        for (uint32_t x = 0; x <= side; x++) {
            const auto v = static_cast<uint32_t>(vertices.size());
            vertices.push_back({x + 0.3 * random(), 0, z + 0.3 * random()});
            if (x == side || z == side || random() < 0.2) continue;
            indices.insert(indices.end(), {v, v + side + 1, v + side + 2, v, v + side + 2, v + 1});
        }
    }
    bw_geometry geometry = {};
    geometry.vertices = vertices.data();
    geometry.vertex_count = vertices.size();
    geometry.indices = indices.data();
    geometry.index_count = indices.size();
    measure_searches(std::to_string(indices.size() / 3) + " polygons",
                     [&](const bw_allocator &allocator, bw_error *error) {
                         bw_mesh_def def = bw_default_mesh_def();
                         def.allocator = allocator;
                         return bw_mesh_create(&geometry, &def, error);
                     });
}

} // namespace

int main(int argc, char **argv) {
    const std::vector<std::string> args(argv + 1, argv + argc);
    if (args.size() == 3 && args[0] == "file") {
        measure_file(args[1], args[2].c_str());
    } else if (args.size() == 2 && args[0] == "size") {
        measure_size(std::stoul(args[1]));
    } else {
        bench::fail("see the top of bench/preparation.cpp for usage");
    }
}
