// Finding the closed surfaces of a level. Each half-edge is paired with one that runs back between the same two
// vertices. Faces that are joined by such pairs are closed if none of their half-edges is left over. Those that are
// open only along a level rim at their foot are a *cover*, such as a box without a bottom.
#include "bake/shells.h"

#include "base/compiler.h"
#include "base/sets.h"
#include "base/sort.h"

enum {
    MOST_FACES_AT_EDGE = 16, // where more meet, none is paired
};

// Half-edge h runs from corner h % 4 of face h / 4, in the finder's list, to the next corner.
typedef struct half_edge {
    uint32_t half;
    uint32_t high_end; // twice the higher of its vertices, and one more if it starts there
} half_edge;

typedef struct finder {
    bwi_arena *arena;
    bwi_level *level;
    double hair, least_rim;      // the second in cells
    uint8_t *feet;               // for each face of the level, a bit for its edge that may be part of a rim
    uint32_t *faces, face_count; // those that may be part of a shell
    uint32_t *starts;            // the half-edges whose lower vertex is v are those from starts[v] up to starts[v + 1]
    half_edge *halves;
    uint32_t *partners; // for each half-edge
} finder;

// A vertex has a bit for each vertex that an edge leads to from it. A bit that several edges share is never cleared.
typedef struct leads {
    uint32_t any, shared;
} leads;

// The balance of a vertex is a hash of the edges that leave it, less those that arrive. It is 0 if all are paired.
static void balance_edges(uint32_t *balances, bwi_face face) {
    uint32_t hashes[3];
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t product = face.vertices[i] * 0x9E3779B1U;
        hashes[i] = product ^ product >> 15;
    }
    for (uint32_t i = 0; i < 3; i++) balances[face.vertices[i]] += hashes[(i + 1) % 3] - hashes[(i + 2) % 3];
}

static void note_edges(leads *from, bwi_face face) {
    for (uint32_t i = 0; i < 3; i++) {
        leads *own = &from[face.vertices[i]];
        uint32_t bit = 1U << face.vertices[(i + 1) % 3] % 32;
        *own = (leads){own->any | bit, own->shared | (own->any & bit)};
    }
}

// The bit of a level edge from which the face rises.
static uint32_t find_foot(const finder *f, bwi_face face) {
    const bwi_spot *spots = f->level->spots;
    double a = spots[face.vertices[0]].y, b = spots[face.vertices[1]].y, c = spots[face.vertices[2]].y, hair = f->hair;
    uint32_t foot = (uint32_t)((fabs(a - b) <= hair) & (c > a + hair));
    foot |= (uint32_t)((fabs(b - c) <= hair) & (a > b + hair)) << 1;
    foot |= (uint32_t)((fabs(c - a) <= hair) & (b > c + hair)) << 2;
    return foot & (0 - foot);
}

// Fills `feet` with those at both ends of which the surface is open, and lists their faces. Returns the count.
static uint32_t find_feet(const finder *f, const uint32_t *balances, uint32_t *footed) {
    const bwi_face *faces = f->level->faces;
    uint32_t open_count = 0, count = 0;
    for (uint32_t face = 0; face < f->level->face_count; face++) {
        const uint32_t *v = faces[face].vertices;
        uint32_t ends = (balances[v[0]] ? 1U : 0) | (balances[v[1]] ? 2U : 0) | (balances[v[2]] ? 4U : 0);
        uint32_t edges = ends & (ends >> 1 | ends << 2);
        f->feet[face] = (uint8_t)edges;
        footed[open_count] = face;
        open_count += edges != 0;
    }
    for (uint32_t i = 0; i < open_count; i++) {
        uint32_t face = footed[count] = footed[i];
        f->feet[face] &= (uint8_t)find_foot(f, faces[face]);
        count += f->feet[face] != 0;
    }
    return count;
}

// Keeps the feet of rims that are long enough to go round an island. That spares pairing the faces of all the trees.
static bool find_rims(const finder *f, const uint32_t *balances, leads *from) {
    const bwi_level *level = f->level;
    uint32_t *rims = BWI_TAKE(f->arena, uint32_t, level->vertex_count);
    uint32_t *footed = BWI_TAKE(f->arena, uint32_t, level->face_count);
    float *lengths = BWI_TAKE_ZEROED(f->arena, float, level->vertex_count);
    if (f->arena->failed) return false;
    uint32_t count = find_feet(f, balances, footed);
    bwi_sets_init(rims, level->vertex_count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t foot = f->feet[footed[i]] / 2;
        const uint32_t *v = level->faces[footed[i]].vertices;
        uint32_t a = bwi_sets_find(rims, v[foot]), b = bwi_sets_find(rims, v[(foot + 1) % 3]);
        bw_vec3 along = bwi_minus3(level->vertices[v[foot]], level->vertices[v[(foot + 1) % 3]]);
        float length = lengths[a] + (a != b ? lengths[b] : 0) + (float)sqrt(along.x * along.x + along.z * along.z);
        lengths[bwi_sets_join(rims, a, b)] = length;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t foot = f->feet[footed[i]] / 2;
        const uint32_t *v = level->faces[footed[i]].vertices;
        if (lengths[bwi_sets_find(rims, v[foot])] < f->least_rim) {
            f->feet[footed[i]] = 0;
        } else { // a foot needs no edge that runs back, so one is made up
            leads *back = &from[v[(foot + 1) % 3]];
            *back = (leads){back->any | 1U << v[foot] % 32, back->shared | 1U << v[foot] % 32};
        }
    }
    return true;
}

