// The hot pixels that a zone's prints make, and the zones that must share them.
#include "mesh/edit/recut.h"

#include "base/limits.h"
#include "base/sort.h"
#include "geom/snap.h"

// So many crossings are allowed on top of the limit, so that it does not bound the number of obstacles on a bare floor.
#define CROSSINGS_PER_CORNER 16

bwi_pixels bwi_sorted_pixels(uint64_t *keys, uint32_t count) {
    bwi_sort(keys, keys + count, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept == 0 || keys[i] != keys[kept - 1]) keys[kept++] = keys[i];
    }
    return (bwi_pixels){keys, kept};
}

static bool heat(bwi_recut *recut, bwi_point pixel) {
    return BWI_PUSH(&recut->view->allocator, &recut->pixels, bwi_point_key(pixel));
}

// Heats where the print crosses a segment, and the segment's start if the print would move over it.
static bool heat_along(bwi_recut *recut, const bwi_print *print, bwi_point a, bwi_point b, bool is_start_hot) {
    bwi_box box = {a, a};
    bwi_box_add(&box, b);
    if (!bwi_boxes_meet(box, print->box)) return true;
    for (uint32_t i = 0, previous = print->count - 1; i < print->count; previous = i++) {
        bwi_point c = print->ring[previous], d = print->ring[i], pixel;
        if (bwi_crossing_pixel(a, b, c, d, &pixel) && !heat(recut, pixel)) return false;
        if (!is_start_hot && bwi_bends_at_pixel(c, d, a) && !heat(recut, a)) return false;
    }
    return true;
}

static bool heat_between(bwi_recut *recut, const bwi_print *print, const bwi_print *other) {
    if (!bwi_boxes_meet(print->box, other->box)) return true;
    for (uint32_t i = 0, previous = print->count - 1; i < print->count; previous = i++) {
        if (!heat_along(recut, other, print->ring[previous], print->ring[i], true)) return false;
    }
    return true;
}

// Copies of a shape never cross, but each pair of them is examined.
static bool has_too_many_overlaps(bwi_print *const *prints, uint32_t count) {
    if ((uint64_t)count * count / 2 <= BWI_MOST_OVERLAPS) return false;
    uint64_t overlaps = 0;
    for (uint32_t p = 0; p < count && overlaps <= BWI_MOST_OVERLAPS; p++) {
        for (uint32_t q = p + 1; q < count && prints[q]->box.low.x <= prints[p]->box.high.x; q++) {
            overlaps += bwi_boxes_meet(prints[p]->box, prints[q]->box);
        }
    }
    return overlaps > BWI_MOST_OVERLAPS;
}

bool bwi_find_own_pixels(bwi_recut *recut, bwi_zone_job *job) {
    const bw_mesh *base = recut->view->base;
    const bwi_zone *zone = &base->zones[job->zone];
    bwi_print *const *prints = job->draft.prints;
    recut->is_too_tangled = has_too_many_overlaps(prints, job->draft.print_count);
    bool done = !recut->is_too_tangled;
    uint64_t most = BWI_MOST_CROSSINGS;
    recut->pixels.count = 0;
    for (uint32_t p = 0; done && p < job->draft.print_count; p++) {
        for (uint32_t i = 0; done && i < prints[p]->count; i++) done = heat(recut, prints[p]->ring[i]);
        for (uint32_t e = zone->first_edge; done && e < zone->first_edge + zone->edge_count; e++) {
            done = heat_along(recut, prints[p], base->edges[e].from, bwi_edge_end(base, e), false);
        }
        for (uint32_t q = p + 1; done && q < job->draft.print_count && prints[q]->box.low.x <= prints[p]->box.high.x;
             q++) {
            done = heat_between(recut, prints[p], prints[q]);
        }
        most += (uint64_t)prints[p]->count * (CROSSINGS_PER_CORNER + 1);
        recut->is_too_tangled = recut->pixels.count > most;
        done = done && !recut->is_too_tangled;
    }
    uint32_t count = recut->pixels.count;
    if (!done || count == 0) return done;
    if (!BWI_RESERVE(&recut->view->allocator, &recut->pixels, 2 * (size_t)count)) return false;
    bwi_pixels sorted = bwi_sorted_pixels(recut->pixels.items, count);
    job->own_pixels = (bwi_pixels){BWI_TAKE(recut->kept, uint64_t, sorted.count), sorted.count};
    if (job->own_pixels.keys) memcpy(job->own_pixels.keys, sorted.keys, sorted.count * sizeof *sorted.keys);
    return job->own_pixels.keys;
}

