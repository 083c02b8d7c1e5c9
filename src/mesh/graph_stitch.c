// Stitching a graph's vertices to the ground, again only where that has changed.
#include "mesh/graph.h"

#include "geom/space.h"
#include "mesh/live.h"

#include <string.h>

// The changed boxes as 64 by 64 bits, so that asking about a vertex costs the same however many there are.
typedef struct changes {
    bwi_box bounds;
    uint32_t shift;
    uint64_t rows[64];
} changes;

// The cells that a box touches, which must meet the bounds.
static bwi_box cells_of(const changes *c, bwi_box box) {
    bwi_point low = {BWI_MAX(box.low.x, c->bounds.low.x), BWI_MAX(box.low.z, c->bounds.low.z)};
    bwi_point high = {BWI_MIN(box.high.x, c->bounds.high.x), BWI_MIN(box.high.z, c->bounds.high.z)};
    low = bwi_minus(low, c->bounds.low);
    high = bwi_minus(high, c->bounds.low);
    return (bwi_box){{low.x >> c->shift, low.z >> c->shift}, {high.x >> c->shift, high.z >> c->shift}};
}

static uint64_t columns_of(bwi_box cells) {
    return UINT64_MAX << cells.low.x & UINT64_MAX >> (63 - cells.high.x);
}

// The lattice point nearest to one that may be far outside, in steps.
static bwi_point point_near(double x, double z) {
    return (bwi_point){bwi_round(BWI_CLAMP(x, -BWI_LATTICE_REACH, BWI_LATTICE_REACH)),
                       bwi_round(BWI_CLAMP(z, -BWI_LATTICE_REACH, BWI_LATTICE_REACH))};
}

static void mark_changes(changes *c, bwi_changes since) {
    *c = (changes){.bounds = bwi_empty_box()};
    if (since.count == 0) return;
    for (const bwi_change *change = since.items; change < BWI_END(since.items, since.count); change++) {
        bwi_box_add(&c->bounds, point_near(change->box.low.x, change->box.low.z));
        bwi_box_add(&c->bounds, point_near(change->box.high.x, change->box.high.z));
    }
    bwi_point span = bwi_minus(c->bounds.high, c->bounds.low);
    while (BWI_MAX(span.x, span.z) >> c->shift > 63) c->shift++;
    for (uint32_t i = 0; i < since.count; i++) {
        bwi_box cells = cells_of(c, since.items[i].box);
        for (int32_t row = cells.low.z; row <= cells.high.z; row++) c->rows[row] |= columns_of(cells);
    }
}

static bool has_changed_near(const changes *c, const bwi_lattice *lattice, bw_vec3 position, double distance) {
    double x = (position.x - lattice->origin_x) / lattice->step, z = (position.z - lattice->origin_z) / lattice->step;
    double reach = distance / lattice->step + 4;
    bwi_box box = {point_near(x - reach, z - reach), point_near(x + reach, z + reach)};
    if (!bwi_boxes_meet(box, c->bounds)) return false;
    bwi_box cells = cells_of(c, box);
    uint64_t marked = 0;
    for (int32_t row = cells.low.z; row <= cells.high.z; row++) marked |= c->rows[row];
    return marked & columns_of(cells);
}

// A large zone can be cut far from the vertex.
static bool is_still_in_zone(const bwi_graph_node *old, const bw_mesh *mesh) {
    uint32_t zone = old->place.zone;
    return zone < mesh->zone_count && mesh->zones[zone].edge_count && mesh->zones[zone].base == old->base_zone &&
           bwi_zone_holds(mesh, zone, old->place.at);
}

// Whether `old` is still where the vertex would be stitched: only ground that is no further away can take its place.
static bool holds_good(const bwi_graph_node *old, const changes *c, const bw_mesh *mesh, double reach) {
    const bw_vertex *shown = &old->shown;
    if (shown->is_stitched) {
        if (!is_still_in_zone(old, mesh)) return false;
        reach = sqrt(bwi_squared_distance3(shown->given_position, shown->position));
    }
    return !has_changed_near(c, &mesh->settings.lattice, shown->given_position, reach);
}

