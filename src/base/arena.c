#include "base/arena.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/scalar.h"

#include <string.h>

// Under AddressSanitizer the gaps between pieces are poisoned, so that it still sees overruns.
#ifdef BWI_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define POISON(start, size) __asan_poison_memory_region(start, size)
#define UNPOISON(start, size) __asan_unpoison_memory_region(start, size)
#define GAP 32
#else
#define POISON(start, size) ((void)0)
#define UNPOISON(start, size) ((void)0)
#define GAP 0
#endif

enum {
    ALIGNMENT = 16,
    SMALLEST_CHUNK = 4 << 10,
    LARGEST_SHARED_CHUNK = 256 << 10,
};

typedef struct bwi_arena_chunk {
    struct bwi_arena_chunk *next;
    size_t size;
    _Alignas(ALIGNMENT) unsigned char bytes[];
} chunk;

static void release_chunk(bwi_arena *arena, chunk *old) {
    UNPOISON(old->bytes, old->size);
    bwi_release(&arena->allocator, old);
}

// Moves on to a chunk with room for `bytes`. A spare one that is too small is replaced, so spares never pile up.
static bool advance(bwi_arena *arena, size_t bytes) {
    chunk **link = arena->current ? &arena->current->next : &arena->first;
    chunk *spare = *link;
    if (!spare || spare->size < bytes) {
        size_t usual = arena->current ? BWI_MIN(arena->current->size * 2, LARGEST_SHARED_CHUNK) : SMALLEST_CHUNK;
        size_t size = BWI_MAX(bytes, usual);
        chunk *fresh = bwi_allocate(&arena->allocator, 1, sizeof(chunk) + size);
        if (!fresh) return false;
        fresh->next = spare ? spare->next : NULL;
        fresh->size = size;
        POISON(fresh->bytes, size);
        if (spare) release_chunk(arena, spare);
        *link = fresh;
    }
    arena->current = *link;
    arena->used = 0;
    return true;
}

void *bwi_arena_take(bwi_arena *arena, size_t count, size_t size) {
    // Most requests are small, and are spared the division.
    bool representable = (count | size) <= INT16_MAX || !size || count <= (size_t)PTRDIFF_MAX / size;
    size_t bytes = (count * size + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    bool fits = arena->current && bytes <= arena->current->size - arena->used;
    if (!representable || (!fits && !advance(arena, bytes))) {
        arena->failed = true;
        return NULL;
    }
    void *piece = arena->current->bytes + arena->used;
    arena->used += bytes;
    UNPOISON(piece, count * size);
    return piece;
}

void *bwi_arena_take_filled(bwi_arena *arena, size_t count, size_t size, int byte) {
    void *piece = bwi_arena_take(arena, count, size);
    if (piece) memset(piece, byte, count * size);
    return piece;
}

void bwi_arena_rewind(bwi_arena *arena, bwi_arena_mark mark) {
#ifdef BWI_ADDRESS_SANITIZER
    for (chunk *c = mark.chunk ? mark.chunk : arena->first; c; c = c == arena->current ? NULL : c->next) {
        size_t kept = c == mark.chunk ? mark.used : 0;
        POISON(c->bytes + kept, (c == arena->current ? arena->used : c->size) - kept);
    }
#endif
    arena->current = mark.chunk;
    arena->used = mark.used;
}

void bwi_arena_reset(bwi_arena *arena) {
    bwi_arena_rewind(arena, (bwi_arena_mark){NULL, 0});
    arena->failed = false;
}

void bwi_arena_release(bwi_arena *arena) {
    while (arena->first) {
        chunk *old = arena->first;
        arena->first = old->next;
        release_chunk(arena, old);
    }
    *arena = (bwi_arena){.allocator = arena->allocator};
}
