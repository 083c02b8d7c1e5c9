#include "path/index/lookup.h"

#include "base/wide_baseline.h"
#include "mesh/walk.h"

#include <string.h>

// A hub's record holds, from the top: the round, counted down so that later ones are smaller; the distance from the
// start; and the number of the start's sighting.
#define DISTANCE_BITS 32
#define ROUND_SHIFT (BWI_INDEX_BITS + DISTANCE_BITS)
// Before the first round every byte is this. The top bit stays free, so that adding a distance cannot overflow.
#define UNREACHED 0x7F
#define FIRST_ROUND (uint32_t)(UNREACHED * 0x0101010101010101ULL >> ROUND_SHIFT)

// Bearings are rounded, here in floats and in the cones, so this near a border nothing is sure.
#define BEARING_SLACK 2U

enum {
    CONES_AT_ONCE = 256,
    CONES_IN_CACHE = 32768,
};

void bwi_lookup_release(bwi_lookup *lookup, const bw_allocator *allocator) {
    bwi_release(allocator, lookup->checked.items);
    bwi_release(allocator, lookup->ends[0].items);
    bwi_release(allocator, lookup->ends[1].items);
    bwi_release(allocator, lookup->hubs.items);
}

// A number that is added to this is rounded, and shows in the low bits of the sum.
#define INTEGER_MAKER 0x1.8p23F

// For a cone in each lane: how far the point is past its right border, with the slack added. Returns those that hold
// it.
BWI_INLINE uint32_t test_cones(const bwi_index *index, const bwi_index_cone *cones, bwi_point at, uint32_t *into) {
    const void *of_cones[WIDE_LANES], *of_corners[WIDE_LANES];
    for (uint32_t lane = 0; lane < WIDE_LANES; lane++) {
        of_cones[lane] = &cones[lane];
        of_corners[lane] = &index->corners[cones[lane].wing / 2];
    }
    wide cone[8], corner[8];
    wide_load_records(of_cones, cone);
    wide_load_records(of_corners, corner);
    wide x = wide_from_signed(wide_int_sub(wide_int_all((uint32_t)at.x), wide_bits(corner[0])));
    wide z = wide_from_signed(wide_int_sub(wide_int_all((uint32_t)at.z), wide_bits(corner[1])));
    wide size = wide_add(wide_add(wide_abs(x), wide_abs(z)), wide_all(1e-9F));
    wide upper = wide_sub(wide_all(16384), wide_div(wide_mul(x, wide_all(16384)), size));
    wide bearing = wide_from_bits(wide_int_or(wide_bits(upper), wide_int_and(wide_bits(z), wide_int_all(1U << 31))));
    wide_int rounded = wide_bits(wide_add(bearing, wide_all(INTEGER_MAKER + BEARING_SLACK))),
             bearings = wide_bits(cone[1]);
    wide_int past = wide_int_and(wide_int_sub(rounded, bearings), wide_int_all(0xFFFF));
    wide_int_store(into, past);
    return wide_lanes(
        wide_int_less(wide_int_sub(past, wide_int_all(2 * BEARING_SLACK + 1)), wide_int_high_half(bearings)));
}

BWI_INLINE bwi_sighting sight_corner(const bwi_index *index, bwi_index_cone cone, bwi_point at, uint32_t into) {
    const bwi_index_corner *corner = &index->corners[cone.wing / 2];
    bwi_sighting s = {.wing = cone.wing ^ 1, .into = (uint16_t)into, .width = (uint16_t)(cone.bearings >> 16)};
    s.first_entry = corner->first_entry[s.wing & 1];
    BWI_PREFETCH(&index->entries[s.first_entry]);
    // The sweep of going straight on, as bwi_sweep gives it, with twice the slack.
    uint32_t past_wall = cone.bearings + into + 0x8000 - BEARING_SLACK - (corner->wall_bearings >> 16 * (s.wing & 1));
    uint32_t away = ((s.wing & 1 ? past_wall : 0 - past_wall) + 2 * BEARING_SLACK) << 16;
    s.last_sweep = BWI_MIN(away | BWI_INDEX_MASK, BWI_LARGEST_SWEEP << BWI_INDEX_BITS | BWI_INDEX_MASK);
    if (BWI_UNLIKELY(corner->first_entry[0] == corner->first_entry[1])) { // a pole
        s.wing = cone.wing;
        s.last_sweep = BWI_LARGEST_SWEEP << BWI_INDEX_BITS | BWI_INDEX_MASK;
    }
    bwi_point offset = bwi_minus(at, corner->at);
    s.squared_distance = bwi_dot(offset, offset);
    return s;
}

