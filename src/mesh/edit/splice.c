// Putting new pieces in the place of old ones, and joining them to the ground around. Nothing here can fail.
#include "mesh/edit/recut.h"

#include <string.h>

// ---- Blocks. An unused one holds the start of the next of its size.

static uint32_t take_zones(bw_mesh *view, uint32_t count) {
    uint32_t size = bwi_block_size(count), *spare = &view->cuts->spare_zones[size], first = *spare;
    if (first != BW_NONE) {
        *spare = view->zones[first].first_edge;
        return first;
    }
    first = view->zone_count;
    view->zone_count += 1U << size;
    for (uint32_t z = first; z < view->zone_count; z++) view->zones[z] = (bwi_zone){.island = BW_NONE};
    return first;
}

static uint32_t take_edges(bw_mesh *view, uint32_t count) {
    uint32_t size = bwi_block_size(count), *spare = &view->cuts->spare_edges[size], first = *spare;
    if (first != BW_NONE) {
        *spare = view->edges[first].next;
        return first;
    }
    first = view->edge_count;
    view->edge_count += 1U << size;
    memset(view->edges + first + count, 0xFF, (view->edge_count - first - count) * sizeof *view->edges);
    return first;
}

static void give_back_blocks(bw_mesh *view, const bwi_cut *cut) {
    uint32_t *zones = &view->cuts->spare_zones[bwi_block_size(cut->piece_count)];
    uint32_t *edges = &view->cuts->spare_edges[bwi_block_size(cut->edge_count)];
    view->zones[cut->first_piece].first_edge = *zones;
    view->edges[cut->first_edge].next = *edges;
    *zones = cut->first_piece;
    *edges = cut->first_edge;
}

// ---- Zones

// Other edges of the fan go on naming the vertex until the fan is found again.
static void drop_vertex(bw_mesh *view, uint32_t edge) {
    uint32_t vertex = view->edges[edge].vertex;
    view->edges[edge].vertex = BW_NONE;
    if (view->vertices[vertex].edge == BW_NONE) return;
    view->vertices[vertex].edge = BW_NONE;
    if (vertex >= view->base_vertex_count) view->cuts->room.spare_vertices[view->cuts->spare_vertex_count++] = vertex;
}

static void remove_pieces(bw_mesh *view, uint32_t base_zone) {
    bwi_zone_range pieces = bwi_pieces_of(view, base_zone);
    for (bwi_zone *zone = view->zones + pieces.first; zone < view->zones + pieces.end; zone++) {
        for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
            drop_vertex(view, e);
            view->edges[e].zone = BW_NONE;
        }
        zone->edge_count = 0;
    }
    const bwi_cut *cut = view->cuts->of_zone[base_zone];
    if (cut && cut->piece_count) give_back_blocks(view, cut);
    view->cut_count -= cut != NULL;
}

static void make_whole(bwi_recut *recut, uint32_t base_zone) {
    bw_mesh *view = recut->view;
    bwi_zone *zone = &view->zones[base_zone];
    zone->edge_count = view->base->zones[base_zone].edge_count;
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        view->edges[e].zone = base_zone;
        recut->touched[recut->touched_count++] = e;
    }
}

static void add_pieces(bwi_recut *recut, const bwi_zone_job *job) {
    bw_mesh *view = recut->view;
    const bwi_rings *pieces = &job->carving.pieces;
    bwi_cut *cut = job->cut;
    view->cut_count++;
    cut->first_piece = pieces->count ? take_zones(view, cut->piece_count) : 0;
    cut->first_edge = pieces->count ? take_edges(view, cut->edge_count) : 0;
    for (uint32_t p = 0; p < pieces->count; p++) {
        const bwi_print *volume = job->carving.volumes[p];
        bwi_zone *zone = &view->zones[cut->first_piece + p];
        *zone = view->base->zones[job->zone];
        zone->first_edge = cut->first_edge + pieces->starts[p];
        zone->edge_count = pieces->starts[p + 1] - pieces->starts[p];
        zone->island = BW_NONE;
        if (volume) {
            zone->tag = volume->tag;
            zone->volume = volume->stamp;
        }
        for (uint32_t c = pieces->starts[p], e = zone->first_edge; c < pieces->starts[p + 1]; c++, e++) {
            bool is_open = pieces->across[c] != BW_NONE;
            view->edges[e] = (bwi_edge){.from = pieces->points[c],
                                        .next = c + 1 < pieces->starts[p + 1] ? e + 1 : zone->first_edge,
                                        .twin = is_open ? cut->first_edge + pieces->across[c] : BW_NONE,
                                        .vertex = BW_NONE,
                                        .zone = cut->first_piece + p,
                                        .leads_count = is_open ? UINT32_MAX : 0};
            recut->touched[recut->touched_count++] = e;
        }
    }
}

// ---- Joining

// The edge of the view along a fragment of the base's edge `side`, counted from its start or its end.
static uint32_t edge_along(const bw_mesh *view, uint32_t side, uint32_t number, bool from_end, bool *is_squeezed) {
    const bw_mesh *base = view->base;
    for (; side != BW_NONE; from_end = true) {
        uint32_t zone = base->edges[side].zone, first_side = base->zones[zone].first_edge;
        const bwi_cut *cut = view->cuts->of_zone[zone];
        if (!cut) return side;
        const uint32_t *starts = cut->fragment_starts + (side - first_side);
        const bwi_fragment *fragment = &cut->fragments[from_end ? starts[1] - 1 - number : starts[0] + number];
        if (fragment->corner != BW_NONE) return cut->first_edge + fragment->corner;
        if (fragment->through == BW_NONE) break;
        *is_squeezed = true;
        uint32_t far_side = cut->fragments[fragment->through].side;
        number = fragment->through - cut->fragment_starts[far_side - first_side];
        side = base->edges[far_side].twin;
    }
    return BW_NONE;
}

