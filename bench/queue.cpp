// How well a queue of paths keeps to a budget of 1 ms, with 1,000 waiting all the time.
//
//     bench_queue NAME scenario MESH SCEN
//     bench_queue NAME level LEVEL SCALE PAIRS
#include "support/detour_paths.h"
#include "support/harness.h"
#include "support/path_workload.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

namespace {

using bench::PathWorkload;

constexpr size_t waiting = 1000, updates = 2000;
constexpr double budget = 1e-3, allowed = 1.2e-3;

// Deals out the workload's queries in a scrambled order, again and again, and judges the answers.
struct Dealer {
    const PathWorkload &workload;
    size_t answered = 0, too_long = 0, failed = 0;

    [[nodiscard]] size_t query(size_t turn) const {
        return turn * 1000003 % workload.starts.size();
    }

    void judge(size_t number, double length, double precision) {
        const double shortest = workload.lengths[number], slack = precision * (10 + shortest);
        answered++;
        failed += std::isinf(length) || length < shortest - slack ? 1 : 0;
        too_long += std::isfinite(length) && length > shortest + slack ? 1 : 0;
    }
};

class BywayQueue {
  public:
    BywayQueue(const bw_mesh *mesh, Dealer &deals) : dealer(deals) {
        bw_error error;
        queue = bench::own(bw_queue_create(mesh, nullptr, &error), bw_queue_destroy, error);
        for (size_t i = 0; i < waiting; i++) ask();
    }

    void close() {
        std::vector<bw_request *> left(waiting);
        bw_queue_requests(queue.get(), left.data(), waiting);
        std::for_each(left.begin(), left.end(), bw_request_destroy);
    }

    size_t update() {
        return bw_queue_update(queue.get(), 0, budget)->peak_memory;
    }

  private:
    void ask() {
        const size_t number = dealer.query(asked++);
        bw_request_def def = bw_default_request_def();
        def.start = dealer.workload.starts[number];
        def.goal = dealer.workload.goals[number];
        bw_error error;
        bw_request *request = bw_request_create(&def, &error);
        if (request == nullptr || bw_queue_push(queue.get(), request, done, this, &error) != BW_OK) {
            bench::fail(error.message);
        }
    }

    static void done(void *user, bw_request *request, const bw_path *path) {
        auto *self = static_cast<BywayQueue *>(user);
        const double length = path->status == BW_PATH_COMPLETE ? path->length : HUGE_VAL;
        self->dealer.judge(self->dealer.query(self->dealer.answered), length, 1e-6);
        bw_request_destroy(request);
        self->ask();
    }

    Dealer &dealer;
    std::shared_ptr<bw_queue> queue;
    size_t asked = 0;
};

// Detour has no budgets of time, so this is the loop that its users write round the sliced search.
class DetourQueue {
  public:
    DetourQueue(const bw_mesh *source, Dealer &deals) : dealer(deals), detour(source) {}

    void update() {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(budget);
        do {
            const size_t number = dealer.query(dealer.answered);
            if (!is_searching) detour.begin(dealer.workload.starts[number], dealer.workload.goals[number]);
            is_searching = detour.advance(nodes_between_clocks);
            if (!is_searching) dealer.judge(number, bench::length_of(detour.finish()), 1e-4);
        } while (std::chrono::steady_clock::now() < deadline);
    }

  private:
    static constexpr int nodes_between_clocks = 128;

    Dealer &dealer;
    bench::DetourPaths detour;
    bool is_searching = false;
};

// Its time is that of a path. Every update counts, the first and coldest too.
bench::Row row_of(const std::string &name, const std::string &engine, std::vector<double> times, const Dealer &dealer) {
    std::sort(times.begin(), times.end());
    const auto answered = static_cast<double>(dealer.answered);
    const auto in_time = static_cast<double>(std::upper_bound(times.begin(), times.end(), allowed) - times.begin());
    return {name,
            engine,
            std::accumulate(times.begin(), times.end(), 0.0) / answered,
            0,
            dealer.failed <= dealer.answered / 100,
            {{"within 1.2 ms %", 100 * in_time / updates},
             {"99th percentile µs", 1e6 * times[updates * 99 / 100]},
             {"longest µs", 1e6 * times.back()},
             {"too long %", 100 * static_cast<double>(dealer.too_long) / answered}}};
}

void measure_byway(const std::string &name, const std::string &engine, const PathWorkload &workload,
                   const bw_mesh *mesh) {
    Dealer dealer{workload};
    BywayQueue queue(mesh, dealer);
    std::vector<double> times(updates);
    size_t peak = 0;
    for (double &time : times) time = bench::seconds_of([&] { peak = queue.update(); });
    queue.close();
    bench::Row row = row_of(name, engine, times, dealer);
    row.peak_bytes = peak;
    row.valid = dealer.failed + dealer.too_long == 0;
    bench::print(row);
}

void measure_detour(const std::string &name, const PathWorkload &workload, const bw_mesh *mesh) {
    Dealer dealer{workload};
    DetourQueue queue(mesh, dealer);
    std::vector<double> times(updates);
    for (double &time : times) time = bench::seconds_of([&] { queue.update(); });
    bench::print(row_of(name, "Detour", times, dealer));
}

} // namespace

int main(int argc, char **argv) {
    const std::vector<std::string> args(argv + 1, argv + argc);
    const bool is_scenario = args.size() == 4 && args[1] == "scenario";
    if (!is_scenario && (args.size() != 5 || args[1] != "level"))
        bench::fail("see the top of bench/queue.cpp for usage");
    const PathWorkload workload = is_scenario ? bench::scenario_workload(args[2], args[3])
                                              : bench::level_workload(args[2], std::stod(args[3]), std::stoul(args[4]));
    const auto mesh = workload.open();
    measure_detour(args[0], workload, mesh.get());
    measure_byway(args[0], "Byway", workload, mesh.get());
    bw_error error;
    if (bw_mesh_build_index(mesh.get(), nullptr, &error) != BW_OK) bench::fail(error.message);
    measure_byway(args[0], "Byway, index", workload, mesh.get());
}
