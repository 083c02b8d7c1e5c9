#include "path/index/stations.h"

#include <string.h>

enum {
    FOR_START = 1,
    FOR_GOAL = 2,
};

typedef struct hub_entry {
    uint32_t hub;
    bwi_station_entry entry;
    uint32_t ends; // of a trip, that need it
} hub_entry;

typedef struct zone_cone {
    uint32_t zone;
    uint32_t entry; // the edge that it comes in by; BW_NONE in the station's own zones
    bwi_station_cone seen;
} zone_cone;

typedef struct survey {
    const bw_mesh *mesh;
    const bw_allocator *allocator;
    bwi_lookup lookup;
    bwi_label label;
    bwi_arena scratch;
    BWI_ARRAY(hub_entry) entries;
    uint32_t firsts[BWI_MOST_STATIONS + 1]; // of each station's entries
    BWI_ARRAY(zone_cone) cones;
    bwi_station_cone here;
    bool failed;
} survey;

static void see_vertex(void *context, const bwi_edge *arriving, const bwi_edge *leaving, bwi_point offset) {
    (void)context, (void)arriving, (void)leaving, (void)offset;
}

static void see_edge(void *context, const bwi_edge *edge, bwi_cone cone) {
    survey *s = context;
    if (edge->twin == BW_NONE) return;
    zone_cone seen = {s->mesh->edges[edge->twin].zone, edge->twin, {s->here.root, cone, s->here.station}};
    s->failed |= !BWI_PUSH(s->allocator, &s->cones, seen);
}

static void see_zone(void *context, uint32_t zone) {
    survey *s = context;
    s->failed |= !BWI_PUSH(s->allocator, &s->cones, (zone_cone){zone, BW_NONE, s->here});
}

static const bwi_sight sight = {see_vertex, see_edge, see_zone};

static bwi_route_status survey_station(survey *s, bwi_place place, uint32_t station) {
    bwi_route_status status = bwi_find_label(s->mesh, s->allocator, &s->lookup, 0, place, false, &s->label);
    if (status != BWI_ROUTE_FOUND) return status;
    for (const bwi_label_entry *e = s->label.items; e < BWI_END(s->label.items, s->label.count); e++) {
        s->failed |= !BWI_PUSH(s->allocator, &s->entries, (hub_entry){e->hub, {station, e->distance}, 0});
    }
    uint32_t next = s->cones.count;
    s->here = (bwi_station_cone){.root = place.at, .station = station};
    bwi_look_from(s->mesh, place, sight, s);
    for (; next < s->cones.count && !s->failed; next++) {
        zone_cone open = s->cones.items[next];
        if (open.entry != BW_NONE) bwi_spread(s->mesh->edges, place.at, open.seen.cone, open.entry, sight, s);
    }
    return s->failed ? BWI_ROUTE_NO_MEMORY : BWI_ROUTE_FOUND;
}

// Turns the sizes of groups into their ends. Filling each from the back then leaves its start.
static void add_up(uint32_t *sizes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) sizes[i + 1] += sizes[i];
}

static bool file_cones(const survey *s, bwi_arena *arena, bwi_stations *stations) {
    uint32_t *starts = stations->zone_starts = BWI_TAKE_ZEROED(arena, uint32_t, (size_t)s->mesh->zone_count + 1);
    stations->cones = BWI_TAKE(arena, bwi_station_cone, s->cones.count);
    if (arena->failed) return false;
    const zone_cone *cones = s->cones.items;
    for (uint32_t i = 0; i < s->cones.count; i++) starts[cones[i].zone]++;
    add_up(starts, s->mesh->zone_count);
    for (uint32_t i = s->cones.count; i-- > 0;) stations->cones[--starts[cones[i].zone]] = cones[i].seen;
    return true;
}

// Of the entries that are wanted at the given ends of a trip; with no ends, of all.
static bool file_entries(const survey *s, bwi_arena *arena, uint32_t ends, bwi_buckets *buckets) {
    const hub_entry *entries = s->entries.items;
    uint32_t hub_count = s->mesh->aids->index->sizes.hub_count;
    uint32_t *starts = buckets->starts = BWI_TAKE_ZEROED(arena, uint32_t, (size_t)hub_count + 1);
    if (!starts) return false;
    for (uint32_t i = 0; i < s->entries.count; i++) starts[entries[i].hub] += (entries[i].ends & ends) == ends;
    add_up(starts, hub_count);
    buckets->entries = BWI_TAKE(arena, bwi_station_entry, starts[hub_count]);
    if (!buckets->entries) return false;
    for (uint32_t i = s->entries.count; i-- > 0;) {
        if ((entries[i].ends & ends) == ends) buckets->entries[--starts[entries[i].hub]] = entries[i].entry;
    }
    return true;
}