// For each mask of up to four lanes: their numbers, and then their count.
static const uint8_t lanes_in_mask[16][8] = {{0, 0, 0, 0, 0}, {0, 0, 0, 0, 1}, {1, 0, 0, 0, 1}, {0, 1, 0, 0, 2},
                                             {2, 0, 0, 0, 1}, {0, 2, 0, 0, 2}, {1, 2, 0, 0, 2}, {0, 1, 2, 0, 3},
                                             {3, 0, 0, 0, 1}, {0, 3, 0, 0, 2}, {1, 3, 0, 0, 2}, {0, 1, 3, 0, 3},
                                             {2, 3, 0, 0, 2}, {0, 2, 3, 0, 3}, {1, 2, 3, 0, 3}, {0, 1, 2, 3, 4}};

// Lists the corners of those cones that hold the point. The last vector takes in some that follow them.
static uint32_t filter_cones(const bwi_index *index, uint32_t first, uint32_t count, bwi_point at,
                             bwi_sighting *found) {
    const bwi_index_cone *cones = index->cones + first;
    bwi_index_cone padded[CONES_AT_ONCE + 3]; // a record is as long as four cones
    if (BWI_UNLIKELY(first + count + WIDE_LANES > index->sizes.cone_count)) {
        cones = memcpy(memset(padded, 0, sizeof padded), cones, count * sizeof *cones);
    }
    uint32_t into[CONES_AT_ONCE];
    uint8_t holding[CONES_AT_ONCE + 4];
    size_t held = 0;
    for (uint32_t c = 0; c < count; c += WIDE_LANES) {
        uint32_t lanes = test_cones(index, cones + c, at, into + c), four;
        memcpy(&four, lanes_in_mask[lanes], sizeof four);
        four += c * 0x01010101U;
        memcpy(holding + held, &four, sizeof four);
        held += lanes_in_mask[lanes][4];
    }
    uint32_t i = 0;
    for (; i < held && holding[i] < count; i++) found[i] = sight_corner(index, cones[holding[i]], at, into[holding[i]]);
    return i;
}

static bwi_route_status list_sightings(const bw_mesh *mesh, const bw_allocator *allocator, bwi_place place,
                                       bool is_inside, bwi_box other_ends, bwi_sightings *seen) {
    const bwi_index *index = mesh->aids->index;
    bwi_around around = bwi_around_known(mesh, place, is_inside);
    if (around.is_on_vertex && mesh->vertices[mesh->edges[around.edge].vertex].kind == BWI_POLE) return BWI_ROUTE_NONE;
    for (seen->count = 0; around.zone != BW_NONE; bwi_around_next(mesh, &around)) {
        const bwi_index_zone *zone = &index->zones[around.zone];
        bool needs_pockets = bwi_boxes_meet(zone->pockets, other_ends);
        uint32_t end = needs_pockets ? zone[1].first_cone : zone->first_pocket_cone;
        if (!BWI_RESERVE(allocator, seen, (size_t)seen->count + end - zone->first_cone + 1)) return BWI_ROUTE_NO_MEMORY;
        for (uint32_t c = zone->first_cone; c < end; c += CONES_AT_ONCE) {
            uint32_t count = BWI_MIN(CONES_AT_ONCE, end - c);
            seen->count += filter_cones(index, c, count, place.at, seen->items + seen->count);
        }
    }
    return seen->count <= BWI_INDEX_MASK ? BWI_ROUTE_FOUND : BWI_ROUTE_NONE;
}

