// What the benchmark programs share: timing, measuring memory, and printing rows for run.py.
#pragma once

#include <byway/byway.h>

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bench {

// One engine on one workload.
struct Row {
    std::string workload, engine;
    double seconds = 0; // for one unit of the work: a bake, a path, a step
    size_t peak_bytes = 0;
    bool valid = true;
    std::vector<std::pair<std::string, double>> quality;
};

// Prints the row as a line of JSON.
void print(const Row &row);

[[noreturn]] void fail(const std::string &message);

double seconds_of(const std::function<void()> &work);

// Runs the contenders in turns, so that a busy moment of the machine costs them all alike, for about `budget` seconds
// and at least three rounds. Returns the median time of each.
std::vector<double> race(const std::vector<std::function<void()>> &contenders, double budget);

// Measures what Byway, Recast and Detour hold on the heap, through their allocator hooks. Give Byway `allocator()`.
namespace heap {
bw_allocator allocator();
size_t in_use();
// The most that was held during `work`, beyond what was held before.
size_t peak_of(const std::function<void()> &work);
} // namespace heap

// Owns what a C library made, and ends the program with `error` if that is nothing.
template <class T, class Destroy> auto own(T *made, Destroy destroy, const bw_error &error) {
    if (made == nullptr) fail(error.message);
    return std::shared_ptr<T>(made, destroy);
}

} // namespace bench