// Whether each edge may have one that runs back. If not, it forgets the edges.
BWI_INLINE bool keep_or_forget(leads *from, bwi_face face) {
    uint32_t a = face.vertices[0], b = face.vertices[1], c = face.vertices[2];
    if (from[b].any & 1U << a % 32 && from[c].any & 1U << b % 32 && from[a].any & 1U << c % 32) return true;
    from[a].any &= ~(1U << b % 32) | from[a].shared;
    from[b].any &= ~(1U << c % 32) | from[b].shared;
    from[c].any &= ~(1U << a % 32) | from[c].shared;
    return false;
}

// Drops faces with an edge that surely none runs back along. That bares more such edges, and is repeated while it pays.
static bool peel_open_faces(finder *f) {
    const bwi_face *faces = f->level->faces;
    bwi_arena_mark mark = bwi_arena_here(f->arena);
    leads *from = BWI_TAKE_ZEROED(f->arena, leads, f->level->vertex_count);
    uint32_t *balances = BWI_TAKE_ZEROED(f->arena, uint32_t, f->level->vertex_count);
    if (f->arena->failed) return false;
    for (uint32_t face = 0; face < f->face_count; face++) {
        note_edges(from, faces[face]);
        balance_edges(balances, faces[face]);
    }
    if (!find_rims(f, balances, from)) return false;
    // A pass that goes one way carries a bare edge only to later faces, so the next goes back.
    uint32_t count;
    do {
        count = f->face_count;
        uint32_t *list = f->faces, kept = 0, first = count;
        for (uint32_t i = count; i-- > 0;) {
            if (keep_or_forget(from, faces[list[i]])) list[--first] = list[i];
        }
        for (uint32_t i = first; i < count; i++) {
            if (keep_or_forget(from, faces[list[i]])) list[kept++] = list[i];
        }
        f->face_count = kept;
    } while (count - f->face_count > count / 6);
    bwi_arena_rewind(f->arena, mark);
    return true;
}

static uint32_t start_of(const finder *f, uint32_t half) {
    return f->level->faces[f->faces[half / 4]].vertices[half % 4];
}

static bool sort_half_edges(finder *f) {
    uint32_t *starts = f->starts = BWI_TAKE_ZEROED(f->arena, uint32_t, (size_t)f->level->vertex_count + 2);
    f->halves = BWI_TAKE(f->arena, half_edge, 3 * (size_t)f->face_count);
    if (f->arena->failed) return false;
    for (uint32_t face = 0; face < f->face_count; face++) {
        const uint32_t *v = f->level->faces[f->faces[face]].vertices;
        for (uint32_t i = 0; i < 3; i++) starts[BWI_MIN(v[i], v[(i + 1) % 3]) + 2]++;
    }
    for (uint32_t v = 0; v < f->level->vertex_count; v++) starts[v + 2] += starts[v + 1];
    for (uint32_t face = 0; face < f->face_count; face++) {
        const uint32_t *v = f->level->faces[f->faces[face]].vertices;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t from = v[i], to = v[(i + 1) % 3];
            f->halves[starts[BWI_MIN(from, to) + 1]++] = (half_edge){4 * face + i, 2 * BWI_MAX(from, to) + (from > to)};
        }
    }
    return true;
}

// Grows from 0 to 4 with the angle by which the face of `half` turns backwards, round their edge, to meet the face of
// `other`, which runs the opposite way. A face that lies right on it comes last.
static double turn_to_meet(const finder *f, uint32_t half, uint32_t other) {
    bw_vec3 front = bwi_normal(bwi_face_corners(f->level, f->faces[half / 4]));
    bw_vec3 other_front = bwi_normal(bwi_face_corners(f->level, f->faces[other / 4]));
    bw_vec3 along = bwi_minus3(f->level->vertices[start_of(f, other)], f->level->vertices[start_of(f, half)]);
    double cosine = -bwi_dot3(front, other_front) * sqrt(bwi_dot3(along, along));
    double sine = bwi_dot3(bwi_cross3(front, other_front), along);
    if (cosine == 0 && sine == 0) return 2;
    double share = cosine / (fabs(cosine) + fabs(sine));
    return sine > 1e-9 * fabs(cosine) ? 1 - share : 3 + share;
}

