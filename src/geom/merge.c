#include "geom/merge.h"

#include "base/sets.h"
#include "base/sort.h"

// The rings as linked lists, from which shared edges are cut.
typedef struct merger {
    const bwi_rings *rings;
    bwi_merge_rules rules;
    uint32_t corner_count;
    uint32_t *next, *previous, *polygon_of;              // by corner; `next` is BW_NONE once it is cut out
    uint32_t *sets, *corners_in, *members_in, *a_corner; // by polygon
} merger;

static bool stays_convex(const merger *m, uint32_t arriving, uint32_t leaving) {
    const bwi_point *points = m->rings->points;
    bwi_point in = bwi_minus(points[leaving], points[arriving]);
    bwi_point out = bwi_minus(points[m->next[leaving]], points[leaving]);
    return bwi_is_convex_turn(in, out);
}

static void link(merger *m, uint32_t arriving, uint32_t leaving) {
    m->next[arriving] = leaving;
    m->previous[leaving] = arriving;
}

static void cut_out(merger *m, uint32_t first, uint32_t count) {
    for (uint32_t corner = first; count > 0; count--) {
        uint32_t following = m->next[corner];
        m->next[corner] = BW_NONE;
        corner = following;
    }
}

static bool try_merge(merger *m, uint32_t corner) {
    const uint32_t *across = m->rings->across;
    uint32_t a = bwi_sets_find(m->sets, m->polygon_of[corner]);
    uint32_t b = bwi_sets_find(m->sets, m->polygon_of[across[corner]]);
    uint32_t members = m->members_in[a] + m->members_in[b];
    if (a == b || (m->rules.max_members && members > m->rules.max_members)) return false;

    // The two may share a run of edges in a straight line.
    uint32_t first = corner, last = corner, run = 1;
    for (; m->previous[first] != last && across[m->previous[first]] == m->next[across[first]]; run++) {
        first = m->previous[first];
    }
    for (; m->next[last] != first && across[m->next[last]] == m->previous[across[last]]; run++) last = m->next[last];

    uint32_t corners = m->corners_in[a] + m->corners_in[b] - 2 * run;
    uint32_t before = m->previous[first], after = m->next[last];
    uint32_t other_before = m->previous[across[last]], other_after = m->next[across[first]];
    if (m->rules.max_corners && corners > m->rules.max_corners) return false;
    if (!stays_convex(m, before, other_after) || !stays_convex(m, other_before, after)) return false;

    cut_out(m, first, run);
    cut_out(m, across[last], run);
    link(m, before, other_after);
    link(m, other_before, after);
    uint32_t joined = bwi_sets_join(m->sets, a, b);
    m->corners_in[joined] = corners;
    m->members_in[joined] = members;
    m->a_corner[joined] = after;
    return true;
}

static void link_rings(merger *m) {
    const uint32_t *starts = m->rings->starts;
    bwi_sets_init(m->sets, m->rings->count);
    for (uint32_t p = 0; p < m->rings->count; p++) {
        m->corners_in[p] = starts[p + 1] - starts[p];
        m->members_in[p] = 1;
        m->a_corner[p] = starts[p];
        for (uint32_t c = starts[p]; c < starts[p + 1]; c++) {
            m->polygon_of[c] = p;
            link(m, c, c + 1 < starts[p + 1] ? c + 1 : starts[p]);
        }
    }
}

// Lists the edges of some polygons that may be removed, with the longest ranked first.
static uint32_t list_shared_edges(const merger *m, uint32_t first, uint32_t end, uint64_t *keys) {
    const uint32_t *kinds = m->rules.kinds, *tags = m->rules.tags;
    uint32_t count = 0;
    for (uint32_t c = m->rings->starts[first]; c < m->rings->starts[end]; c++) {
        uint32_t twin = m->rings->across[c];
        if (twin >= m->corner_count || twin < c) continue;
        if (kinds && kinds[m->polygon_of[c]] != kinds[m->polygon_of[twin]]) continue;
        if (tags && tags[m->polygon_of[c]] != tags[m->polygon_of[twin]]) continue;
        bwi_point along = bwi_minus(m->rings->points[twin], m->rings->points[c]);
        keys[count++] = bwi_key(~bwi_float_rank((float)bwi_dot(along, along)), c);
    }
    return count;
}

// One merge can make another possible, as when two rows of squares have become strips, so passes are repeated.
static void merge_all(merger *m, uint64_t *keys, uint32_t count) {
    for (bool changed = true; changed;) {
        changed = false;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t corner = (uint32_t)keys[i];
            if (m->next[corner] == BW_NONE) continue;
            if (try_merge(m, corner)) {
                changed = true;
            } else {
                keys[kept++] = keys[i];
            }
        }
        count = kept;
    }
}

static void collect(merger *m, bwi_merged *merged) {
    uint32_t written = 0;
    merged->count = 0;
    for (uint32_t p = 0; p < m->rings->count; p++) {
        uint32_t leader = bwi_sets_find(m->sets, p);
        merged->owners[p] = leader == p ? merged->count : merged->owners[leader];
        if (leader != p) continue;
        merged->starts[merged->count++] = written;
        for (uint32_t c = m->a_corner[p], i = 0; i < m->corners_in[p]; c = m->next[c], i++) {
            merged->corners[written++] = c;
        }
    }
    merged->starts[merged->count] = written;
}

bool bwi_merge_convex(bwi_arena *arena, const bwi_rings *rings, bwi_merge_rules rules, bwi_merged *merged) {
    uint32_t corner_count = rings->starts[rings->count];
    merged->starts = BWI_TAKE(arena, uint32_t, (size_t)rings->count + 1);
    merged->corners = BWI_TAKE(arena, uint32_t, corner_count);
    merged->owners = BWI_TAKE(arena, uint32_t, rings->count);

    bwi_arena_mark mark = bwi_arena_here(arena);
    merger m = {.rings = rings, .rules = rules, .corner_count = corner_count};
    m.next = BWI_TAKE(arena, uint32_t, corner_count);
    m.previous = BWI_TAKE(arena, uint32_t, corner_count);
    m.polygon_of = BWI_TAKE(arena, uint32_t, corner_count);
    m.sets = BWI_TAKE(arena, uint32_t, rings->count);
    m.corners_in = BWI_TAKE(arena, uint32_t, rings->count);
    m.members_in = BWI_TAKE(arena, uint32_t, rings->count);
    m.a_corner = BWI_TAKE(arena, uint32_t, rings->count);
    uint64_t *keys = BWI_TAKE(arena, uint64_t, 2 * (size_t)corner_count);
    if (arena->failed) return false;

    link_rings(&m);
    for (uint32_t first = 0, end = 0; first < rings->count; first = end) { // a run of one kind fits the cache
        while (end < rings->count && (!rules.kinds || rules.kinds[end] == rules.kinds[first])) end++;
        uint32_t count = list_shared_edges(&m, first, end, keys);
        bwi_sort(keys, keys + count, count);
        merge_all(&m, keys, count);
    }
    collect(&m, merged);
    bwi_arena_rewind(arena, mark);
    return true;
}