static void touch(bwi_recut *recut, uint32_t edge) {
    if (recut->view->edges[edge].vertex == BW_NONE) return;
    drop_vertex(recut->view, edge);
    recut->touched[recut->touched_count++] = edge;
}

// `bridge` is the base's edge if what that leads to still holds, or else BW_NONE.
static void join(bwi_recut *recut, uint32_t e, uint32_t twin, uint32_t bridge) {
    if (e == BW_NONE) return;
    bwi_edge *edge = &recut->view->edges[e];
    bool keeps_leads = twin != BW_NONE && bridge != BW_NONE;
    edge->twin = twin;
    edge->leads_first = keeps_leads ? recut->view->base->edges[bridge].leads_first : 0;
    edge->leads_count = keeps_leads ? recut->view->base->edges[bridge].leads_count : twin != BW_NONE ? UINT32_MAX : 0;
    touch(recut, e);
    touch(recut, edge->next);
}

// Where a bridge has several openings, the way round an obstacle may go over it and back.
static void join_side(bwi_recut *recut, uint32_t side, uint32_t fragment_count) {
    const bw_mesh *view = recut->view;
    uint32_t far_side = view->base->edges[side].twin, openings = 0;
    bool is_squeezed = false;
    for (uint32_t f = 0; f < fragment_count; f++) {
        uint32_t near = edge_along(view, side, f, false, &is_squeezed);
        openings += edge_along(view, far_side, f, true, &is_squeezed) != BW_NONE && near != BW_NONE;
    }
    bool is_one_way_in = openings == 1 && !is_squeezed;
    for (uint32_t f = 0; f < fragment_count; f++) {
        uint32_t near = edge_along(view, side, f, false, &is_squeezed);
        uint32_t far = edge_along(view, far_side, f, true, &is_squeezed);
        join(recut, near, far, is_one_way_in ? side : BW_NONE);
        join(recut, far, near, is_one_way_in ? far_side : BW_NONE);
    }
}

// ---- Vertices

// The wall that leaves the vertex, or else the edge of the zone with the least rank.
static uint32_t first_of_fan(const bw_mesh *view, uint32_t start) {
    uint32_t least = start, edge = start;
    do {
        if (view->edges[edge].twin == BW_NONE) return edge;
        edge = bwi_turn_right(view, edge);
        if (bwi_zone_rank(view, view->edges[edge].zone) < bwi_zone_rank(view, view->edges[least].zone)) least = edge;
    } while (edge != start);
    return least;
}

// A vertex of the base keeps its number, so that the landmarks and the index still know it.
static uint32_t number_vertex(bw_mesh *view, uint32_t edge) {
    const bw_mesh *base = view->base;
    bwi_place place = {view->edges[edge].from, view->edges[edge].zone};
    const bwi_zone *zone = &base->zones[view->zones[place.zone].base];
    int64_t least = INT64_MAX;
    uint32_t near = 0;
    for (uint32_t e = zone->first_edge; e < zone->first_edge + zone->edge_count; e++) {
        bwi_point way = bwi_minus(base->edges[e].from, place.at);
        int64_t squared = bwi_dot(way, way);
        near ^= (near ^ base->edges[e].vertex) & (0 - (uint32_t)(squared < least)); // a branch would be hard to predict
        least = BWI_MIN(least, squared);
    }
    if (least == 0 && view->vertices[near].edge == BW_NONE) return near;
    bwi_cuts *cuts = view->cuts;
    uint32_t vertex =
        cuts->spare_vertex_count ? cuts->room.spare_vertices[--cuts->spare_vertex_count] : view->vertex_count++;
    float away = least ? (float)(sqrt((double)least) + 8) : 0; // a float may round it down by 4
    view->new_vertices[vertex - view->base_vertex_count] = (bwi_new_vertex){bwi_height(view, place, NULL), near, away};
    return vertex;
}

static void find_fan(bw_mesh *view, uint32_t start) {
    uint32_t first = first_of_fan(view, start), number = number_vertex(view, first), edge = first;
    do {
        view->edges[edge].vertex = number;
        edge = bwi_turn_left(view, edge);
    } while (edge != BW_NONE && edge != first);
    bwi_vertex *vertex = &view->vertices[number];
    *vertex = (bwi_vertex){.at = view->edges[first].from, .edge = first, .kind = BWI_INNER};
    if (edge == BW_NONE) bwi_measure_fan(view, vertex);
}

void bwi_splice(bwi_recut *recut) {
    bw_mesh *view = recut->view;
    bwi_zone_job *jobs = recut->jobs.items, *end = jobs + recut->jobs.count;
    for (const bwi_zone_job *job = jobs; job < end; job++) remove_pieces(view, job->zone);
    for (bwi_zone_job *job = jobs; job < end; job++) {
        if (job->cut) {
            add_pieces(recut, job);
        } else {
            make_whole(recut, job->zone);
        }
        bwi_cut *old = view->cuts->of_zone[job->zone];
        view->cuts->of_zone[job->zone] = job->cut;
        job->cut = old;
    }
    for (const bwi_zone_job *job = jobs; job < end; job++) {
        const bwi_zone *zone = &view->base->zones[job->zone];
        const bwi_cut *cut = view->cuts->of_zone[job->zone];
        for (uint32_t i = 0; i < zone->edge_count; i++) {
            join_side(recut, zone->first_edge + i, cut ? cut->fragment_starts[i + 1] - cut->fragment_starts[i] : 1);
        }
    }
    for (uint32_t i = 0; i < recut->touched_count; i++) {
        if (view->edges[recut->touched[i]].vertex == BW_NONE) find_fan(view, recut->touched[i]);
    }
}
