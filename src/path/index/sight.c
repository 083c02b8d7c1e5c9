// What each corner sees in the two wedges where a path that leaves it can be taut.
#include "path/index/build.h"

#include "base/sort.h"
#include "path/cone.h"

#include <string.h>

typedef struct bwi_open_cone {
    bwi_cone cone;
    uint32_t entry;
} open_cone;

typedef struct viewer {
    const bwi_index_draft *draft;
    bwi_index_worker *worker;
    const bwi_vertex *vertex;
    uint32_t wing, wall_bearings;
    uint32_t wedge; // as the bearings of a cone
    bool failed;
} viewer;

uint32_t bwi_wall_bearings(const bwi_vertex *vertex) {
    return bwi_bearing(vertex->behind) | (uint32_t)bwi_bearing(vertex->ahead) << 16;
}

static uint32_t bearings_of(bwi_cone cone) {
    uint32_t right = bwi_bearing(cone.right);
    return right | (uint32_t)(uint16_t)(bwi_bearing(cone.left) - right) << 16;
}

// Unlike bwi_bend_at, this lets a path go straight on along a wall: arcs stop at every corner that they graze.
static int8_t onward_wing(const bwi_vertex *corner, bwi_point direction) {
    if (corner->kind == BWI_POLE) return BWI_WALLS_ON_LEFT;
    int64_t ahead = bwi_cross(direction, corner->ahead), behind = bwi_cross(direction, corner->behind);
    return (int8_t)(ahead >= 0 && behind >= 0   ? BWI_WALLS_ON_LEFT
                    : ahead <= 0 && behind <= 0 ? BWI_WALLS_ON_RIGHT
                                                : -1);
}

BWI_INLINE void see_vertex(void *context, const bwi_edge *arriving, const bwi_edge *leaving, bwi_point offset) {
    (void)arriving;
    viewer *v = context;
    uint32_t vertex = leaving->vertex, corner = v->draft->corner_of[vertex];
    if (corner == BW_NONE) return;
    bool is_pole = v->vertex->kind == BWI_POLE;
    if (!is_pole && onward_wing(v->vertex, offset) != (int)(v->wing & 1)) return;
    bwi_arc arc = {offset, sqrt((double)bwi_dot(offset, offset)), corner,
                   (uint16_t)(is_pole ? 0 : bwi_sweep(v->wing, v->wall_bearings, bwi_bearing(offset))),
                   onward_wing(&v->draft->mesh->vertices[vertex], offset)};
    v->failed |= !BWI_PUSH(v->draft->allocator, &v->worker->arcs, arc);
}

BWI_INLINE void see_edge(void *context, const bwi_edge *edge, bwi_cone cone) {
    viewer *v = context;
    if (edge->twin == BW_NONE) return;
    v->failed |= !BWI_PUSH(v->draft->allocator, &v->worker->open_cones, (open_cone){cone, edge->twin});
}

static void add_cone(viewer *v, uint32_t zone, uint32_t bearings) {
    v->failed |= !BWI_PUSH(v->draft->allocator, &v->worker->cones, (bwi_zone_cone){zone, false, {v->wing, bearings}});
}

BWI_INLINE void see_zone(void *context, uint32_t zone) {
    viewer *v = context;
    add_cone(v, zone, v->wedge);
}

static const bwi_sight sight = {see_vertex, see_edge, see_zone};

static void look_from_wing(viewer *v) {
    const bw_mesh *mesh = v->draft->mesh;
    const bwi_vertex *vertex = v->vertex;
    bwi_point origin = {0, 0};
    if (vertex->kind == BWI_POLE) {
        v->wedge = 0xFFFF0000U;
        bwi_look_from(mesh, (bwi_place){vertex->at, mesh->edges[vertex->edge].zone}, sight, v);
    } else if (v->wing & 1) {
        v->wedge = bearings_of((bwi_cone){vertex->ahead, bwi_minus(origin, vertex->behind)});
        bwi_look_past(mesh, vertex, bwi_minus(origin, vertex->behind), -1, sight, v);
    } else {
        v->wedge = bearings_of((bwi_cone){bwi_minus(origin, vertex->ahead), vertex->behind});
        bwi_look_past(mesh, vertex, bwi_minus(origin, vertex->ahead), 1, sight, v);
    }
    while (v->worker->open_cones.count && !v->failed) {
        open_cone open = v->worker->open_cones.items[--v->worker->open_cones.count];
        add_cone(v, mesh->edges[open.entry].zone, bearings_of(open.cone));
        bwi_spread(mesh->edges, vertex->at, open.cone, open.entry, sight, v);
    }
}

// Whether a path by way of `nearer` does all that `arc` does.
static bool is_covered(const viewer *v, const bwi_arc *arc, const bwi_arc *nearer) {
    if (!nearer || nearer == arc || bwi_cross(arc->offset, nearer->offset) != 0) return false;
    return arc->to == nearer->to || (v->vertex->kind != BWI_POLE && arc->length > nearer->length);
}

