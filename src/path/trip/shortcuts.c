#include "path/trip/shortcuts.h"

#include "base/sort.h"
#include "mesh/walk.h"

typedef struct sifter {
    const bw_mesh *mesh;
    bwi_shortcuts *made;
    bool has_index;
    bwi_lookup lookup;
    uint32_t *station_of; // for each vertex
    bwi_place places[BWI_MOST_STATIONS];
    bool failed;
} sifter;

void bwi_make_beacon(const bw_mesh *mesh, const bwi_landmarks *landmarks, bwi_place place, bwi_beacon *beacon) {
    *beacon = (bwi_beacon){.at = place.at, .island = BW_NONE};
    if (place.zone == BW_NONE) return;
    beacon->island = mesh->base->zones[mesh->zones[place.zone].base].island;
    bwi_bound_goal(mesh, landmarks, place, &beacon->bound);
}

// Infinite where it would take a search to tell.
static double ground_distance(sifter *s, bwi_place from, bwi_place to) {
    const bw_mesh *base = s->mesh->base;
    if (from.zone == BW_NONE || to.zone == BW_NONE) return INFINITY;
    bwi_place ends[] = {bwi_uncut_place(s->mesh, from), bwi_uncut_place(s->mesh, to)};
    if (base->zones[ends[0].zone].island != base->zones[ends[1].zone].island) return INFINITY;
    double length = bwi_distance(from.at, to.at);
    if (!s->has_index)
        return bwi_walk_arrives(base, bwi_walk_begin(ends[0], ends[1].at), ends[1].zone) ? length : INFINITY;
    bwi_route_status status = bwi_look_up(base, &base->allocator, &s->lookup, ends, false, NULL, &length);
    s->failed |= status == BWI_ROUTE_NO_MEMORY;
    return status == BWI_ROUTE_FOUND ? length : INFINITY;
}

static uint32_t station_at(sifter *s, uint32_t vertex) {
    bwi_shortcuts *made = s->made;
    if (s->station_of[vertex] != BW_NONE) return s->station_of[vertex];
    made->is_listed &= made->station_count < BWI_MOST_STATIONS;
    if (!made->is_listed) return 0;
    made->vertices[made->station_count] = vertex;
    return s->station_of[vertex] = made->station_count++;
}

static void sift_link(sifter *s, const bw_link *link) {
    const bwi_graph *graph = s->mesh->graph;
    bwi_shortcuts *made = s->made;
    bwi_place from = graph->nodes[link->from->id.index].place, to = graph->nodes[link->to->id.index].place;
    double cost = graph->link_costs[link->id.index], span = bwi_distance(from.at, to.at);
    if (cost < made->least_rate * span) made->least_rate = cost / span;
    if (!made->is_listed || cost >= ground_distance(s, from, to)) return;
    uint32_t first = station_at(s, link->from->id.index), second = station_at(s, link->to->id.index);
    made->arcs[made->arc_count++] = (bwi_shortcut){first, second, link->id.index};
    if (!link->is_one_way) made->arcs[made->arc_count++] = (bwi_shortcut){second, first, link->id.index};
}

static bool equip_stations(sifter *s, const bwi_landmarks *landmarks) {
    bwi_shortcuts *made = s->made;
    made->beacons = BWI_TAKE(&made->arena, bwi_beacon, made->station_count);
    if (!made->beacons) return false;
    for (uint32_t i = 0; i < made->station_count; i++) {
        bwi_place place = s->mesh->graph->nodes[made->vertices[i]].place;
        bwi_make_beacon(s->mesh, landmarks, place, &made->beacons[i]);
        s->places[i] = bwi_uncut_place(s->mesh, place);
    }
    if (!s->has_index) return true;
    bwi_station_plan plan = {s->places, made->station_count, made->arcs, made->arc_count, s->mesh->graph->link_costs};
    bwi_route_status status = bwi_build_stations(s->mesh->base, &made->arena, &plan, &made->stations);
    made->is_indexed = status == BWI_ROUTE_FOUND;
    return status != BWI_ROUTE_NO_MEMORY;
}

static void list_tags(const bw_graph *graph, uint64_t *keys, bwi_indices *tags) {
    for (uint32_t i = 0; i < graph->link_count; i++) keys[i] = graph->links[i]->tag;
    bwi_sort(keys, keys + graph->link_count, graph->link_count);
    for (uint32_t i = 0; i < graph->link_count; i++) {
        if (i == 0 || keys[i] != keys[i - 1]) tags->items[tags->count++] = (uint32_t)keys[i];
    }
}

static bool sift_links(const bw_mesh *mesh, const bwi_landmarks *landmarks, bwi_shortcuts *made) {
    const bwi_graph *graph = mesh->graph;
    bwi_arena scratch = {.allocator = mesh->allocator};
    sifter s = {.mesh = mesh, .made = made, .has_index = mesh->aids->index && !bwi_is_layer(mesh)};
    s.station_of = BWI_TAKE_NONES(&scratch, graph->node_count);
    made->arcs = BWI_TAKE(&made->arena, bwi_shortcut, 2 * (size_t)graph->shown.link_count);
    made->vertices = BWI_TAKE(&made->arena, uint32_t, BWI_MOST_STATIONS);
    made->tags.items = BWI_TAKE(&made->arena, uint32_t, graph->shown.link_count);
    uint64_t *keys = BWI_TAKE(&scratch, uint64_t, 2 * (size_t)graph->shown.link_count);
    s.failed = scratch.failed || made->arena.failed;
    if (!s.failed) list_tags(&graph->shown, keys, &made->tags);
    for (uint32_t i = 0; i < graph->shown.link_count && !s.failed; i++) sift_link(&s, graph->shown.links[i]);
    bwi_lookup_release(&s.lookup, &mesh->allocator);
    bwi_arena_release(&scratch);
    return !s.failed && (!made->is_listed || equip_stations(&s, landmarks));
}

static bwi_shortcuts *make_shortcuts(const bw_mesh *mesh, const bwi_landmarks *landmarks) {
    bwi_shortcuts made = {.arena.allocator = mesh->allocator, .least_rate = 1, .is_listed = true};
    bwi_shortcuts *kept = BWI_TAKE(&made.arena, bwi_shortcuts, 1);
    if (kept && sift_links(mesh, landmarks, &made)) {
        *kept = made;
        return kept;
    }
    bwi_arena_release(&made.arena);
    return NULL;
}

const bwi_shortcuts *bwi_shortcuts_of(const bw_mesh *mesh, const bwi_landmarks *landmarks) {
    bwi_atomic_pointer *slot = &mesh->graph->shortcuts[landmarks != NULL];
    const bwi_shortcuts *shortcuts = atomic_load(slot);
    if (shortcuts) return shortcuts;
    bwi_lock(&mesh->aids->lock);
    if (!atomic_load(slot)) atomic_store(slot, make_shortcuts(mesh, landmarks));
    bwi_unlock(&mesh->aids->lock);
    return atomic_load(slot);
}
