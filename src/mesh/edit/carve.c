// Cutting one zone into convex pieces: its outline and prints are snapped, triangulated together, and merged again.
#include "mesh/edit/recut.h"

#include "geom/cdt_rings.h"
#include "geom/snap.h"

#include <string.h>

// What a ring adds to the winding number, which is then 1 just where ground is left.
enum {
    VOLUME_WEIGHT,
    ZONE_WEIGHT,
    HOLE_WEIGHT,
};

typedef struct carver {
    bwi_recut *recut;
    const bwi_cut *draft;
    const bwi_zone *zone;
    bwi_carving *carving;
    bwi_pixels hot;
    bwi_point *points; // of the snapped rings: the zone's, and then those of the prints
    uint32_t point_count, point_capacity;
    uint32_t *starts;
    uint32_t *first_edges; // for each point
    bwi_cdt cdt;
    bwi_cdt_rings inside;
    uint32_t *volumes; // for each triangle inside, the stamp that tags it
    const bwi_print **volume_prints;
    uint32_t *positions; // for each corner of those, where it is among the pieces'
} carver;

static bool list_hot_pixels(carver *c, bwi_pixels own) {
    c->hot = own;
    if (c->draft->pin_count == 0) return true;
    uint32_t count = own.count + c->draft->pin_count;
    uint64_t *keys = BWI_TAKE(c->recut->scratch, uint64_t, 2 * (size_t)count);
    if (!keys) return false;
    for (uint32_t i = 0; i < own.count; i++) keys[i] = own.keys[i];
    for (uint32_t i = own.count; i < count; i++) keys[i] = c->draft->pins[i - own.count].pixel;
    c->hot = bwi_sorted_pixels(keys, count);
    return true;
}

static bool add_segment(carver *c, bwi_point a, bwi_point b) {
    size_t most = (size_t)c->point_count + c->hot.count + 1;
    if (most > c->point_capacity) {
        bwi_point *points = most < UINT32_MAX / 4 ? BWI_TAKE(c->recut->scratch, bwi_point, 4 * most) : NULL;
        if (!points) return false;
        if (c->points) memcpy(points, c->points, c->point_count * sizeof *points);
        c->points = points;
        c->point_capacity = (uint32_t)(4 * most);
    }
    c->point_count += bwi_snap_segment(a, b, c->hot.keys, c->hot.count, c->points + c->point_count);
    return true;
}

static bool snap_rings(carver *c) {
    const bw_mesh *base = c->recut->view->base;
    uint32_t *fragment_starts = BWI_TAKE(c->recut->kept, uint32_t, (size_t)c->zone->edge_count + 1);
    c->carving->fragment_starts = fragment_starts;
    c->starts = BWI_TAKE(c->recut->scratch, uint32_t, (size_t)c->draft->print_count + 2);
    if (!fragment_starts || !c->starts) return false;
    c->starts[0] = fragment_starts[0] = 0;
    for (uint32_t i = 0, e = c->zone->first_edge; i < c->zone->edge_count; i++, e++) {
        if (!add_segment(c, base->edges[e].from, bwi_edge_end(base, e))) return false;
        fragment_starts[i + 1] = c->point_count;
    }
    c->starts[1] = c->point_count;
    for (uint32_t p = 0; p < c->draft->print_count; p++) {
        const bwi_print *print = c->draft->prints[p];
        for (uint32_t i = 0, previous = print->count - 1; i < print->count; previous = i++) {
            if (!add_segment(c, print->ring[previous], print->ring[i])) return false;
        }
        c->starts[p + 2] = c->point_count;
    }
    return true;
}

static bool is_ground(const carver *c, uint32_t edge) {
    return c->cdt.triangles[c->cdt.edges[edge].triangle].label == ZONE_WEIGHT;
}

static bw_status triangulate(carver *c) {
    bwi_arena *scratch = c->recut->scratch;
    int32_t *weights = BWI_TAKE(scratch, int32_t, (size_t)c->draft->print_count + 1);
    c->first_edges = BWI_TAKE(scratch, uint32_t, c->point_count);
    if (scratch->failed) return BW_ERROR_MEMORY;
    weights[0] = ZONE_WEIGHT;
    for (uint32_t p = 0; p < c->draft->print_count; p++) {
        weights[p + 1] = c->draft->prints[p]->tag == BW_TAG_HOLE ? HOLE_WEIGHT : VOLUME_WEIGHT;
    }
    bwi_outlines outlines = {c->draft->print_count + 1, c->starts, c->points, .weights = weights};
    bw_status status = bwi_cdt_build(scratch, &outlines, &(bwi_cdt_trace){.first_edges = c->first_edges}, &c->cdt);
    if (status) return status;
    for (bwi_cdt_triangle *t = c->cdt.triangles; t < c->cdt.triangles + c->cdt.triangle_count; t++) {
        if (t->label != ZONE_WEIGHT) t->label = 0;
    }
    if (!bwi_cdt_list_inside(&c->cdt, &c->inside)) return BW_ERROR_MEMORY;
    // The fences of volumes have ground on both sides.
    for (uint32_t corner = 0; corner < 3 * c->inside.rings.count; corner++) {
        uint32_t twin = c->inside.edges[corner] ^ 1;
        if (is_ground(c, twin)) c->inside.rings.across[corner] = c->inside.corners[twin];
    }
    return BW_OK;
}

