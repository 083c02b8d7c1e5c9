// Shortest paths on one thread, from locating the ends to the finished points.
//
//     bench_paths NAME scenario MESH SCEN [BUDGET_MB]
//     bench_paths NAME links MESH SCEN COUNT SPAN
//     bench_paths NAME crates MESH SCEN COUNT
//     bench_paths NAME level LEVEL SCALE PAIRS
#include "support/detour_paths.h"
#include "support/harness.h"
#include "support/path_workload.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

using bench::PathWorkload;

// Finds a path and gives its length, or infinity if it is not complete.
using Finder = std::function<double(bw_vec3, bw_vec3)>;

struct Engine {
    std::string name;
    bool is_exact;
    std::function<Finder(const bw_allocator &)> create;
};

Finder detour_finder(const bw_mesh *source) {
    return [detour = std::make_shared<bench::DetourPaths>(source)](bw_vec3 start, bw_vec3 goal) {
        return bench::length_of(detour->find(start, goal));
    };
}

// A budget of 0 means no index.
Finder byway_finder(const std::shared_ptr<bw_mesh> &mesh, size_t budget) {
    bw_error error;
    bw_index_def def = bw_default_index_def();
    def.memory_budget = budget;
    if (budget > 0 && bw_mesh_build_index(mesh.get(), &def, &error) != BW_OK) bench::fail(error.message);
    const auto query = bench::own(bw_query_create(mesh.get(), nullptr, &error), bw_query_destroy, error);
    return [mesh, query](bw_vec3 start, bw_vec3 goal) {
        const bw_path *path = bw_find_path(query.get(), start, goal, nullptr);
        return path->status == BW_PATH_COMPLETE ? path->length : HUGE_VAL;
    };
}

std::vector<double> find_all(const Finder &find, const PathWorkload &workload) {
    std::vector<double> lengths(workload.starts.size());
    std::transform(workload.starts.begin(), workload.starts.end(), workload.goals.begin(), lengths.begin(),
                   std::ref(find));
    return lengths;
}

// An engine that is not exact is valid as long as it finds nearly all paths, and next to none that is too short.
void judge(const Engine &engine, const std::vector<double> &lengths, const PathWorkload &workload, bench::Row &row) {
    double too_long = 0, wrong = 0, excess = 0;
    const auto count = static_cast<double>(lengths.size());
    for (size_t i = 0; i < lengths.size(); i++) {
        const double shortest = workload.lengths[i],
                     slack = engine.is_exact ? 1e-5 + 1e-6 * shortest : 1e-3 + 1e-4 * shortest;
        if (std::isinf(lengths[i]) || lengths[i] < shortest - slack) {
            wrong++;
        } else if (lengths[i] > shortest + slack) {
            too_long++;
            excess += lengths[i] / shortest - 1;
        }
    }
    row.valid = engine.is_exact ? too_long + wrong == 0 : wrong <= count / 100;
    row.quality.emplace_back("too long %", 100 * too_long / count);
    if (too_long > 0) row.quality.emplace_back("mean excess %", 100 * excess / count);
    if (wrong > 0) row.quality.emplace_back("failed %", 100 * wrong / count);
}

std::vector<double> race_on(const std::vector<Finder> &finders, const PathWorkload &workload) {
    std::vector<std::function<void()>>
        passes; // two each: the first only warms the caches again after the others' turns
    for (const Finder &find : finders) passes.insert(passes.end(), 2, [&] { find_all(find, workload); });
    const std::vector<double> times = bench::race(passes, 2);
    std::vector<double> seconds;
    for (size_t i = 1; i < times.size(); i += 2)
        seconds.push_back(times[i] / static_cast<double>(workload.starts.size()));
    return seconds;
}

double slow_percentile(const Finder &find, const PathWorkload &workload) {
    std::vector<double> times;
    for (size_t i = 0; i < workload.starts.size(); i++) {
        times.push_back(bench::seconds_of([&] { find(workload.starts[i], workload.goals[i]); }));
    }
    std::sort(times.begin(), times.end());
    return times[times.size() * 99 / 100];
}