// Where more than two faces meet, as when a crate stands on the seams of a floor, the pairs are those that have the
// thinnest wedges between their backs.
static void pair_crowded_edge(finder *f, const half_edge *crowd, uint32_t count) {
    for (;;) {
        uint32_t best[2] = {0, 0};
        double least_turn = INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t k = 0; k < i && f->partners[crowd[i].half] == BW_NONE; k++) {
                if (crowd[k].high_end == crowd[i].high_end || f->partners[crowd[k].half] != BW_NONE) continue;
                double turn = turn_to_meet(f, crowd[i].half, crowd[k].half);
                if (!(turn < least_turn)) continue;
                least_turn = turn;
                best[0] = crowd[i].half;
                best[1] = crowd[k].half;
            }
        }
        if (best[0] == best[1]) return;
        f->partners[best[0]] = best[1];
        f->partners[best[1]] = best[0];
    }
}

static void pair_crowds_at(finder *f, uint32_t vertex, uint32_t *counts) {
    const half_edge *begin = f->halves + f->starts[vertex], *end = f->halves + f->starts[vertex + 1];
    for (const half_edge *first = begin; first < end; first++) {
        uint32_t high = first->high_end / 2, count = 0;
        if (counts[high] <= 2) continue;
        half_edge crowd[MOST_FACES_AT_EDGE];
        for (const half_edge *h = first; count < counts[high]; h++) {
            if (h->high_end / 2 != high) continue;
            f->partners[h->half] = BW_NONE;
            crowd[count++ % MOST_FACES_AT_EDGE] = *h;
        }
        if (count <= MOST_FACES_AT_EDGE) pair_crowded_edge(f, crowd, count);
        counts[high] = 0;
    }
}

// Takes the vertices one at a time, and notes for each far end the half-edge that runs each way.
static bool pair_half_edges(finder *f) {
    f->partners = BWI_TAKE_NONES(f->arena, 4 * (size_t)f->face_count);
    uint32_t *seen = BWI_TAKE_NONES(f->arena, 2 * (size_t)f->level->vertex_count);
    uint32_t *counts = BWI_TAKE_ZEROED(f->arena, uint32_t, f->level->vertex_count);
    if (f->arena->failed) return false;
    for (uint32_t vertex = 0; vertex < f->level->vertex_count; vertex++) {
        const half_edge *begin = f->halves + f->starts[vertex], *end = f->halves + f->starts[vertex + 1];
        bool is_crowded = false;
        for (const half_edge *h = begin; h < end; h++) {
            seen[h->high_end] = h->half;
            is_crowded |= ++counts[h->high_end / 2] > 2;
        }
        for (const half_edge *h = begin; h < end; h++) f->partners[h->half] = seen[h->high_end ^ 1];
        if (is_crowded) pair_crowds_at(f, vertex, counts);
        for (const half_edge *h = begin; h < end; h++) {
            seen[h->high_end] = BW_NONE;
            counts[h->high_end / 2] = 0;
        }
    }
    return true;
}

// Lists the faces that are joined to `first`, and returns whether they are closed.
static bool gather(const finder *f, uint32_t first, bool *is_seen, uint32_t *members, uint32_t *count) {
    bool is_closed = true;
    is_seen[first] = true;
    members[(*count)++] = first;
    for (uint32_t i = *count - 1; i < *count; i++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t partner = f->partners[4 * members[i] + corner];
            is_closed &= partner != BW_NONE;
            if (partner == BW_NONE || is_seen[partner / 4]) continue;
            is_seen[partner / 4] = true;
            members[(*count)++] = partner / 4;
        }
    }
    return is_closed;
}

static uint32_t volume_rank(const finder *f, const uint32_t *members, uint32_t count) {
    bw_vec3 apex = bwi_face_corners(f->level, f->faces[members[0]]).a;
    double volume = 0;
    for (uint32_t i = 0; i < count; i++) {
        bwi_corners corners = bwi_face_corners(f->level, f->faces[members[i]]);
        volume += bwi_dot3(bwi_minus3(corners.a, apex), bwi_normal(corners));
    }
    return bwi_float_rank((float)BWI_MIN(fabs(volume), 1e38));
}

