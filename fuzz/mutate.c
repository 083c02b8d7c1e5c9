#include "mutate.h"

#include <stdio.h>
#include <string.h>

#define ONE_OF(array, seed) (array)[roll(seed, COUNT_OF(array))]

typedef struct range {
    size_t at, size;
} range;

static const double awkward_numbers[] = {0,    -0.0,   1,       -1,     0.5,   2,        1e-3, 1e-6,
                                         1e-9, 1e-30,  1e-300,  5e-324, 1e3,   1e6,      -1e6, 0.9e9,
                                         -2e9, 0.9e15, -0.9e15, 1e30,   1e300, INFINITY, NAN};

uint32_t roll(uint64_t *seed, size_t count) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 33) % count);
}

static double nudge(double number, uint64_t *seed) {
    static const double factors[] = {-1, 0.5, 2, 1 + 1e-9, 1e-3, 1e3};
    if (roll(seed, 2)) return ONE_OF(awkward_numbers, seed);
    return roll(seed, 2) ? number * ONE_OF(factors, seed) : number + roll(seed, 9) - 4;
}

static uint32_t nudge_word(uint32_t word, uint64_t *seed) {
    static const uint32_t awkward[] = {0,         1, 2, 3, 1U << 25, -(1U << 25), INT32_MAX, 1U << 31, UINT32_MAX - 1,
                                       UINT32_MAX};
    uint32_t way = roll(seed, 4);
    if (way == 0) return ONE_OF(awkward, seed);
    if (way == 1) return word ^ 1U << roll(seed, 32);
    return way == 2 ? word + roll(seed, 9) - 4 : roll(seed, 24);
}

// It takes the host to be little-endian; on another it is only less clever.
static void mutate_words(uint8_t *bytes, size_t size, uint64_t *seed) {
    size_t words = size / 4 - 1, at = 4 * (size_t)roll(seed, words);
    size_t near = at + 4 * (size_t)roll(seed, 33),
           other = roll(seed, 2) && near >= 64 && near - 64 < 4 * words ? near - 64 : 4 * (size_t)roll(seed, words);
    union {
        uint32_t word;
        float narrow;
        double wide;
        uint8_t bytes[8];
    } value;
    memcpy(&value, bytes + at, sizeof value);
    uint32_t way = roll(seed, 8);
    if (way < 3) value.word = nudge_word(value.word, seed);
    if (way == 3) value.narrow = (float)fmax(-1e38, fmin(nudge(value.narrow, seed), 1e38));
    if (way == 4 || way == 5) value.wide = nudge(value.wide, seed);
    if (way >= 6) memcpy(&value, bytes + other, way == 6 ? 4 : 8);
    memcpy(bytes + at, &value, sizeof value);
}

static bool holds(const char *set, uint8_t byte) {
    return byte && strchr(set, byte);
}

// The stretch of bytes from `set` that is at or after a random place, or with `is_in` false one of all other bytes.
static range pick_stretch(const uint8_t *bytes, size_t size, const char *set, bool is_in, uint64_t *seed) {
    size_t at = roll(seed, size);
    while (at < size && holds(set, bytes[at]) != is_in) at++;
    size_t end = at;
    while (end < size && holds(set, bytes[end]) == is_in) end++;
    while (at > 0 && holds(set, bytes[at - 1]) == is_in) at--;
    return (range){at, end - at};
}

static size_t mutate_text(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed) {
    uint32_t way = roll(seed, 8);
    const char *set = way < 6 ? "0123456789.-" : "\n";
    range old = pick_stretch(bytes, size, set, way < 6, seed), other = pick_stretch(bytes, size, set, way < 6, seed);
    char text[256];
    size_t length = other.size < sizeof text ? other.size : 0;
    memcpy(text, bytes + other.at, length);
    if (way < 2) length = (size_t)snprintf(text, sizeof text, "%u", roll(seed, 17));
    if (way == 2) length = (size_t)snprintf(text, sizeof text, "%g", ONE_OF(awkward_numbers, seed));
    if (way == 3) length = (size_t)snprintf(text, sizeof text, "%.12g", roll(seed, 17) + nudge(1e-5, seed));
    if (way == 6) text[length++] = '\n', old.size = 0;
    if (way == 7) length = 0;
    if (size - old.size + length > capacity) return size;
    memmove(bytes + old.at + length, bytes + old.at + old.size, size - old.at - old.size);
    memcpy(bytes + old.at, text, length);
    return size - old.size + length;
}

size_t mutate(input_kind kind, uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed) {
    if (size < 8) return size;
    if (kind == INPUT_TEXT) return mutate_text(bytes, size, capacity, seed);
    if (kind == INPUT_WORDS) mutate_words(bytes, size, seed);
    if (kind == INPUT_BYTES) {
        size_t at = roll(seed, size);
        bytes[at] = (uint8_t)(roll(seed, 2) ? roll(seed, 256) : roll(seed, 16));
    }
    return size;
}
