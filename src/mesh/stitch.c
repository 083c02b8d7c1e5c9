#include "mesh/stitch.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/sort.h"
#include "geom/point_tree.h"

// A junction takes memory, so it counts as this many comparisons.
#define JUNCTION_COST 256

typedef struct seams {
    uint32_t *corners;
    uint32_t count;
} seams;

// Edges over one spot are all compared with each other. Returns false, and leaves it negative, when `allowance` is used
// up.
static bool spend(int64_t *allowance, int64_t comparisons) {
    return (*allowance -= comparisons) >= 0;
}

static bool list_seams(bwi_arena *arena, const bwi_soup *soup, seams *open) {
    uint32_t corner_count = bwi_soup_corner_count(soup), count = 0;
    for (uint32_t c = 0; c < corner_count; c++) count += soup->across[c] == BWI_SEAM;
    *open = (seams){BWI_TAKE(arena, uint32_t, count), 0};
    if (!open->corners) return false;
    for (uint32_t c = 0; open->count < count; c++) {
        if (soup->across[c] == BWI_SEAM) open->corners[open->count++] = c;
    }
    return true;
}

static uint64_t point_hash(bwi_point p) {
    return bwi_mix((uint64_t)(uint32_t)p.x << 32 | (uint32_t)p.z);
}

// How far the two edges are apart in height, or infinity if they are not each other's reverse in plan view.
static double height_gap(const bwi_soup *soup, uint32_t edge, uint32_t other) {
    bwi_spot a = bwi_soup_spot(soup, edge), b = bwi_soup_spot(soup, soup->next[edge]);
    bwi_spot c = bwi_soup_spot(soup, other), d = bwi_soup_spot(soup, soup->next[other]);
    if (!bwi_same(a.at, d.at) || !bwi_same(b.at, c.at)) return INFINITY;
    return BWI_MAX(fabs(a.y - d.y), fabs(b.y - c.y));
}

// Joins an edge to the nearest in height of those in `keys`, if that is near enough.
static void join_nearest(bwi_soup *soup, uint32_t edge, const uint64_t *keys, uint32_t count, double height) {
    uint32_t best = BW_NONE;
    double best_gap = INFINITY;
    for (uint32_t i = 0; i < count && best_gap > 0; i++) {
        uint32_t other = (uint32_t)keys[i];
        double gap = soup->across[other] == BWI_SEAM ? height_gap(soup, edge, other) : INFINITY;
        if (gap < best_gap) {
            best = other;
            best_gap = gap;
        }
    }
    if (best_gap > height) return;
    soup->across[edge] = best;
    soup->across[best] = edge;
}

// Exact matches go first, so that no edge takes the partner of one on a floor close by.
static void join_alike(bwi_soup *soup, const uint64_t *keys, uint32_t count, double height) {
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t edge = (uint32_t)keys[i];
            if (soup->across[edge] == BWI_SEAM) join_nearest(soup, edge, keys, count, pass == 0 ? 0 : height);
        }
    }
}

// Each of the sorted keys is compared with all that have its hash.
static int64_t count_comparisons(const uint64_t *keys, uint32_t count) {
    int64_t comparisons = 0, run = 0;
    for (uint32_t i = 1; i < count; i++) {
        run = keys[i] >> 32 == keys[i - 1] >> 32 ? run + 1 : 0;
        comparisons += 2 * run;
    }
    return comparisons;
}