// Marks the entries of `near` whose hubs are cheaper to reach from `far` by the link than on foot, as far as its label
// tells. `by_hub` is all UINT32_MAX before and after.
static void mark_entries(survey *s, uint32_t near, uint32_t far, double cost, uint32_t end, uint32_t *by_hub) {
    hub_entry *entries = s->entries.items;
    for (uint32_t i = s->firsts[far]; i < s->firsts[far + 1]; i++) by_hub[entries[i].hub] = entries[i].entry.distance;
    for (uint32_t i = s->firsts[near]; i < s->firsts[near + 1]; i++) {
        uint32_t on_foot = by_hub[entries[i].hub];
        if (on_foot == UINT32_MAX || entries[i].entry.distance + cost < on_foot) entries[i].ends |= end;
    }
    for (uint32_t i = s->firsts[far]; i < s->firsts[far + 1]; i++) by_hub[entries[i].hub] = UINT32_MAX;
}

static bwi_route_status measure_between(survey *s, const bwi_place *places, const bwi_buckets *all,
                                        const bwi_stations *stations) {
    for (uint32_t i = 0; i < stations->count; i++) {
        double *row = stations->between + (size_t)i * stations->count;
        for (uint32_t k = 0; k < stations->count; k++) row[k] = INFINITY;
        if (places[i].zone == BW_NONE) continue;
        bwi_route_status status = bwi_find_label(s->mesh, s->allocator, &s->lookup, 0, places[i], false, &s->label);
        if (status != BWI_ROUTE_FOUND) return status;
        bwi_measure_stations(s->mesh, stations, all, places[i], false, &s->label, row);
    }
    return BWI_ROUTE_FOUND;
}

static bwi_route_status file_survey(survey *s, bwi_arena *arena, const bwi_station_plan *plan, bwi_stations *stations) {
    const bwi_index *index = s->mesh->aids->index;
    uint32_t *by_hub = BWI_TAKE_NONES(&s->scratch, index->sizes.hub_count);
    if (!by_hub) return BWI_ROUTE_NO_MEMORY;
    for (const bwi_shortcut *arc = plan->arcs; arc < plan->arcs + plan->arc_count; arc++) {
        double cost = plan->link_costs[arc->link] / index->unit;
        mark_entries(s, arc->from, arc->to, cost, FOR_START, by_hub);
        mark_entries(s, arc->to, arc->from, cost, FOR_GOAL, by_hub);
    }
    bwi_buckets all;
    stations->between = BWI_TAKE(arena, double, (size_t)plan->count * plan->count);
    bool is_filed = file_cones(s, arena, stations) && file_entries(s, &s->scratch, 0, &all) &&
                    file_entries(s, arena, FOR_START, &stations->buckets[0]) &&
                    file_entries(s, arena, FOR_GOAL, &stations->buckets[1]);
    return is_filed ? measure_between(s, plan->places, &all, stations) : BWI_ROUTE_NO_MEMORY;
}

bwi_route_status bwi_build_stations(const bw_mesh *base, bwi_arena *arena, const bwi_station_plan *plan,
                                    bwi_stations *stations) {
    survey s = {.mesh = base, .allocator = &arena->allocator, .scratch.allocator = arena->allocator};
    bwi_route_status status = BWI_ROUTE_FOUND;
    stations->count = plan->count;
    for (uint32_t i = 0; i < plan->count && status == BWI_ROUTE_FOUND; i++) {
        if (plan->places[i].zone != BW_NONE) status = survey_station(&s, plan->places[i], i);
        s.firsts[i + 1] = s.entries.count;
    }
    if (status == BWI_ROUTE_FOUND) status = file_survey(&s, arena, plan, stations);
    bwi_arena_release(&s.scratch);
    bwi_lookup_release(&s.lookup, s.allocator);
    bwi_release(s.allocator, s.label.items);
    bwi_release(s.allocator, s.entries.items);
    bwi_release(s.allocator, s.cones.items);
    return status;
}

void bwi_measure_stations(const bw_mesh *base, const bwi_stations *stations, const bwi_buckets *buckets,
                          bwi_place place, bool is_inside, const bwi_label *label, double *distances) {
    uint32_t least[BWI_MOST_STATIONS];
    memset(least, 0xFF, stations->count * sizeof *least);
    for (const bwi_label_entry *own = label->items; own < BWI_END(label->items, label->count); own++) {
        const bwi_station_entry *entry = buckets->entries + buckets->starts[own->hub];
        const bwi_station_entry *end = buckets->entries + buckets->starts[own->hub + 1];
        for (uint32_t to_hub = own->distance; entry < end; entry++) {
            least[entry->station] = BWI_MIN(least[entry->station], to_hub + entry->distance);
        }
    }
    double unit = base->aids->index->unit;
    for (uint32_t i = 0; i < stations->count; i++) distances[i] = least[i] == UINT32_MAX ? INFINITY : least[i] * unit;

    for (bwi_around a = bwi_around_known(base, place, is_inside); a.zone != BW_NONE; bwi_around_next(base, &a)) {
        for (uint32_t c = stations->zone_starts[a.zone]; c < stations->zone_starts[a.zone + 1]; c++) {
            const bwi_station_cone *seen = &stations->cones[c];
            if (bwi_cone_holds(seen->cone, bwi_minus(place.at, seen->root))) {
                distances[seen->station] = bwi_distance(place.at, seen->root);
            }
        }
    }
}
