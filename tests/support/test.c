#include "test.h"

#include "folder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union block_header {
    union block_header *next;
    max_align_t alignment;
} block_header;

static const char *running = "";
static char context[256];
static block_header *blocks;

int test_run(const test_case *cases, size_t count, const char *filter) {
    size_t passed = 0;
    CHECK(enter_temporary_folder());
    for (size_t i = 0; i < count; i++) {
        if (!strstr(cases[i].name, filter)) continue;
        running = cases[i].name;
        context[0] = '\0';
        cases[i].run();
        while (blocks) {
            block_header *old = blocks;
            blocks = old->next;
            free(old);
        }
        printf("ok    %s\n", running);
        passed++;
    }
    remove_temporary_folder();
    printf("%zu passed, 0 failed\n", passed);
    return passed == 0;
}

_Noreturn void test_fail(const char *file, int line, const char *format, ...) {
    printf("FAIL  %s %s\n      %s:%d: ", running, context, file, line);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
    (void)fflush(stdout);
    remove_temporary_folder();
    _Exit(1);
}

void test_near(const char *file, int line, const char *name, double actual, double expected, double tolerance) {
    if (fabs(actual - expected) <= tolerance) return;
    test_fail(file, line, "%s is %.12g, not within %g of %.12g", name, actual, tolerance, expected);
}

void test_mentions(const char *file, int line, const char *text, const char *part) {
    if (!strstr(text, part)) test_fail(file, line, "\"%s\" does not mention \"%s\"", text, part);
}

void test_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

uint32_t scaled(uint32_t usual) {
    const char *text = getenv("BYWAY_SEEDS");
    double factor = text ? strtod(text, NULL) : 1;
    CHECK(factor > 0 && usual * factor < UINT32_MAX);
    return (uint32_t)ceil(usual * factor);
}

void *test_alloc(size_t count, size_t size) {
    block_header *block = calloc(1, sizeof *block + count * size);
    CHECK(block);
    block->next = blocks;
    blocks = block;
    return block + 1;
}

// SplitMix64.
uint64_t random_bits(uint64_t *seed) {
    uint64_t bits = *seed += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

uint32_t random_below(uint64_t *seed, uint32_t limit) {
    return (uint32_t)((random_bits(seed) >> 32) * limit >> 32);
}

double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * ((double)(random_bits(seed) >> 11) / (double)(1ULL << 53));
}

static void *counted_allocate(void *user, size_t size) {
    test_heap *heap = user;
    long number = ++heap->allocations;
    if (number == heap->failing || (heap->keeps_failing && heap->failing && number > heap->failing)) return NULL;
    if (heap->most_bytes && (double)size + (double)heap->live_bytes > (double)heap->most_bytes) return NULL;
    max_align_t *block = malloc(sizeof *block + size);
    if (!block) return NULL;
    *(size_t *)block = size;
    heap->live_blocks++;
    heap->live_bytes += (long)size;
    return block + 1;
}

static void counted_release(void *user, void *block) {
    test_heap *heap = user;
    size_t *size = (size_t *)((max_align_t *)block - 1);
    heap->live_blocks--;
    heap->live_bytes -= (long)*size;
    free(size);
}

bw_allocator test_allocator(test_heap *heap) {
    return (bw_allocator){counted_allocate, counted_release, heap};
}