// Whether a snapped ring goes round a third of `sum`, which is not on it.
static bool surrounds(const carver *c, uint32_t ring, bwi_point sum) {
    bool is_inside = false;
    for (uint32_t i = c->starts[ring], previous = c->starts[ring + 1] - 1; i < c->starts[ring + 1]; previous = i++) {
        bwi_point a = {3 * c->points[previous].x, 3 * c->points[previous].z},
                  b = {3 * c->points[i].x, 3 * c->points[i].z};
        if ((a.z > sum.z) != (b.z > sum.z)) is_inside ^= (bwi_side(a, b, sum) > 0) == (b.z > a.z);
    }
    return is_inside;
}

static bool outranks(const bwi_print *print, const bwi_print *other) {
    return !other ||
           (print->priority != other->priority ? print->priority > other->priority : print->stamp > other->stamp);
}

static bool find_volumes(carver *c) {
    uint32_t count = c->inside.rings.count;
    c->volumes = BWI_TAKE_NONES(c->recut->scratch, count);
    c->volume_prints = BWI_TAKE_ZEROED(c->recut->scratch, const bwi_print *, count);
    if (c->recut->scratch->failed) return false;
    for (uint32_t p = 0; p < c->draft->print_count; p++) {
        const bwi_print *print = c->draft->prints[p];
        for (uint32_t t = 0; print->tag != BW_TAG_HOLE && t < count; t++) {
            const bwi_point *corners = c->inside.rings.points + 3 * (size_t)t;
            if (!bwi_boxes_meet(print->box, (bwi_box){*corners, *corners}) || !outranks(print, c->volume_prints[t]))
                continue;
            bwi_point sum = {corners[0].x + corners[1].x + corners[2].x, corners[0].z + corners[1].z + corners[2].z};
            if (!surrounds(c, p + 1, sum)) continue;
            c->volumes[t] = print->stamp;
            c->volume_prints[t] = print;
        }
    }
    return true;
}

static bool merge_pieces(carver *c) {
    bwi_arena *scratch = c->recut->scratch, *kept = c->recut->kept;
    const bwi_rings *triangles = &c->inside.rings;
    bwi_merged merged;
    if (!bwi_merge_convex(scratch, triangles, (bwi_merge_rules){.tags = c->volumes}, &merged)) return false;
    uint32_t corner_count = merged.starts[merged.count];
    bwi_rings *pieces = &c->carving->pieces;
    *pieces = (bwi_rings){.count = merged.count};
    pieces->starts = BWI_TAKE(kept, uint32_t, (size_t)merged.count + 1);
    pieces->points = BWI_TAKE(kept, bwi_point, corner_count);
    pieces->across = BWI_TAKE(kept, uint32_t, corner_count);
    c->carving->volumes = BWI_TAKE(kept, const bwi_print *, merged.count);
    c->positions = BWI_TAKE(scratch, uint32_t, 3 * (size_t)triangles->count);
    if (kept->failed || scratch->failed) return false;

    memcpy(pieces->starts, merged.starts, (merged.count + (size_t)1) * sizeof *merged.starts);
    for (uint32_t t = 0; t < triangles->count; t++) c->carving->volumes[merged.owners[t]] = c->volume_prints[t];
    for (uint32_t i = 0; i < corner_count; i++) c->positions[merged.corners[i]] = i;
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t across = triangles->across[merged.corners[i]];
        pieces->points[i] = triangles->points[merged.corners[i]];
        pieces->across[i] = across == BW_NONE ? BW_NONE : c->positions[across];
    }
    return true;
}

static bool list_fragments(carver *c) {
    const uint32_t *starts = c->carving->fragment_starts;
    bwi_fragment *fragments = c->carving->fragments = BWI_TAKE(c->recut->kept, bwi_fragment, c->starts[1]);
    uint32_t *fragment_of = BWI_TAKE_NONES(c->recut->scratch, c->cdt.edge_count);
    if (!fragments || !fragment_of) return false;
    for (uint32_t f = 0; f < c->starts[1]; f++) fragment_of[c->first_edges[f]] = f;
    for (uint32_t i = 0; i < c->zone->edge_count; i++) {
        for (uint32_t f = starts[i]; f < starts[i + 1]; f++) {
            uint32_t edge = c->first_edges[f];
            uint32_t corner = is_ground(c, edge) ? c->positions[c->inside.corners[edge]] : BW_NONE;
            fragments[f] = (bwi_fragment){c->zone->first_edge + i, corner, fragment_of[edge ^ 1]};
        }
    }
    return true;
}

bw_status bwi_carve(bwi_recut *recut, bwi_zone_job *job) {
    carver c = {
        .recut = recut, .draft = &job->draft, .zone = &recut->view->base->zones[job->zone], .carving = &job->carving};
    bwi_arena_reset(recut->scratch);
    if (!list_hot_pixels(&c, job->own_pixels) || !snap_rings(&c)) return BW_ERROR_MEMORY;
    bw_status status = triangulate(&c);
    if (status) return status;
    return find_volumes(&c) && merge_pieces(&c) && list_fragments(&c) ? BW_OK : BW_ERROR_MEMORY;
}
