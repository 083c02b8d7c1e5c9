// Memory that is handed out piece by piece and given back all at once.
#ifndef BWI_ARENA_H
#define BWI_ARENA_H

#include <byway/base.h>

// Start one as (bwi_arena){.allocator = allocator}.
typedef struct bwi_arena {
    bw_allocator allocator;
    struct bwi_arena_chunk *first, *current;
    size_t used; // of the current chunk
    bool failed; // set by a failed request, so that a row of requests needs only one check
} bwi_arena;

typedef struct bwi_arena_mark {
    struct bwi_arena_chunk *chunk;
    size_t used;
} bwi_arena_mark;

// NULL means failure. An empty piece is not NULL.
void *bwi_arena_take(bwi_arena *arena, size_t count, size_t size);
// The same, with every byte set to `byte`: 0 for zeros, 0xFF for BW_NONE.
void *bwi_arena_take_filled(bwi_arena *arena, size_t count, size_t size, int byte);

#define BWI_TAKE(arena, Type, count) ((Type *)bwi_arena_take(arena, count, sizeof(Type)))
#define BWI_TAKE_ZEROED(arena, Type, count) ((Type *)bwi_arena_take_filled(arena, count, sizeof(Type), 0))
#define BWI_TAKE_NONES(arena, count) ((uint32_t *)bwi_arena_take_filled(arena, count, sizeof(uint32_t), 0xFF))

static inline bwi_arena_mark bwi_arena_here(const bwi_arena *arena) {
    return (bwi_arena_mark){arena->current, arena->used};
}

// Takes back what was handed out since `mark`, and keeps the memory for later requests.
void bwi_arena_rewind(bwi_arena *arena, bwi_arena_mark mark);
// Takes back everything, keeps the memory, and forgets a failure.
void bwi_arena_reset(bwi_arena *arena);
// Gives the memory back to the allocator. The arena is then empty, and usable.
void bwi_arena_release(bwi_arena *arena);

#endif
