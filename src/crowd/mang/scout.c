// Sets a scout its task.
#include "crowd/mang/gate.h"

#include "mesh/graph.h"

#include <string.h>

// A clearance stays under this many steps, which is wider than any gate.
#define WIDEST 1e9
// No bound on the rest of a way knows its tolls. Overrating it by this many times the least gain saves most of a
// search.
#define HASTE 2

void bwi_scout_release(bwi_scout *scout) {
    void *blocks[] = {scout->known.items,
                      scout->black_order.items,
                      scout->black_entries.items,
                      scout->black_tallies.items,
                      scout->knots.items,
                      scout->visits.items,
                      scout->heap.items,
                      scout->labels.items,
                      scout->marks.items,
                      scout->trail.edges.items,
                      scout->other_trail.edges.items,
                      scout->exits.items,
                      scout->chain.items,
                      scout->pocket.items,
                      scout->way.items};
    for (size_t i = 0; i < BWI_COUNT_OF(blocks); i++) bwi_release(&scout->allocator, blocks[i]);
    bwi_arena_release(&scout->black.arena);
}

static void clear_stamps(bwi_scout *scout) {
    memset(scout->labels.items, 0, scout->labels.count * sizeof *scout->labels.items);
    memset(scout->marks.items, 0, scout->marks.count * sizeof *scout->marks.items);
    scout->stamp = 0;
}

uint32_t bwi_new_stamp(bwi_scout *scout) {
    if (scout->stamp == UINT32_MAX) clear_stamps(scout);
    return ++scout->stamp;
}

static bool fit_tables(bwi_scout *scout) {
    const bw_mang *mang = scout->mang;
    size_t label_count = (size_t)mang->cdt.edge_count / 2 + (mang->stairheads ? mang->mesh->graph->node_count : 0) + 1;
    size_t mark_count = (size_t)BWI_MAX(mang->cdt.point_count, mang->cdt.triangle_count) + 1;
    if (label_count <= scout->labels.count && mark_count <= scout->marks.count) return true;
    scout->labels.count = scout->marks.count = 0;
    if (!BWI_RESERVE(&scout->allocator, &scout->labels, label_count + 3 * (size_t)mang->room) ||
        !BWI_RESERVE(&scout->allocator, &scout->marks, mark_count + 2 * (size_t)mang->room)) {
        return false;
    }
    scout->labels.count = scout->labels.capacity;
    scout->marks.count = scout->marks.capacity;
    clear_stamps(scout);
    return true;
}

// If the goal or a link is in the ring too, the mover's own site is just passed through, like those of its group.
static bool needs_black(const bwi_scout *scout) {
    const bw_mang *mang = scout->mang;
    if (scout->self == BW_NONE) return false;
    uint32_t first = bwi_spoke_in(&mang->cdt, scout->start.triangle, scout->self), spoke = first;
    if (first == BW_NONE) return false;
    do {
        uint32_t triangle = mang->cdt.edges[spoke].triangle;
        if (triangle == scout->goal.triangle || (scout->takes_links && mang->first_stairheads[triangle] != BW_NONE)) {
            return false;
        }
        spoke = bwi_cdt_turn_right(&mang->cdt, spoke);
    } while (spoke != first);
    return true;
}

// The black edges form a tree, which is hung from the triangle of the start.
static bool open_black(bwi_scout *scout) {
    if (!bwi_find_black(scout->mang, scout->self, &scout->black)) return false;
    const bwi_cdt *cdt = &scout->black.cdt;
    if (!BWI_RESERVE(&scout->allocator, &scout->black_order, cdt->triangle_count) ||
        !BWI_RESERVE(&scout->allocator, &scout->black_entries, cdt->triangle_count) ||
        !BWI_RESERVE(&scout->allocator, &scout->black_tallies, cdt->triangle_count)) {
        return false;
    }
    uint32_t *order = scout->black_order.items, *entries = scout->black_entries.items, count = 1, root = 0;
    while (root < cdt->triangle_count && !bwi_triangle_holds(cdt, root, scout->start.at)) root++;
    scout->has_black = root < cdt->triangle_count;
    if (!scout->has_black) return true;
    order[0] = root;
    entries[root] = BW_NONE;
    for (uint32_t at = 0; at < count; at++) {
        for (uint32_t i = 0, edge = cdt->triangles[order[at]].edge; i < 3; i++, edge = cdt->edges[edge].next) {
            if (cdt->edges[edge].fence || (edge ^ 1) == entries[order[at]]) continue;
            order[count] = cdt->edges[edge ^ 1].triangle;
            entries[order[count++]] = edge;
        }
    }
    scout->black_order.count = count;
    return true;
}

void bwi_scout_begin(bwi_scout *scout, const bw_mover *mover, const bwi_route_options *options, bool takes_links,
                     uint32_t *work) {
    const bw_mang *mang = scout->mang = mover->mang;
    double step = mang->mesh->settings.lattice.step;
    scout->black.arena.allocator = scout->allocator;
    scout->trail.allocator = scout->other_trail.allocator = &scout->allocator;
    scout->trail.failed = scout->other_trail.failed = scout->has_black = false;
    scout->rules = options->rules;
    scout->area = options->area;
    scout->takes_links = takes_links && mang->stairheads;
    scout->self = bwi_point_of_site(mang, mover->site);
    scout->group = mover->group;
    scout->radius = mover->radius / step;
    scout->clearance = BWI_MIN(mover->clearance / step, WIDEST);
    scout->caution = mover->caution * scout->radius;
    scout->start = bwi_mang_perch(mang, scout->known.items[0].place);
    scout->goal = bwi_mang_perch(mang, scout->known.items[scout->known.count - 1].place);
    scout->failed = !fit_tables(scout) || (needs_black(scout) && !open_black(scout));
    scout->known_cost = scout->failed ? INFINITY : bwi_measure_known_way(scout, work);
    scout->haste = mover->least_gain * HASTE;
    scout->best = BW_NONE;
    scout->limit = scout->known_cost * (1 - mover->least_gain);
}