// Orders a wing's arcs by sweep. Of those in one line it keeps none beyond the first corner that the line grazes.
static uint32_t write_arcs(const viewer *v, const bwi_arc *arcs, uint32_t count, bwi_arc *out) {
    uint64_t *keys = v->worker->keys.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t fine = (uint32_t)(uint64_t)(bwi_fine_bearing(arcs[i].offset) * (1 << 30));
        keys[i] = bwi_key((uint32_t)arcs[i].sweep << BWI_INDEX_BITS | (fine & BWI_INDEX_MASK), i);
    }
    bwi_sort(keys, keys + count, count);
    uint32_t written = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const bwi_arc *grazed = NULL;
        for (; end < count && keys[end] >> 32 == keys[first] >> 32; end++) {
            const bwi_arc *arc = &arcs[(uint32_t)keys[end]];
            if (arc->onward >= 0 && (!grazed || arc->length < grazed->length)) grazed = arc;
        }
        for (uint32_t i = first; i < end; i++) {
            if (!is_covered(v, &arcs[(uint32_t)keys[i]], grazed)) out[written++] = arcs[(uint32_t)keys[i]];
        }
    }
    return written;
}

// The sweep of a wing's first arc to a corner that a path can go on from; past the largest if there is none.
static uint32_t pocket_sweep(const bwi_corner_draft *c, uint32_t side) {
    for (uint32_t a = c->arc_starts[side]; a < c->arc_starts[side + 1]; a++) {
        if (c->arcs[a].onward >= 0) return c->arcs[a].sweep;
    }
    return BWI_LARGEST_SWEEP + 1;
}

static void find_pockets(const viewer *v, bwi_corner_draft *c) {
    const bw_mesh *mesh = v->draft->mesh;
    uint32_t limits[] = {pocket_sweep(c, 0), pocket_sweep(c, 1)};
    c->pockets[0] = c->pockets[1] = bwi_empty_box();
    for (bwi_zone_cone *seen = c->cones; seen < c->cones + c->cone_count; seen++) {
        uint32_t wing = seen->cone.wing, right = seen->cone.bearings, left = right + (seen->cone.bearings >> 16);
        uint32_t by_wall = wing & 1 ? right : left; // and going straight on from this border sweeps furthest
        seen->hides_pocket = bwi_sweep(wing ^ 1, v->wall_bearings, by_wall + 0x8000) < limits[~wing & 1];
        if (bwi_sweep(wing, v->wall_bearings, by_wall) >= limits[wing & 1]) continue;
        const bwi_zone *zone = &mesh->zones[seen->zone];
        for (uint32_t e = 0; e < zone->edge_count; e++)
            bwi_box_add(&c->pockets[wing & 1], mesh->edges[zone->first_edge + e].from);
    }
}

bool bwi_survey_corner(bwi_index_draft *draft, uint32_t corner, bwi_index_worker *worker) {
    bwi_corner_draft *c = &draft->corners[corner];
    viewer v = {.draft = draft, .worker = worker, .vertex = &draft->mesh->vertices[c->vertex], .wing = 2 * c->vertex};
    v.wall_bearings = bwi_wall_bearings(v.vertex);
    worker->arcs.count = worker->cones.count = 0;
    look_from_wing(&v);
    uint32_t first_count = worker->arcs.count;
    v.wing++;
    if (v.vertex->kind != BWI_POLE) look_from_wing(&v);

    size_t arc_bytes = worker->arcs.count * sizeof(bwi_arc), cone_bytes = worker->cones.count * sizeof(bwi_zone_cone);
    if (v.failed || !BWI_RESERVE(draft->allocator, &worker->keys, 2 * (size_t)worker->arcs.count)) return false;
    c->arcs = bwi_allocate(draft->allocator, 1, arc_bytes + cone_bytes);
    if (!c->arcs) return false;
    c->cones = memcpy(c->arcs + worker->arcs.count, worker->cones.items, cone_bytes);
    c->cone_count = worker->cones.count;
    if (worker->arcs.count > 0) {
        uint32_t second_count = worker->arcs.count - first_count;
        c->arc_starts[1] = write_arcs(&v, worker->arcs.items, first_count, c->arcs);
        c->arc_starts[2] = c->arc_starts[1] +
                           write_arcs(&v, worker->arcs.items + first_count, second_count, c->arcs + c->arc_starts[1]);
    }
    if (v.vertex->kind != BWI_POLE) find_pockets(&v, c);
    return true;
}

void bwi_count_cones(bwi_index_draft *draft, uint32_t corner) {
    const bwi_corner_draft *c = &draft->corners[corner];
    draft->cone_count += c->cone_count;
    for (const bwi_zone_cone *seen = c->cones; seen < c->cones + c->cone_count; seen++) {
        bwi_index_zone *zone = &draft->zones[seen->zone];
        if (!seen->hides_pocket) {
            zone->first_cone++;
            continue;
        }
        zone->first_pocket_cone++;
        bwi_box_add(&zone->pockets, c->pockets[~seen->cone.wing & 1].low);
        bwi_box_add(&zone->pockets, c->pockets[~seen->cone.wing & 1].high);
    }
}
