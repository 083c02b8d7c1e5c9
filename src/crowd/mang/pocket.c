// The flood from the goal, which finds out early that sites have walled it in.
#include "crowd/mang/gate.h"

// Whether a search may get into the triangle by other means than its gates.
static bool is_entrance(const bwi_scout *scout, uint32_t triangle) {
    const bw_mang *mang = scout->mang;
    if (triangle == scout->start.triangle || bwi_spoke_in(&mang->cdt, triangle, scout->self) != BW_NONE) return true;
    return scout->takes_links && mang->first_stairheads[triangle] != BW_NONE;
}

static void add_triangle(bwi_scout *scout, uint32_t triangle) {
    scout->marks.items[triangle] = scout->stamp;
    scout->failed |= !BWI_PUSH(&scout->allocator, &scout->pocket, triangle);
}

void bwi_open_pocket(bwi_scout *scout) {
    scout->pocket.count = scout->pocket_done = 0;
    if (scout->known_cost == INFINITY) add_triangle(scout, scout->goal.triangle);
}

bool bwi_widen_pocket(bwi_scout *scout) {
    const bwi_cdt *cdt = &scout->mang->cdt;
    uint32_t triangle = scout->pocket.items[scout->pocket_done++];
    if (is_entrance(scout, triangle)) {
        scout->pocket.count = 0;
        return true;
    }
    for (uint32_t i = 0, edge = cdt->triangles[triangle].edge; i < 3; i++, edge = cdt->edges[edge].next) {
        const bwi_cdt_edge *twin = &cdt->edges[edge ^ 1];
        if (twin->triangle == BW_NONE || scout->marks.items[twin->triangle] == scout->stamp) continue;
        bwi_mang_gate gate;
        if (bwi_may_cross(scout, edge ^ 1) && bwi_open_gate(scout, cdt->edges[edge].from, twin->from, &gate)) {
            add_triangle(scout, twin->triangle);
        }
    }
    return scout->pocket_done < scout->pocket.count;
}