static bool reach(bwi_recut *recut, uint64_t pixel, uint32_t zone) {
    for (uint32_t i = 0; i < recut->flood.count; i++) {
        if (recut->flood.items[i].pixel == pixel && recut->flood.items[i].zone == zone) return true;
    }
    return BWI_PUSH(&recut->view->allocator, &recut->flood, (bwi_flooded){pixel, zone});
}

// An edge that bends does so for the zone across it too, and must not move over a vertex: those in its way are heated.
static bool flood_from(bwi_recut *recut, bwi_flooded here) {
    const bw_mesh *base = recut->view->base;
    const bwi_zone *zone = &base->zones[here.zone];
    const bwi_edge *first = base->edges + zone->first_edge, *end = first + zone->edge_count;
    bwi_point pixel = bwi_key_point(here.pixel);
    for (const bwi_edge *edge = first; edge < end; edge++) {
        bwi_point a = edge->from, b = base->edges[edge->next].from;
        if (!bwi_bends_at_pixel(a, b, pixel)) continue;
        if (edge->twin != BW_NONE && !reach(recut, here.pixel, base->edges[edge->twin].zone)) return false;
        for (const bwi_edge *other = first; other < end; other++) {
            if (bwi_bends_at_pixel(a, b, other->from) && !reach(recut, bwi_point_key(other->from), here.zone))
                return false;
        }
    }
    return true;
}

// The pins of one owner lie together, at the end of the chain.
static bool send_pin(bwi_recut *recut, bwi_cut_pin pin, uint32_t zone) {
    const bw_allocator *allocator = &recut->view->allocator;
    bwi_zone_job *job = bwi_job_of(recut, zone);
    if (!job) return false;
    uint32_t p = job->last_pin;
    for (; p != BW_NONE && recut->pins.items[p].pin.owner == pin.owner; p = recut->pins.items[p].previous) {
        if (recut->pins.items[p].pin.pixel == pin.pixel) return true;
    }
    if (p == job->last_pin && !BWI_PUSH(allocator, &recut->pinned, zone)) return false;
    if (!BWI_PUSH(allocator, &recut->pins, (bwi_sent_pin){pin, job->last_pin})) return false;
    job->last_pin = recut->pins.count - 1;
    return true;
}

bool bwi_send_pins(bwi_recut *recut, uint32_t job) {
    uint32_t owner = recut->jobs.items[job].zone;
    bwi_pixels pixels = recut->jobs.items[job].own_pixels;
    recut->pinned.count = 0;
    for (uint32_t p = 0; p < pixels.count; p++) {
        recut->flood.count = 0;
        if (!reach(recut, pixels.keys[p], owner)) return false;
        for (uint32_t i = 0; i < recut->flood.count; i++) {
            bwi_flooded here = recut->flood.items[i];
            if (i > 0 && !send_pin(recut, (bwi_cut_pin){here.pixel, owner}, here.zone)) return false;
            if (!flood_from(recut, here)) return false;
        }
    }
    bwi_cut *draft = &recut->jobs.items[job].draft;
    draft->pinned_count = recut->pinned.count;
    draft->pinned = BWI_TAKE(recut->kept, uint32_t, draft->pinned_count);
    for (uint32_t i = 0; draft->pinned && i < draft->pinned_count; i++) draft->pinned[i] = recut->pinned.items[i];
    return draft->pinned;
}