static bool number_shells(finder *f) {
    bool *is_seen = BWI_TAKE_ZEROED(f->arena, bool, f->face_count);
    uint32_t *members = BWI_TAKE(f->arena, uint32_t, f->face_count), count = 0, shell_count = 0;
    // A shell has at least two faces.
    uint32_t *starts = BWI_TAKE(f->arena, uint32_t, f->face_count / 2 + 1);
    uint64_t *keys = BWI_TAKE(f->arena, uint64_t, f->face_count);
    if (f->arena->failed) return false;
    starts[0] = 0;
    for (uint32_t face = 0; face < f->face_count; face++) {
        if (is_seen[face]) continue;
        uint32_t first = count = starts[shell_count];
        if (!gather(f, face, is_seen, members, &count)) continue;
        keys[shell_count] = bwi_key(volume_rank(f, members + first, count - first), shell_count);
        starts[++shell_count] = count;
    }
    bwi_sort(keys, keys + shell_count, shell_count);
    for (uint32_t number = 0; number < shell_count; number++) {
        const uint32_t *start = starts + (uint32_t)keys[number];
        for (uint32_t i = start[0]; i < start[1]; i++) f->level->shells[f->faces[members[i]]] = number;
    }
    return true;
}

static double height_at(const finder *f, uint32_t half, uint32_t corners_on) {
    return f->level->spots[f->level->faces[f->faces[half / 4]].vertices[(half % 4 + corners_on) % 3]].y;
}

// Whether a face rises from an edge, and the one across it does not lead further down.
static bool stands_on_partner(const finder *f, uint32_t half) {
    return (f->feet[f->faces[half / 4]] >> half % 4 & 1) &&
           height_at(f, f->partners[half], 2) >= height_at(f, half, 0) - f->hair;
}

typedef struct cover_search {
    bool stops_at_floors;
    bool *is_seen;
    uint32_t *members, count;
} cover_search;

// Lists the faces that are joined to `first`, and returns their number as a cover, or BW_NONE.
static uint32_t gather_cover(const finder *f, uint32_t first, cover_search *s) {
    double lowest = INFINITY, rim = -INFINITY;
    s->is_seen[first] = true;
    s->members[0] = first;
    s->count = 1;
    for (uint32_t i = 0; i < s->count; i++) {
        for (uint32_t half = 4 * s->members[i]; half < 4 * s->members[i] + 3; half++) {
            uint32_t partner = f->partners[half];
            lowest = BWI_MIN(lowest, height_at(f, half, 0));
            if (partner == BW_NONE || (s->stops_at_floors && stands_on_partner(f, half))) {
                rim = BWI_MAX(rim, BWI_MAX(height_at(f, half, 0), height_at(f, half, 1)));
            } else if (s->stops_at_floors && stands_on_partner(f, partner)) {
                rim = INFINITY;
            } else if (!s->is_seen[partner / 4]) {
                s->is_seen[partner / 4] = true;
                s->members[s->count++] = partner / 4;
            }
        }
    }
    return fabs(rim - lowest) <= 2 * f->hair ? bwi_cover_with_rim(rim) : BW_NONE;
}

// A cover may have terraces, so whole surfaces go first. But its rim may also have been paired with the floor's edges.
static bool number_covers(finder *f, bool stops_at_floors) {
    cover_search s = {stops_at_floors, BWI_TAKE_ZEROED(f->arena, bool, f->face_count), NULL, 0};
    s.members = BWI_TAKE(f->arena, uint32_t, f->face_count);
    if (f->arena->failed) return false;
    for (uint32_t face = 0; face < f->face_count; face++) {
        if (s.is_seen[face] || !f->feet[f->faces[face]] || f->level->shells[f->faces[face]] != BW_NONE) continue;
        uint32_t cover = gather_cover(f, face, &s);
        for (uint32_t i = 0; i < s.count; i++) f->level->shells[f->faces[s.members[i]]] = cover;
    }
    return true;
}

bool bwi_find_shells(bwi_arena *arena, bwi_level *level, const bwi_bake_rules *rules) {
    finder f = {.arena = arena, .level = level, .hair = rules->hair, .face_count = level->face_count};
    // A little under the length of a circle round the least island, a radius away.
    f.least_rim = 6 * (rules->def.agent_radius / rules->def.cell_size - 0.5) + 3.5 * rules->def.region_min_size;
    f.faces = BWI_TAKE(arena, uint32_t, f.face_count);
    f.feet = BWI_TAKE(arena, uint8_t, f.face_count);
    if (arena->failed) return false;
    for (uint32_t face = 0; face < f.face_count; face++) {
        f.faces[face] = face;
        level->shells[face] = BW_NONE;
    }
    return peel_open_faces(&f) && sort_half_edges(&f) && pair_half_edges(&f) && number_shells(&f) &&
           number_covers(&f, false) && number_covers(&f, true);
}