// Each of a sample of the queries comes after writing to more memory than the caches hold.
double with_cold_caches(const Finder &find, const PathWorkload &workload) {
    constexpr size_t samples = 100;
    static std::vector<uint64_t> ballast((128 << 20) / sizeof(uint64_t));
    double total = 0;
    for (size_t k = 0; k < samples; k++) {
        const size_t i = (2 * k + 1) * workload.starts.size() / (2 * samples);
        for (uint64_t &word : ballast) word++;
        total += bench::seconds_of([&] { find(workload.starts[i], workload.goals[i]); });
    }
    return total / samples;
}

void compare(const std::string &name, const std::vector<Engine> &engines, const PathWorkload &workload,
             bool in_detail) {
    std::vector<Finder> finders;
    finders.reserve(engines.size());
    for (const Engine &engine : engines) finders.push_back(engine.create({}));
    const std::vector<double> seconds = race_on(finders, workload);
    for (size_t e = 0; e < engines.size(); e++) {
        bench::Row row = {name, engines[e].name, seconds[e], 0, true, {}};
        bench::heap::peak_of([&] { // building is not counted: that has a table of its own
            const size_t before = bench::heap::in_use();
            const Finder find = engines[e].create(bench::heap::allocator());
            const size_t ready = bench::heap::in_use() - before;
            row.peak_bytes =
                ready + bench::heap::peak_of([&] { judge(engines[e], find_all(find, workload), workload, row); });
        });
        row.quality.emplace_back("99th percentile µs", 1e6 * slow_percentile(finders[e], workload));
        bench::print(row);
    }
    if (!in_detail) return;
    const std::vector<double> short_seconds = race_on(finders, bench::short_paths_of(workload));
    for (size_t e = 0; e < engines.size(); e++) {
        bench::print({name + ", shortest tenth", engines[e].name, short_seconds[e], 0, true, {}});
    }
    for (size_t e = 0; e < engines.size(); e++) {
        bench::print({name + ", cold caches", engines[e].name, with_cold_caches(finders[e], workload), 0, true, {}});
    }
}

PathWorkload workload_of(const std::vector<std::string> &args) {
    if (args.size() >= 4 && args[1] == "scenario") return bench::scenario_workload(args[2], args[3]);
    if (args.size() == 6 && args[1] == "links") {
        return bench::with_links(bench::scenario_workload(args[2], args[3]), std::stoul(args[4]), std::stod(args[5]));
    }
    if (args.size() == 5 && args[1] == "crates") {
        return bench::with_crates(bench::scenario_workload(args[2], args[3]), std::stoul(args[4]));
    }
    if (args.size() != 5 || args[1] != "level") bench::fail("see the top of bench/paths.cpp for usage");
    return bench::level_workload(args[2], std::stod(args[3]), std::stoul(args[4]));
}

} // namespace

int main(int argc, char **argv) {
    const std::vector<std::string> args(argv + 1, argv + argc);
    const PathWorkload workload = workload_of(args);
    const bool is_scenario = args[1] == "scenario";
    const auto byway = [&](const std::string &name, size_t budget) {
        return Engine{name, true, [&workload, budget](const bw_allocator &allocator) {
                          return byway_finder(workload.open(allocator), budget);
                      }};
    };
    std::vector<Engine> engines = {
        {"Detour", false,
         [&](const bw_allocator &) { return detour_finder(bench::without_cuts(workload.open()).get()); }},
        byway("Byway", 0),
        byway("Byway, index", bw_default_index_def().memory_budget),
    };
    if (is_scenario && args.size() == 5) {
        engines.push_back(byway("Byway, index in " + args[4] + " MB", std::stoul(args[4]) * 1000000));
    }
    compare(args[0], engines, workload, is_scenario);
}
