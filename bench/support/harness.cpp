#include "harness.h"

#include <DetourAlloc.h>
#include <RecastAlloc.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace bench {
namespace {

std::string quoted(const std::string &text) {
    std::string result = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') result += '\\';
        result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
    return result + '"';
}

std::atomic<size_t> held, peak;

void *counted_allocate(size_t size) {
    void *block = std::malloc(size);
    const size_t now = held += malloc_usable_size(block);
    for (size_t seen = peak; now > seen && !peak.compare_exchange_weak(seen, now);) continue;
    return block;
}

void counted_release(void *block) {
    held -= malloc_usable_size(block);
    std::free(block);
}

// Counting costs a little, so the peers' hooks are in only while memory is being measured.
void hook_peers(bool counted) {
    rcAllocFunc *for_recast = [](size_t size, rcAllocHint) { return counted_allocate(size); };
    dtAllocFunc *for_detour = [](size_t size, dtAllocHint) { return counted_allocate(size); };
    rcAllocSetCustom(counted ? for_recast : nullptr, counted ? counted_release : nullptr);
    dtAllocSetCustom(counted ? for_detour : nullptr, counted ? counted_release : nullptr);
}

} // namespace

void print(const Row &row) {
    std::printf(R"({"workload": %s, "engine": %s, "seconds": %.6g, "peak_bytes": %zu, "valid": %s, "quality": {)",
                quoted(row.workload).c_str(), quoted(row.engine).c_str(), row.seconds, row.peak_bytes,
                row.valid ? "true" : "false");
    const char *separator = "";
    for (const auto &[name, value] : row.quality) {
        if (!std::isfinite(value)) fail(name + " of " + row.engine + " is not a number");
        std::printf("%s%s: %.6g", std::exchange(separator, ", "), quoted(name).c_str(), value);
    }
    std::printf("}}\n");
    (void)std::fflush(stdout);
}

void fail(const std::string &message) {
    (void)std::fprintf(stderr, "%s\n", message.c_str());
    std::_Exit(2);
}

double seconds_of(const std::function<void()> &work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> race(const std::vector<std::function<void()>> &contenders, double budget) {
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round < 3 || budget > 0; round++) {
        for (size_t i = 0; i < contenders.size(); i++) budget -= times[i].emplace_back(seconds_of(contenders[i]));
    }
    std::vector<double> medians;
    for (auto &rounds : times) {
        std::sort(rounds.begin(), rounds.end());
        medians.push_back(rounds[rounds.size() / 2]);
    }
    return medians;
}

bw_allocator heap::allocator() {
    return {[](void *, size_t size) { return counted_allocate(size); },
            [](void *, void *block) { counted_release(block); }, nullptr};
}

size_t heap::in_use() {
    return held;
}

size_t heap::peak_of(const std::function<void()> &work) {
    static int depth;
    const size_t before = peak = held.load();
    if (depth++ == 0) hook_peers(true);
    work();
    if (--depth == 0) hook_peers(false);
    return peak - before;
}

} // namespace bench