static bool fit_hubs(const bwi_index *index, const bw_allocator *allocator, bwi_lookup *lookup) {
    if (lookup->hubs.capacity > index->sizes.hub_count) return true;
    lookup->round = 0;
    return BWI_RESERVE(allocator, &lookup->hubs, index->sizes.hub_count + 1);
}

static uint64_t begin_round(bwi_lookup *lookup) {
    if (lookup->round == 0) {
        memset(lookup->hubs.items, UNREACHED, lookup->hubs.capacity * sizeof *lookup->hubs.items);
        lookup->round = FIRST_ROUND;
    }
    return (uint64_t)--lookup->round << ROUND_SHIFT;
}

// The sighting's distance, in its place in a hub's record.
BWI_INLINE uint64_t record_of(bwi_sighting s, double per_step) {
    return (uint64_t)(uint32_t)(sqrt((double)s.squared_distance) * per_step + 0.5) << BWI_INDEX_BITS;
}

static void spread_labels(const bwi_index *index, const bwi_sightings *seen, uint64_t *hubs, uint64_t round) {
    double per_step = 1 / index->unit;
    for (uint32_t i = 0; i < seen->count; i++) {
        bwi_sighting s = seen->items[i];
        uint64_t base = round | record_of(s, per_step) | i;
        const bwi_index_entry *entry = &index->entries[s.first_entry];
        do {
            uint64_t *hub = &hubs[entry->hub_and_sweep & BWI_INDEX_MASK];
            uint64_t record = base + ((uint64_t)entry->distance << BWI_INDEX_BITS);
            *hub = BWI_MIN(*hub, record);
        } while ((++entry)->hub_and_sweep <= s.last_sweep);
    }
}

BWI_INLINE uint64_t record_through(const uint64_t *hubs, const bwi_index_entry *entry) {
    return hubs[entry->hub_and_sweep & BWI_INDEX_MASK] + ((uint64_t)entry->distance << BWI_INDEX_BITS);
}

// Spreads the labels of one end over the hubs, and meets them with the other's. Writing costs more than reading, so
// the first is the end that sees fewer corners.
static bwi_meeting join(const bwi_index *index, bwi_lookup *lookup) {
    uint64_t *hubs = lookup->hubs.items, round = begin_round(lookup);
    int first = lookup->ends[1].count < lookup->ends[0].count;
    spread_labels(index, &lookup->ends[first], hubs, round);
    const bwi_sightings *seen = &lookup->ends[1 - first];
    double per_step = 1 / index->unit;
    uint64_t best = UINT64_MAX;
    uint32_t best_sighting = 0;
    for (uint32_t i = 0; i < seen->count; i++) {
        bwi_sighting s = seen->items[i];
        uint64_t least = UINT64_MAX;
        const bwi_index_entry *entry = &index->entries[s.first_entry];
        do {
            uint64_t record = record_through(hubs, entry);
            least = BWI_MIN(least, record);
        } while ((++entry)->hub_and_sweep <= s.last_sweep);
        least += record_of(s, per_step);
        best_sighting = least < best ? i : best_sighting;
        best = BWI_MIN(best, least);
    }
    // What an earlier round left comes out larger than any real sum.
    if ((best - round) >> ROUND_SHIFT) return (bwi_meeting){.hub = BW_NONE};
    bwi_sighting s = seen->items[best_sighting];
    const bwi_index_entry *entry = &index->entries[s.first_entry];
    for (uint64_t record = best - record_of(s, per_step); record_through(hubs, entry) != record;) entry++;
    bwi_meeting m = {(best - round) >> BWI_INDEX_BITS, entry->hub_and_sweep & BWI_INDEX_MASK, {0, 0}};
    m.sightings[first] = best & BWI_INDEX_MASK;
    m.sightings[1 - first] = best_sighting;
    return m;
}

// Whether the corner is really in sight. If not, it is struck off.
static bool confirm(const bw_mesh *mesh, bwi_place end, bwi_sightings *seen, uint32_t number) {
    bwi_sighting s = seen->items[number];
    if (s.into > 2 * BEARING_SLACK && s.into < s.width && s.squared_distance > 0) return true;
    const bwi_vertex *corner = &mesh->vertices[s.wing / 2];
    if (bwi_walk_arrives(mesh, bwi_walk_begin(end, corner->at), mesh->edges[corner->edge].zone)) return true;
    seen->items[number] = seen->items[--seen->count];
    return false;
}

