// For snapshot.c alone: carries numbers, flags and arrays between memory and a stream of little-endian words.
#ifndef BWI_CROWD_STREAM_H
#define BWI_CROWD_STREAM_H

#include "crowd/crowd.h"

#include <string.h>

// No number in a sound world is larger than this.
#define LARGEST_NUMBER 1e16

typedef struct stream {
    const bw_crowd *crowd;
    const uint8_t *from; // if it reads
    uint8_t *to;         // if it writes; with neither, it only counts and hashes
    size_t at, size;
    uint64_t hash;
    bw_status status;
    const bw_mesh *ground;         // that the pins of the present agent are on; NULL if their zones are out of date
    bool is_behind, has_new_tiles; // the world has commits to catch up with
    bool has_other_zones;          // it was saved by a version that derives them differently
} stream;

static inline void require(stream *s, bool condition) {
    if (!condition && s->from && !s->status) s->status = BW_ERROR_DATA;
}

// This and the following return what was read, or else their argument. After a fault they read zeros.
static inline uint32_t carry_word(stream *s, uint32_t word) {
    if (s->from) {
        require(s, s->size - s->at >= 4);
        if (s->status) return 0;
        word = 0;
        for (size_t i = 0; i < 4; i++) word |= (uint32_t)s->from[s->at + i] << 8 * i;
    }
    for (size_t i = 0; s->to && i < 4; i++) s->to[s->at + i] = (uint8_t)(word >> 8 * i);
    s->at += 4;
    s->hash = bwi_mix(s->hash ^ word) + s->at;
    return word;
}

static inline uint64_t carry_long(stream *s, uint64_t bits) {
    uint64_t low = carry_word(s, (uint32_t)bits);
    return (uint64_t)carry_word(s, (uint32_t)(bits >> 32)) << 32 | low;
}

static inline uint32_t carry_below(stream *s, uint32_t word, uint32_t limit) {
    word = carry_word(s, word);
    require(s, word < limit);
    return s->status ? 0 : word;
}

static inline bool carry_flag(stream *s, bool flag) {
    return carry_below(s, flag, 2);
}

static inline double carry_setting(stream *s, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = carry_long(s, bits);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static inline double carry_double(stream *s, double value) {
    value = carry_setting(s, value);
    require(s, fabs(value) <= LARGEST_NUMBER);
    return value;
}

static inline float carry_float(stream *s, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = carry_word(s, bits);
    memcpy(&value, &bits, sizeof bits);
    require(s, fabsf(value) <= LARGEST_NUMBER);
    return value;
}

static inline void carry_vec(stream *s, bwi_vec *vec) {
    vec->x = carry_float(s, vec->x);
    vec->z = carry_float(s, vec->z);
}

static inline void carry_position(stream *s, bw_vec3 *position) {
    position->x = carry_double(s, position->x);
    position->y = carry_double(s, position->y);
    position->z = carry_double(s, position->z);
    // Corners and heights come from the mesh, which may reach further than any position that a crowd is given.
    require(s, s->crowd->mesh || !bwi_check_point(*position, 2 * BWI_FURTHEST, "position", NULL));
}

// Carries an array's count. When reading, it gives zeroed items, which the rest of the stream must be able to fill.
static inline void *carry_items(stream *s, void *items, uint32_t *count, uint32_t *capacity, size_t item_size) {
    uint32_t carried = carry_word(s, *count);
    if (!s->from) return items;
    require(s, carried <= (s->size - s->at) / 4);
    if (s->status || !carried) return NULL;
    items = bwi_allocate_zeroed(&s->crowd->def.allocator, carried, item_size);
    if (!items) s->status = BW_ERROR_MEMORY;
    *count = *capacity = items ? carried : 0;
    return items;
}

#define CARRY_COUNT(s, array)                                                                                          \
    ((array)->items = carry_items(s, (array)->items, &(array)->count, &(array)->capacity, sizeof *(array)->items))

// Saving works on copies, and so never writes to the crowd.
#define CARRY_ARRAY(s, array, Type, carry_item)                                                                        \
    CARRY_COUNT(s, array);                                                                                             \
    for (uint32_t i = 0; i < (array)->count; i++) {                                                                    \
        Type item = (array)->items[i];                                                                                 \
        carry_item(s, &item);                                                                                          \
        if ((s)->from) (array)->items[i] = item;                                                                       \
    }

static inline void carry_index(stream *s, uint32_t *index) {
    *index = carry_word(s, *index);
}

static inline void carry_id(stream *s, uint32_t *index, uint32_t *generation) {
    carry_index(s, index);
    carry_index(s, generation);
}

static inline void carry_flags(stream *s, bool *const *flags, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) bits |= (uint32_t)*flags[i] << i;
    bits = carry_below(s, bits, 1U << count);
    for (size_t i = 0; i < count; i++) *flags[i] = bits >> i & 1;
}

#define CARRY_FLAGS(s, ...) carry_flags(s, (bool *const[]){__VA_ARGS__}, BWI_COUNT_OF(((bool *const[]){__VA_ARGS__})))

#endif
