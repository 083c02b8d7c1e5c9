// bench_batch NAME MESH QUERIES: one call of bw_find_paths, as the yardstick for the same batch from Python.
#include "support/harness.h"

int main(int argc, char **argv) {
    if (argc != 4) bench::fail("usage: bench_batch NAME MESH QUERIES");
    bw_error error;
    auto mesh = bench::own(bw_mesh_load(argv[2], nullptr, &error), bw_mesh_destroy, error);
    auto ends = bench::own(bw_query_file_load(argv[3], nullptr, &error), bw_query_file_destroy, error);
    auto query = bench::own(bw_query_create(mesh.get(), nullptr, &error), bw_query_destroy, error);
    const auto count = static_cast<uint32_t>(ends->count);
    const bw_path_list *list = nullptr;
    auto search = [&] { list = bw_find_paths(query.get(), ends->starts, ends->goals, count, nullptr); };
    search();
    const double seconds = bench::race({search}, 0)[0];
    if (list->error != nullptr) bench::fail(list->error->message);
    double length = 0;
    for (uint32_t i = 0; i < count; i++) length += list->paths[i]->length;
    bench::print({argv[1], "C", seconds / count, 0, true, {{"mean length", length / count}}});
}
