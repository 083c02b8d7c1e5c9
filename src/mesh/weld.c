// Welding vertices that are a rounding error apart, with a hash table of boxes.
#include "mesh/repair.h"

#include "base/compiler.h"
#include "geom/space.h"

// Boxes this many tolerances wide leave most vertices clear of every side, so that one look-up settles them.
enum {
    BOX_WIDTH = 16,
    LOOK_AHEAD = 16, // vertices, for which the table is prefetched
};

typedef struct welder {
    const bwi_repair *repair;
    uint32_t *heads, *links;
    uint64_t mask;
} welder;

// The offset keeps round coordinates off the boxes' sides.
static int64_t box_of(const welder *w, double coordinate) {
    double box = floor(coordinate / (w->repair->tolerance * BOX_WIDTH) + 0.37);
    return (int64_t)BWI_CLAMP(box, -1e18, 1e18);
}

static uint32_t *head_of(const welder *w, int64_t x, int64_t y, int64_t z) {
    return &w->heads[bwi_mix(bwi_mix(bwi_mix((uint64_t)x) + (uint64_t)y) + (uint64_t)z) & w->mask];
}

static uint32_t *head_at(const welder *w, bw_vec3 p) {
    return head_of(w, box_of(w, p.x), box_of(w, p.y), box_of(w, p.z));
}

static uint32_t first_within_tolerance(const welder *w, bw_vec3 p) {
    double reach = w->repair->tolerance;
    int64_t x0 = box_of(w, p.x - reach), y0 = box_of(w, p.y - reach), z0 = box_of(w, p.z - reach);
    int64_t x1 = box_of(w, p.x + reach), y1 = box_of(w, p.y + reach), z1 = box_of(w, p.z + reach);
    uint32_t first = BW_NONE;
    for (int corner = 0; corner < 8; corner++) {
        if ((corner & 1 && x0 == x1) || (corner & 2 && y0 == y1) || (corner & 4 && z0 == z1)) continue;
        uint32_t v = *head_of(w, corner & 1 ? x1 : x0, corner & 2 ? y1 : y0, corner & 4 ? z1 : z0);
        for (; v != BW_NONE; v = w->links[v]) {
            if (v < first && bwi_squared_distance3(p, w->repair->positions[v]) <= reach * reach) first = v;
        }
    }
    return first;
}

bool bwi_weld(bwi_repair *repair) {
    bwi_arena_mark mark = bwi_arena_here(repair->arena);
    size_t size = (size_t)4 << bwi_highest_bit(repair->vertex_count | 1);
    welder w = {repair, BWI_TAKE_NONES(repair->arena, size), BWI_TAKE(repair->arena, uint32_t, repair->vertex_count),
                size - 1};
    if (repair->arena->failed) return false;
    for (uint32_t v = 0; v < repair->vertex_count; v++) {
        if (v + LOOK_AHEAD < repair->vertex_count) BWI_PREFETCH(head_at(&w, repair->positions[v + LOOK_AHEAD]));
        if (repair->welded[v] == BW_NONE) continue;
        bw_vec3 p = repair->positions[v];
        uint32_t earlier = first_within_tolerance(&w, p);
        if (earlier != BW_NONE) {
            repair->welded[v] = earlier;
            repair->settings.repairs.welded_vertices++;
            continue;
        }
        uint32_t *head = head_at(&w, p);
        w.links[v] = *head;
        *head = v;
    }
    bwi_arena_rewind(repair->arena, mark);
    return true;
}
