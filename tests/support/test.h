// A tiny test harness. Each test_*.c is a program; an argument picks the tests whose names contain it.
#ifndef TEST_H
#define TEST_H

#include <byway/byway.h>

#include <math.h>
#include <stdatomic.h>

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

#define TEST(function)                                                                                                 \
    { #function, function }

#define TEST_MAIN(...)                                                                                                 \
    int main(int argc, char **argv) {                                                                                  \
        static const test_case cases[] = {__VA_ARGS__};                                                                \
        return test_run(cases, sizeof cases / sizeof cases[0], argc > 1 ? argv[1] : "");                               \
    }

// A failed check ends the program.
#define CHECK(condition) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, "%s", #condition))
#define CHECK_NEAR(actual, expected, tolerance) test_near(__FILE__, __LINE__, #actual, actual, expected, tolerance)
#define CHECK_MENTIONS(text, part) test_mentions(__FILE__, __LINE__, text, part)

// A budget for one slice.
#define WORK(units) (&(uint32_t){units})

int test_run(const test_case *cases, size_t count, const char *filter);
_Noreturn void test_fail(const char *file, int line, const char *format, ...);
void test_near(const char *file, int line, const char *name, double actual, double expected, double tolerance);
void test_mentions(const char *file, int line, const char *text, const char *part);

// Says what a property test is trying, such as its seed. It is printed if a check fails.
void test_context(const char *format, ...);

// A count of seeds, or of what they find, times the environment's BYWAY_SEEDS and rounded up.
uint32_t scaled(uint32_t usual);

// Zeroed memory that is freed when the test ends.
void *test_alloc(size_t count, size_t size);

// Seeded random numbers. Any value is a good seed.
uint64_t random_bits(uint64_t *seed);
uint32_t random_below(uint64_t *seed, uint32_t limit);
double random_between(uint64_t *seed, double low, double high);

// An allocator that counts, and that can be made to fail.
typedef struct test_heap {
    atomic_long allocations, live_blocks, live_bytes;
    long failing;       // the allocation that is refused, counted from 1; 0 means none
    bool keeps_failing; // so are all after it
    long most_bytes;    // that may be live; 0 means any number
} test_heap;

bw_allocator test_allocator(test_heap *heap);

#endif