// The entry for the hub in the label that begins at `first`; BW_NONE only in a damaged index.
static uint32_t find_entry(const bwi_index *index, uint32_t first, uint32_t hub) {
    uint32_t entry = first;
    do {
        if ((index->entries[entry].hub_and_sweep & BWI_INDEX_MASK) == hub) return entry;
    } while (index->entries[++entry].hub_and_sweep >> BWI_INDEX_BITS <= BWI_LARGEST_SWEEP);
    return BW_NONE;
}

static bool follow_trail(const bwi_index *index, const bw_allocator *allocator, uint32_t at, bwi_indices *corners) {
    for (;;) {
        uint32_t cell = index->trails[at++];
        if (cell & BWI_TRAIL_JUMP) {
            at = cell & ~BWI_TRAIL_JUMP;
        } else if (!BWI_PUSH(allocator, corners, cell & BWI_INDEX_MASK)) {
            return false;
        } else if (cell & BWI_TRAIL_END) {
            return true;
        }
    }
}

// Adds the vertices from the sighted corner to the hub.
static bwi_route_status go_to_hub(const bwi_index *index, const bw_allocator *allocator, uint32_t wing, uint32_t hub,
                                  bwi_indices *corners) {
    for (uint32_t steps = 0; steps < index->sizes.hub_count; steps++) {
        uint32_t first = index->corners[wing / 2].first_entry[wing & 1], entry = find_entry(index, first, hub);
        if (entry == BW_NONE) break;
        if (index->sizes.trail_count) {
            return follow_trail(index, allocator, index->ways[entry], corners) ? BWI_ROUTE_FOUND : BWI_ROUTE_NO_MEMORY;
        }
        if (!BWI_PUSH(allocator, corners, wing / 2)) return BWI_ROUTE_NO_MEMORY;
        if (entry == first) return BWI_ROUTE_FOUND;
        wing = index->ways[entry];
    }
    return BWI_ROUTE_NONE;
}

static bwi_route_status list_corners(const bwi_index *index, const bw_allocator *allocator, const bwi_lookup *lookup,
                                     bwi_meeting m, bwi_indices *corners) {
    bwi_route_status status = go_to_hub(index, allocator, lookup->ends[0].items[m.sightings[0]].wing, m.hub, corners);
    if (status != BWI_ROUTE_FOUND) return status;
    uint32_t first = --corners->count; // the hub comes again
    status = go_to_hub(index, allocator, lookup->ends[1].items[m.sightings[1]].wing, m.hub, corners);
    for (uint32_t end = corners->count; first + 1 < end; first++, end--) {
        uint32_t vertex = corners->items[first];
        corners->items[first] = corners->items[end - 1];
        corners->items[end - 1] = vertex;
    }
    return status;
}

static bwi_route_status read_meeting(const bwi_index *index, const bw_allocator *allocator, const bwi_lookup *lookup,
                                     bwi_meeting m, bwi_indices *corners, double *length) {
    *length = (double)m.distance * index->unit;
    return corners ? list_corners(index, allocator, lookup, m, corners) : BWI_ROUTE_FOUND;
}

