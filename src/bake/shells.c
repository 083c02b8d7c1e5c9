// Finding the closed surfaces of a level. Faces are joined along their edges, and a group of them is closed when each
// of its edges is run along as often one way as the other.
#include "bake/level.h"

#include "base/compiler.h"
#include "base/sets.h"
#include "base/sort.h"

// An edge that more faces meet at joins none of them.
#define MOST_FACES_AT_EDGE 32

// Half-edge h runs from corner h % 3 of face h / 3 to the next corner.
typedef struct finder {
    const bwi_level *level;
    uint32_t *welded;    // for each half-edge, the first vertex at the place where it starts
    uint32_t *alongside; // for each half-edge, an earlier one between the same places, or BW_NONE
    uint32_t *sets;      // of faces
} finder;

static uint32_t next_half(uint32_t half) {
    return half % 3 == 2 ? half - 2 : half + 1;
}

// The slots of a hash table for `count` items, less one.
static uint32_t table_mask(uint32_t count) {
    return (uint32_t)((2ULL << bwi_highest_bit(count + count / 2ULL + 1)) - 1);
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    value += 0.0; // -0 becomes 0
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool weld(bwi_arena *arena, finder *f) {
    const bwi_level *level = f->level;
    bwi_arena_mark mark = bwi_arena_here(arena);
    uint32_t mask = table_mask(level->vertex_count);
    uint32_t *table = BWI_TAKE_NONES(arena, (size_t)mask + 1), *firsts = BWI_TAKE(arena, uint32_t, level->vertex_count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        bw_vec3 v = level->vertices[i];
        uint32_t slot = (uint32_t)bwi_mix(bwi_mix(bits_of(v.x) + (bits_of(v.y) >> 17)) + bits_of(v.z)) & mask;
        for (; table[slot] != BW_NONE; slot = (slot + 1) & mask) {
            bw_vec3 other = level->vertices[table[slot]];
            if (other.x == v.x && other.y == v.y && other.z == v.z) break;
        }
        firsts[i] = table[slot] = BWI_MIN(table[slot], i);
    }
    for (uint32_t face = 0; face < level->face_count; face++) {
        for (uint32_t i = 0; i < 3; i++) f->welded[3 * face + i] = firsts[level->faces[face].vertices[i]];
    }
    bwi_arena_rewind(arena, mark);
    return true;
}

static uint64_t edge_key(const finder *f, uint32_t half) {
    uint32_t a = f->welded[half], b = f->welded[next_half(half)];
    return bwi_key(BWI_MIN(a, b), BWI_MAX(a, b));
}

static bool is_collapsed(const finder *f, uint32_t face) {
    const uint32_t *corners = f->welded + 3 * (size_t)face;
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
}

// Grows from 0 to 4 with the angle by which the face of `half` turns backwards, round their edge, to meet the face of
// `other`, which runs the opposite way. A face that lies right on it comes last.
static double turn_to_meet(const finder *f, uint32_t half, uint32_t other) {
    bw_vec3 front = bwi_normal(bwi_face_corners(f->level, half / 3));
    bw_vec3 other_front = bwi_normal(bwi_face_corners(f->level, other / 3));
    bw_vec3 along = bwi_minus3(f->level->vertices[f->welded[other]], f->level->vertices[f->welded[half]]);
    double cosine = -bwi_dot3(front, other_front) * sqrt(bwi_dot3(along, along));
    double sine = bwi_dot3(bwi_cross3(front, other_front), along);
    double share = cosine / (fabs(cosine) + fabs(sine));
    return sine > 1e-9 * fabs(cosine) ? 1 - share : 3 + share;
}

// Where more than two faces meet, as when a crate stands on the seams of a floor, each joins the next one behind it.
static void join_crowded_edge(finder *f, uint32_t last) {
    uint32_t count = 0;
    for (uint32_t half = last; half != BW_NONE; half = f->alongside[half]) count++;
    if (count > MOST_FACES_AT_EDGE) return;
    for (uint32_t half = last; half != BW_NONE; half = f->alongside[half]) {
        uint32_t nearest = half;
        double least_turn = INFINITY;
        for (uint32_t other = last; other != BW_NONE; other = f->alongside[other]) {
            double turn = f->welded[other] == f->welded[half] ? INFINITY : turn_to_meet(f, half, other);
            if (!(turn < least_turn)) continue;
            least_turn = turn;
            nearest = other;
        }
        bwi_sets_join(f->sets, half / 3, nearest / 3);
    }
}

static bool join_faces(bwi_arena *arena, finder *f) {
    uint32_t half_count = 3 * f->level->face_count, mask = table_mask(half_count);
    uint32_t *lasts = BWI_TAKE_NONES(arena, (size_t)mask + 1);
    if (!lasts) return false;
    for (uint32_t half = 0; half < half_count; half++) {
        if (is_collapsed(f, half / 3)) continue;
        uint64_t key = edge_key(f, half);
        uint32_t slot = (uint32_t)bwi_mix(key) & mask;
        while (lasts[slot] != BW_NONE && edge_key(f, lasts[slot]) != key) slot = (slot + 1) & mask;
        f->alongside[half] = lasts[slot];
        lasts[slot] = half;
    }
    bwi_sets_init(f->sets, f->level->face_count);
    for (size_t slot = 0; slot <= mask; slot++) {
        uint32_t last = lasts[slot], other = last == BW_NONE ? BW_NONE : f->alongside[last];
        if (other == BW_NONE) continue;
        if (f->alongside[other] != BW_NONE) {
            join_crowded_edge(f, last);
        } else if (f->welded[last] != f->welded[other]) {
            bwi_sets_join(f->sets, last / 3, other / 3);
        }
    }
    return true;
}

// A scrambled number that the edge from b to a cancels.
static uint64_t edge_mark(uint32_t a, uint32_t b) {
    return bwi_mix(bwi_key(a, b)) - bwi_mix(bwi_key(b, a));
}

static bool number_closed_groups(bwi_arena *arena, finder *f, uint32_t *shells) {
    const bwi_level *level = f->level;
    uint32_t count = level->face_count, closed_count = 0;
    uint64_t *marks = BWI_TAKE_ZEROED(arena, uint64_t, count), *keys = BWI_TAKE(arena, uint64_t, count);
    double *volumes = BWI_TAKE_ZEROED(arena, double, count);
    if (arena->failed) return false;
    for (uint32_t face = 0; face < count; face++) {
        const uint32_t *v = f->welded + 3 * (size_t)face;
        f->sets[face] = f->sets[f->sets[face]];
        marks[f->sets[face]] += edge_mark(v[0], v[1]) + edge_mark(v[1], v[2]) + edge_mark(v[2], v[0]);
    }
    for (uint32_t face = 0; face < count; face++) {
        uint32_t group = f->sets[face];
        if (marks[group]) continue;
        bwi_corners corners = bwi_face_corners(level, face);
        volumes[group] += bwi_dot3(bwi_minus3(corners.a, bwi_face_corners(level, group).a), bwi_normal(corners));
    }
    for (uint32_t face = 0; face < count; face++) {
        shells[face] = BW_NONE;
        if (volumes[face] != 0)
            keys[closed_count++] = bwi_key(bwi_float_rank((float)BWI_MIN(fabs(volumes[face]), 1e38)), face);
    }
    bwi_sort(keys, marks, closed_count);
    for (uint32_t i = 0; i < closed_count; i++) shells[(uint32_t)keys[i]] = i;
    for (uint32_t face = 0; face < count; face++) shells[face] = shells[f->sets[face]];
    return true;
}

bool bwi_find_shells(bwi_arena *arena, bwi_level *level) {
    finder f = {.level = level};
    f.welded = BWI_TAKE(arena, uint32_t, 3 * (size_t)level->face_count);
    f.alongside = BWI_TAKE(arena, uint32_t, 3 * (size_t)level->face_count);
    f.sets = BWI_TAKE(arena, uint32_t, level->face_count);
    return !arena->failed && weld(arena, &f) && join_faces(arena, &f) && number_closed_groups(arena, &f, level->shells);
}
