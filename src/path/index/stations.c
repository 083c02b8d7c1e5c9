#include "path/index/stations.h"

#include <string.h>

typedef struct hub_entry {
    uint32_t hub;
    bwi_station_entry entry;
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
    BWI_ARRAY(hub_entry) entries;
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
    bwi_route_status status = bwi_find_label(s->mesh, s->allocator, &s->lookup, place, false, &s->label);
    if (status != BWI_ROUTE_FOUND) return status;
    for (const bwi_label_entry *e = s->label.items; e < s->label.items + s->label.count; e++) {
        s->failed |= !BWI_PUSH(s->allocator, &s->entries, (hub_entry){e->hub, {station, e->distance}});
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

static bool file_survey(const survey *s, bwi_arena *arena, bwi_stations *stations) {
    uint32_t hub_count = s->mesh->aids->index->sizes.hub_count, zone_count = s->mesh->zone_count;
    uint32_t *hubs = stations->hub_starts = BWI_TAKE_ZEROED(arena, uint32_t, (size_t)hub_count + 1);
    uint32_t *zones = stations->zone_starts = BWI_TAKE_ZEROED(arena, uint32_t, (size_t)zone_count + 1);
    stations->entries = BWI_TAKE(arena, bwi_station_entry, s->entries.count);
    stations->cones = BWI_TAKE(arena, bwi_station_cone, s->cones.count);
    stations->between = BWI_TAKE(arena, double, (size_t)stations->count * stations->count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < s->entries.count; i++) hubs[s->entries.items[i].hub]++;
    for (uint32_t i = 0; i < s->cones.count; i++) zones[s->cones.items[i].zone]++;
    add_up(hubs, hub_count);
    add_up(zones, zone_count);
    for (uint32_t i = s->entries.count; i-- > 0;) {
        stations->entries[--hubs[s->entries.items[i].hub]] = s->entries.items[i].entry;
    }
    for (uint32_t i = s->cones.count; i-- > 0;)
        stations->cones[--zones[s->cones.items[i].zone]] = s->cones.items[i].seen;
    return true;
}

static bwi_route_status measure_between(survey *s, const bwi_place *places, const bwi_stations *stations) {
    for (uint32_t i = 0; i < stations->count; i++) {
        double *row = stations->between + (size_t)i * stations->count;
        for (uint32_t k = 0; k < stations->count; k++) row[k] = INFINITY;
        if (places[i].zone == BW_NONE) continue;
        bwi_route_status status = bwi_find_label(s->mesh, s->allocator, &s->lookup, places[i], false, &s->label);
        if (status != BWI_ROUTE_FOUND) return status;
        bwi_measure_stations(s->mesh, stations, places[i], false, &s->label, row);
    }
    return BWI_ROUTE_FOUND;
}

bwi_route_status bwi_build_stations(const bw_mesh *base, bwi_arena *arena, const bwi_place *places, uint32_t count,
                                    bwi_stations *stations) {
    survey s = {.mesh = base, .allocator = &arena->allocator};
    bwi_route_status status = BWI_ROUTE_FOUND;
    stations->count = count;
    for (uint32_t i = 0; i < count && status == BWI_ROUTE_FOUND; i++) {
        if (places[i].zone != BW_NONE) status = survey_station(&s, places[i], i);
    }
    if (status == BWI_ROUTE_FOUND) {
        status = file_survey(&s, arena, stations) ? measure_between(&s, places, stations) : BWI_ROUTE_NO_MEMORY;
    }
    bwi_lookup_release(&s.lookup, s.allocator);
    bwi_release(s.allocator, s.label.items);
    bwi_release(s.allocator, s.entries.items);
    bwi_release(s.allocator, s.cones.items);
    return status;
}

void bwi_measure_stations(const bw_mesh *base, const bwi_stations *stations, bwi_place place, bool is_inside,
                          const bwi_label *label, double *distances) {
    uint32_t least[BWI_MOST_STATIONS];
    memset(least, 0xFF, stations->count * sizeof *least);
    for (const bwi_label_entry *own = label->items; own < label->items + label->count; own++) {
        const bwi_station_entry *entry = stations->entries + stations->hub_starts[own->hub];
        const bwi_station_entry *end = stations->entries + stations->hub_starts[own->hub + 1];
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