// Joins the seams that match end to end, and leaves the others in `open`.
static bool join_whole(bwi_arena *arena, bwi_soup *soup, double height, seams *open, int64_t *allowance) {
    if (!list_seams(arena, soup, open)) return false;
    bwi_arena_mark mark = bwi_arena_here(arena);
    uint64_t *keys = BWI_TAKE(arena, uint64_t, 2 * (size_t)open->count);
    if (!keys) return false;
    for (uint32_t i = 0; i < open->count; i++) {
        uint32_t edge = open->corners[i];
        uint64_t either_way =
            point_hash(bwi_soup_spot(soup, edge).at) + point_hash(bwi_soup_spot(soup, soup->next[edge]).at);
        keys[i] = bwi_key((uint32_t)either_way, edge);
    }
    bwi_sort(keys, keys + open->count, open->count);
    if (!spend(allowance, count_comparisons(keys, open->count))) return false;
    for (uint32_t first = 0, end = 0; first < open->count; first = end) {
        while (end < open->count && keys[end] >> 32 == keys[first] >> 32) end++;
        if (end - first > 1) join_alike(soup, keys + first, end - first, height);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < open->count; i++) {
        if (soup->across[open->corners[i]] == BWI_SEAM) open->corners[kept++] = open->corners[i];
    }
    open->count = kept;
    bwi_arena_rewind(arena, mark);
    return true;
}

// A spot that is to become a corner along an edge.
typedef struct junction {
    uint32_t edge, spot;
} junction;

typedef struct junction_search {
    const bwi_soup *soup;
    bwi_stitch_gap gap;
    const bw_allocator *allocator;
    int64_t allowance;
    uint32_t edge;
    BWI_ARRAY(junction) found; // in the order of their edges
} junction_search;

// The fraction of the way from `a` to `b` at which `p` lies.
static double fraction_along(bwi_point a, bwi_point b, bwi_point p) {
    bwi_point along = bwi_minus(b, a);
    return (double)bwi_dot(along, bwi_minus(p, a)) / (double)bwi_dot(along, along);
}

static bool lies_on_line(bwi_spot a, bwi_spot b, bwi_spot p, bwi_stitch_gap gap) {
    double y = a.y + (b.y - a.y) * fraction_along(a.at, b.at, p.at);
    return fabs((double)bwi_side(a.at, b.at, p.at)) <= gap.sideways * bwi_distance(a.at, b.at) &&
           fabs(p.y - y) <= gap.height;
}

// A point's label is twice its edge, plus 1 for that edge's far end.
static bool consider_junction(void *context, bwi_tree_point point) {
    junction_search *search = context;
    const bwi_soup *soup = search->soup;
    if (!spend(&search->allowance, 1)) return false;
    uint32_t other = point.label / 2;
    bool is_end = point.label % 2;
    bwi_spot a = bwi_soup_spot(soup, search->edge), b = bwi_soup_spot(soup, soup->next[search->edge]);
    bwi_spot c = bwi_soup_spot(soup, other), d = bwi_soup_spot(soup, soup->next[other]);
    bwi_spot near = is_end ? d : c, far = is_end ? c : d;
    if (bwi_dot(bwi_minus(b.at, a.at), bwi_minus(d.at, c.at)) >= 0) return true;
    if (!lies_on_line(a, b, near, search->gap)) return true;

    // Touching is not enough: the two must run together until one of them ends.
    double far_fraction = fraction_along(a.at, b.at, far.at);
    bool overlaps = far_fraction >= 0 && far_fraction <= 1 ? lies_on_line(a, b, far, search->gap)
                                                           : lies_on_line(c, d, is_end ? b : a, search->gap);
    uint32_t spot = soup->corners[is_end ? soup->next[other] : other];
    return !overlaps || (spend(&search->allowance, JUNCTION_COST) &&
                         BWI_PUSH(search->allocator, &search->found, (junction){search->edge, spot}));
}

static bool find_junctions(bwi_arena *arena, const seams *open, junction_search *search) {
    const bwi_soup *soup = search->soup;
    bwi_arena_mark mark = bwi_arena_here(arena);
    bwi_tree_point *ends = BWI_TAKE(arena, bwi_tree_point, 2 * (size_t)open->count);
    if (!ends) return false;
    for (size_t i = 0; i < open->count; i++) {
        uint32_t edge = open->corners[i];
        ends[2 * i] = (bwi_tree_point){bwi_soup_spot(soup, edge).at, 2 * edge};
        ends[2 * i + 1] = (bwi_tree_point){bwi_soup_spot(soup, soup->next[edge]).at, 2 * edge + 1};
    }
    bwi_point_tree tree;
    if (!bwi_point_tree_build(arena, ends, 2 * open->count, &tree)) return false;
    for (uint32_t i = 0; i < open->count; i++) {
        search->edge = open->corners[i];
        bwi_point a = bwi_soup_spot(soup, search->edge).at, b = bwi_soup_spot(soup, soup->next[search->edge]).at;
        if (!bwi_points_along(&tree, a, b, search->gap.sideways, consider_junction, search)) return false;
    }
    bwi_arena_rewind(arena, mark);
    return true;
}

