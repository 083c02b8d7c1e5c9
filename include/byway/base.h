// What every part of Byway shares: vectors, errors, memory, threads and progress.
//
// Conventions
// - Y is up, and walking happens in the XZ plane. Lengths are in the units of the level.
// - Options come in "def" structs. Start from bw_default_..._def() and change what you need, or pass NULL for the
//   defaults. A def records its own size, so later versions can add fields without breaking your program.
// - A result that comes as a const pointer belongs to its owner and may gain fields at its end. So give the library
//   only the pointer that it gave you, never a copy of the struct, unless that has `reserved` fields. If it has a
//   `size`, a copy serves once you have set that to the sizeof of your copy.
// - A struct with `reserved` fields keeps its size. Where you fill one in, start from all zero.
// - Enums may gain values, but no value changes. docs/compatibility.md has all that later versions keep.
// - An id whose `generation` is 0 names nothing. That is what a call gives when it fails to add something.
//   Discarding and restoring wind ids back, so drop those that you got since the commit or the save.
// - Each owner has one destroy call, which accepts NULL. There is no global state.
// - A `bw_error *` may be NULL. It is written only on failure.
#ifndef BYWAY_BASE_H
#define BYWAY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BW_VERSION_MAJOR 1
#define BW_VERSION_MINOR 0
#define BW_VERSION_PATCH 0

#ifdef __cplusplus
#define BW_LINKAGE extern "C"
#else
#define BW_LINKAGE
#endif

#if defined(_WIN32) && defined(BW_BUILDING_DLL)
#define BW_API BW_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define BW_API BW_LINKAGE __attribute__((visibility("default")))
#else
#define BW_API BW_LINKAGE
#endif

// Stands for "no such thing" where an index is expected.
#define BW_NONE UINT32_MAX

// The version of the library that is linked, such as "1.2.0".
BW_API const char *bw_version(void);

typedef struct bw_vec3 {
    double x, y, z;
} bw_vec3;

// The type of the numbers in an array that is passed or filled in bulk.
typedef enum bw_number_type {
    BW_DOUBLE = 0,
    BW_FLOAT = 1,
} bw_number_type;

typedef enum bw_status {
    BW_OK = 0,
    BW_ERROR_ARGUMENT = 1,  // NULL, a number that is not finite, or a setting out of its range
    BW_ERROR_MEMORY = 2,    // the allocator said no
    BW_ERROR_LIMIT = 3,     // the input is too large
    BW_ERROR_DATA = 4,      // geometry or a file's content is broken
    BW_ERROR_SYSTEM = 5,    // the system refused a file or a thread
    BW_ERROR_CANCELLED = 6, // the progress callback asked to stop
    BW_ERROR_STALE_ID = 7,  // what the id named has been removed
    BW_ERROR_OFF_MESH = 8,  // a position that has to be on the mesh is too far from it
} bw_status;

typedef struct bw_error {
    bw_status status;
    uint32_t line;     // in the text that was being read, from 1; otherwise 0
    uint32_t face;     // the one at fault in the geometry that was given, from 0; otherwise BW_NONE
    char message[512]; // one line that names the cause, and the file and line where there is one
} bw_error;

// A few words for a status, such as "out of memory".
BW_API const char *bw_status_text(bw_status status);

// The host's memory. All zero means malloc and free. Blocks must be aligned as malloc's are, and `allocate` may return
// NULL. Both functions must be thread-safe if the owner is used with tasks or from several threads.
typedef struct bw_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *block);
    void *user;
} bw_allocator;

// Told how far a long call has come, from 0 to 1, always on the thread that made the call. Returning false cancels it.
typedef struct bw_progress {
    bool (*report)(void *user, double fraction);
    void *user;
} bw_progress;

typedef void bw_task_function(void *context);

// The host's task system, or a bw_pool. All zero means that the calling thread does everything. No result depends on
// the number of workers.
typedef struct bw_tasks {
    // How many threads may work at once, the calling one included.
    uint32_t worker_count;
    // Arranges for function(context) to run once, on any thread, and returns a handle for `finish`. It may instead
    // run it at once and return NULL. Tasks never wait for each other.
    void *(*enqueue)(void *user, bw_task_function *function, void *context);
    // Returns when the task has run.
    void (*finish)(void *user, void *task);
    void *user;
} bw_tasks;

// A thread pool for hosts without a task system. Any number of owners and threads may share one.
typedef struct bw_pool bw_pool;

// `worker_count` includes the calling thread; 0 means one for each processor. `allocator` may be NULL.
BW_API bw_pool *bw_pool_create(uint32_t worker_count, const bw_allocator *allocator, bw_error *error);
// Nothing may be using the pool's tasks any more.
BW_API void bw_pool_destroy(bw_pool *pool);
BW_API bw_tasks bw_pool_tasks(bw_pool *pool);

// The vector instructions that a kernel runs on. All give the same bits, so choosing is for tests and benchmarks.
typedef enum bw_simd {
    BW_SIMD_BEST = 0,
    BW_SIMD_SCALAR = 1,
    BW_SIMD_SSE2 = 2,
    BW_SIMD_AVX2 = 3,
    BW_SIMD_WASM128 = 4,
    BW_SIMD_NEON = 5,
} bw_simd;

// Whether this build and this processor can run `simd`.
BW_API bool bw_simd_available(bw_simd simd);

#endif