static bool is_same_position(bw_vec3 a, bw_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// The vertex as it was before. Restoring saved edits can give an id to another vertex, so that alone is not enough.
static const bwi_graph_node *earlier(const bwi_graph *graph, const bwi_graph *before, uint32_t v) {
    if (!before || v >= before->node_count) return NULL;
    const bwi_vertex_record *now = &graph->records.vertices.items[v], *then = &before->records.vertices.items[v];
    bool is_same = now->flags == then->flags && now->snap_distance == then->snap_distance &&
                   is_same_position(now->position, then->position);
    return is_same ? &before->nodes[v] : NULL;
}

static void put(bwi_graph_node *node, const bw_mesh *mesh, bwi_place place, bw_vec3 position) {
    node->place = place;
    node->shown.position = position;
    node->shown.is_stitched = place.zone != BW_NONE;
    node->base_zone = node->shown.is_stitched ? mesh->zones[place.zone].base : BW_NONE;
}

static void set_free(bwi_graph_node *node, const bw_mesh *mesh) {
    const bwi_lattice *lattice = &mesh->settings.lattice;
    bw_vec3 p = node->shown.given_position;
    bwi_point at = point_near((p.x - lattice->origin_x) / lattice->step, (p.z - lattice->origin_z) / lattice->step);
    put(node, mesh, (bwi_place){at, BW_NONE}, p);
}

// Returns whether it has moved.
static bool stitch_vertex(bwi_graph_node *node, const bw_mesh *mesh, double reach) {
    bwi_graph_node was = *node;
    bwi_location found;
    if (bwi_snap(mesh, node->shown.given_position, reach, &found)) {
        put(node, mesh, found.place, found.position);
    } else {
        set_free(node, mesh);
    }
    return was.base_zone != node->base_zone || !bwi_same(was.place.at, node->place.at) ||
           !is_same_position(was.shown.position, node->shown.position);
}

static void measure_links(bwi_graph *graph, double step) {
    for (uint32_t i = 0; i < graph->shown.link_count; i++) {
        uint32_t l = graph->shown.links[i]->id.index;
        bw_link *link = &graph->links[l];
        const bwi_link_record *record = &graph->records.links.items[l];
        double walked = 0;
        if (record->cost == BW_COST_OF_LENGTH) {
            link->cost = sqrt(bwi_squared_distance3(link->from->position, link->to->position));
            walked = bwi_distance(graph->nodes[record->ends[0]].place.at, graph->nodes[record->ends[1]].place.at);
            walked += 1e-3; // so that rounding never has it beat the ground under it
        }
        graph->link_costs[l] = BWI_MAX(link->cost / step, walked);
    }
}

static uint32_t shared_corner(const bw_mesh *mesh, bwi_place place) {
    bwi_around first = bwi_around_first(mesh, place), second = first;
    bwi_around_next(mesh, &second);
    return second.zone == BW_NONE ? BW_NONE : mesh->edges[first.edge].vertex;
}

static void sort_by_place(bwi_graph *graph, const bw_mesh *mesh) {
    memset(graph->by_zone, 0xFF, ((size_t)graph->zone_mask + 1) * sizeof *graph->by_zone);
    memset(graph->by_corner, 0xFF, ((size_t)graph->zone_mask + 1) * sizeof *graph->by_corner);
    graph->has_corners = false;
    for (uint32_t v = graph->node_count; v-- > 0;) {
        bwi_graph_node *node = &graph->nodes[v];
        node->corner = BW_NONE;
        if (!node->shown.is_stitched) continue;
        node->next_by_zone = graph->by_zone[node->place.zone & graph->zone_mask];
        graph->by_zone[node->place.zone & graph->zone_mask] = v;
        node->corner = shared_corner(mesh, node->place);
        if (node->corner == BW_NONE) continue;
        node->next_by_corner = graph->by_corner[node->corner & graph->zone_mask];
        graph->by_corner[node->corner & graph->zone_mask] = v;
        graph->has_corners = true;
    }
}

static void sort_by_island(bwi_graph *graph, const bw_mesh *mesh) {
    memset(graph->by_island, 0xFF, ((size_t)graph->island_mask + 1) * sizeof *graph->by_island);
    for (uint32_t i = graph->linked.count; i-- > 0;) {
        bwi_graph_node *node = &graph->nodes[graph->linked.items[i]];
        if (!node->shown.is_stitched || node->arc_count == 0) continue;
        uint32_t *first = &graph->by_island[mesh->zones[node->place.zone].island & graph->island_mask];
        node->next_by_island = *first;
        *first = graph->linked.items[i];
    }
}

static void stitch(bwi_graph *graph, const bwi_graph *before, const bw_mesh *mesh, bwi_changes since,
                   double extra_reach) {
    changes c;
    mark_changes(&c, since);
    bool has_new_ends = before != graph;
    for (uint32_t v = 0; v < graph->node_count; v++) {
        const bwi_vertex_record *record = &graph->records.vertices.items[v];
        bwi_graph_node *node = &graph->nodes[v];
        if (!(record->flags & BWI_RECORD_STITCHED)) {
            if (before != graph) set_free(node, mesh);
            continue;
        }
        const bwi_graph_node *old = earlier(graph, before, v);
        if (!old || !holds_good(old, &c, mesh, record->snap_distance + extra_reach)) {
            has_new_ends |= stitch_vertex(node, mesh, record->snap_distance + extra_reach) && node->shown.link_count;
        } else if (old != node) {
            put(node, mesh, old->place, old->shown.position);
        }
    }
    if (has_new_ends) {
        measure_links(graph, mesh->settings.lattice.step);
        bwi_drop_shortcuts(graph);
    }
    sort_by_place(graph, mesh);
    sort_by_island(graph, mesh); // a cut can renumber islands far away
}

void bwi_apply_graph(bw_mesh *view, bwi_graph *planned, uint64_t revision, double extra_reach) {
    bwi_graph *before = view->graph;
    bwi_changes since = bwi_changes_since(view, revision);
    if (planned) view->graph = planned;
    if (view->graph) stitch(view->graph, since.is_everything ? NULL : before, view, since, extra_reach);
    if (planned) bwi_graph_destroy(before);
}