// Writes the junctions of one edge as corners of `split`, in order along it, and returns the next free corner.
static uint32_t add_corners(const bwi_soup *soup, const junction *junctions, uint32_t count, uint64_t *keys,
                            bwi_soup *split, uint32_t written) {
    uint32_t edge = junctions[0].edge;
    bwi_point a = bwi_soup_spot(soup, edge).at, b = bwi_soup_spot(soup, soup->next[edge]).at;
    for (uint32_t i = 0; i < count; i++) {
        double fraction = fraction_along(a, b, soup->spots[junctions[i].spot].at);
        keys[i] = bwi_key((uint32_t)(fraction * UINT32_MAX), junctions[i].spot);
    }
    bwi_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && keys[i] >> 32 == keys[i - 1] >> 32) continue;
        split->corners[written] = (uint32_t)keys[i];
        split->across[written++] = BWI_SEAM;
    }
    return written;
}

static bool split_edges(bwi_arena *arena, bwi_soup *soup, const junction *junctions, uint32_t count) {
    uint32_t corner_count = bwi_soup_corner_count(soup), written = 0, at = 0;
    bwi_soup split;
    if (!bwi_soup_init(&split, arena, soup->spots, soup->polygon_count, (size_t)corner_count + count)) return false;
    uint32_t *moved_to = BWI_TAKE(arena, uint32_t, corner_count);
    uint64_t *keys = BWI_TAKE(arena, uint64_t, 2 * (size_t)count);
    if (arena->failed) return false;
    for (uint32_t p = 0; p < soup->polygon_count; p++) {
        for (uint32_t c = soup->starts[p]; c < soup->starts[p + 1]; c++) {
            moved_to[c] = written;
            split.corners[written] = soup->corners[c];
            split.across[written++] = soup->across[c];
            uint32_t first = at;
            while (at < count && junctions[at].edge == c) at++;
            if (at > first) written = add_corners(soup, junctions + first, at - first, keys, &split, written);
        }
        bwi_soup_close_polygon(&split, written);
    }
    bwi_soup_renumber(&split, moved_to);
    *soup = split;
    return true;
}

bw_status bwi_stitch(bwi_arena *arena, bwi_soup *soup, bwi_stitch_gap gap, bw_error *error) {
    seams open;
    junction_search search = {.soup = soup, .gap = gap, .allocator = &arena->allocator};
    search.allowance = (int64_t)BWI_MOST_EDGE_COMPARISONS * bwi_soup_corner_count(soup);
    bool done = join_whole(arena, soup, gap.height, &open, &search.allowance) && find_junctions(arena, &open, &search);
    if (done && search.found.count) {
        done = split_edges(arena, soup, search.found.items, search.found.count) &&
               join_whole(arena, soup, gap.height, &open, &search.allowance);
    }
    bwi_release(search.allocator, search.found.items);
    if (search.allowance >= 0) return done ? BW_OK : bwi_out_of_memory(error);
    return BWI_FAIL(error, BW_ERROR_LIMIT,
                    "too many edges overlap in plan view: joining them takes over %d comparisons for each corner",
                    BWI_MOST_EDGE_COMPARISONS);
}

void bwi_close_seams(bwi_soup *soup) {
    for (uint32_t c = 0; c < bwi_soup_corner_count(soup); c++) {
        if (soup->across[c] == BWI_SEAM) soup->across[c] = BWI_WALL;
    }
}