bwi_route_status bwi_look_up(const bw_mesh *mesh, const bw_allocator *allocator, bwi_lookup *lookup,
                             const bwi_place ends[2], bool are_inside, bwi_indices *corners, double *length) {
    const bwi_index *index = mesh->aids->index;
    if (corners) corners->count = 0;
    if (lookup->known) return read_meeting(index, allocator, lookup, *lookup->known, corners, length);
    for (int i = 0; i < 2 && index->sizes.cone_count > CONES_IN_CACHE;
         i++) { // these arrive while the straight line is tried
        const bwi_index_zone *zone = &index->zones[ends[i].zone];
        for (uint32_t c = zone->first_cone; c < zone->first_pocket_cone; c += 8) BWI_PREFETCH(&index->cones[c]);
    }
    bwi_walk walk = bwi_walk_begin(ends[0], ends[1].at);
    while (bwi_walk_on(mesh, &walk)) continue;
    if (walk.wall == BW_NONE && (walk.zone == ends[1].zone || bwi_walk_arrives(mesh, walk, ends[1].zone))) {
        *length = bwi_distance(ends[0].at, ends[1].at);
        return BWI_ROUTE_FOUND;
    }
    if (!fit_hubs(index, allocator, lookup)) return BWI_ROUTE_NO_MEMORY;
    for (int i = 0; i < 2; i++) {
        bwi_box other_end = {ends[1 - i].at, ends[1 - i].at};
        bwi_route_status status = list_sightings(mesh, allocator, ends[i], are_inside, other_end, &lookup->ends[i]);
        if (status != BWI_ROUTE_FOUND) return status;
    }
    bwi_meeting m;
    do {
        m = join(index, lookup);
        if (m.hub == BW_NONE) return BWI_ROUTE_NONE;
    } while (!confirm(mesh, ends[0], &lookup->ends[0], m.sightings[0]) ||
             !confirm(mesh, ends[1], &lookup->ends[1], m.sightings[1]));
    return read_meeting(index, allocator, lookup, m, corners, length);
}

bwi_route_status bwi_find_label(const bw_mesh *mesh, const bw_allocator *allocator, bwi_lookup *lookup, int end,
                                bwi_place place, bool is_inside, bwi_label *label) {
    const bwi_index *index = mesh->aids->index;
    bwi_sightings *seen = &lookup->ends[end];
    label->count = 0;
    if (!fit_hubs(index, allocator, lookup) || !BWI_RESERVE(allocator, label, index->sizes.hub_count + 1)) {
        return BWI_ROUTE_NO_MEMORY;
    }
    bwi_route_status status = list_sightings(mesh, allocator, place, is_inside, mesh->tile_grid.bounds, seen);
    if (status != BWI_ROUTE_FOUND) return status;
    for (uint32_t i = seen->count; i-- > 0;) confirm(mesh, place, seen, i);
    uint64_t *hubs = lookup->hubs.items, round = begin_round(lookup), earlier = round + (1ULL << ROUND_SHIFT);
    bwi_label_entry *found = label->items;
    double per_step = 1 / index->unit;
    for (uint32_t i = 0; i < seen->count; i++) {
        bwi_sighting s = seen->items[i];
        uint64_t base = round | record_of(s, per_step) | i;
        const bwi_index_entry *entry = &index->entries[s.first_entry];
        do {
            uint32_t hub = found->hub = entry->hub_and_sweep & BWI_INDEX_MASK;
            uint64_t record = base + ((uint64_t)entry->distance << BWI_INDEX_BITS);
            found += hubs[hub] >= earlier;
            hubs[hub] = BWI_MIN(hubs[hub], record);
        } while ((++entry)->hub_and_sweep <= s.last_sweep);
    }
    label->count = (uint32_t)(found - label->items);
    for (found = label->items; found < BWI_END(label->items, label->count); found++) {
        found->distance = (uint32_t)(hubs[found->hub] >> BWI_INDEX_BITS);
        found->sighting = hubs[found->hub] & BWI_INDEX_MASK;
    }
    return BWI_ROUTE_FOUND;
}

bwi_meeting bwi_meet_labels(const bwi_lookup *lookup, const bwi_label *first) {
    const uint64_t *hubs = lookup->hubs.items;
    uint64_t round = (uint64_t)lookup->round << DISTANCE_BITS, least = UINT64_MAX;
    for (uint32_t i = 0; i < first->count; i++) {
        uint64_t distance = (hubs[first->items[i].hub] >> BWI_INDEX_BITS) - round + first->items[i].distance;
        least = BWI_MIN(least, distance << BWI_INDEX_BITS | i);
    }
    if (least >> ROUND_SHIFT) return (bwi_meeting){.hub = BW_NONE};
    bwi_label_entry entry = first->items[least & BWI_INDEX_MASK];
    return (bwi_meeting){least >> BWI_INDEX_BITS, entry.hub, {entry.sighting, hubs[entry.hub] & BWI_INDEX_MASK}};
}
